// What keeps a host from running a hook that its settings list.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { sha256 } from "../../base/digest.js";
import { type Fields, fieldsOf, valueAt } from "../../base/fields.js";
import { isInside, isSameFile, mainCheckoutOf } from "../../base/paths.js";
import { projectRoot } from "../../base/project-root.js";
import { fileThatDisablesHooks } from "../../hosts/claude-places.js";
import { CODEX_REQUIREMENTS, codexHome } from "../../hosts/codex.js";
import { onPath } from "../../rtk/binary.js";
import { isManaged } from "../../rtk/permissions.js";
import type { HookEntry, SettingsFile } from "./entries.js";

/** It gives the reason and what to do about it, or nothing if the host runs the hook. `files` are weakest first. */
type Switch = (entry: HookEntry, files: SettingsFile[]) => string | undefined;

const lastToSet = (files: SettingsFile[], key: string, value: unknown): SettingsFile | undefined => {
  const decisive = files.findLast(({ fields }) => valueAt(fields, key) !== undefined);
  return valueAt(decisive?.fields, key) === value ? decisive : undefined;
};

const NOT_NESTED =
  'it is outside a "hooks" list; write { "matcher": "Bash", "hooks": [{ "type": "command", "command": … }] }';

/** The variables that Claude Code gives its hooks: this process's, and those of its settings. */
export const variablesOf = (files: SettingsFile[]): Fields =>
  Object.assign({}, process.env, ...files.map(({ fields }) => fieldsOf(fields.env)));

export const isOn = (value: unknown): boolean => /^(1|true)$/.test(String(value));

/** Gemini and Copilot each have one switch for all hooks. */
const offWhen =
  (key: string, value: boolean): Switch =>
  (_, files) => {
    const file = lastToSet(files, key, value);
    return file && `${file.path} turns all hooks off; take ${key} out of it`;
  };

const ofClaude: Switch = ({ file, fields, position }, files) => {
  const managed = files.filter(({ path }) => isManaged(path));
  // Only managed settings can switch a managed hook off.
  const disabling = fileThatDisablesHooks(isManaged(file.path) ? managed : files);
  if (disabling) return `${disabling.path} disables all hooks; take disableAllHooks out of it`;
  // An administrator who allows only managed hooks may have enabled some plugins too, whose hooks then count.
  const isEnabledByPolicy =
    file.plugin && managed.some((one) => Object.values(fieldsOf(one.fields.enabledPlugins)).includes(true));
  const pluginsOnly = managed.find(
    ({ fields: { strictPluginOnlyCustomization: value } }) => value === true || [value].flat().includes("hooks"),
  );
  if (pluginsOnly && !isManaged(file.path) && !file.plugin)
    return `${pluginsOnly.path} allows hooks only from plugins; ask your administrator`;
  const policy = !isManaged(file.path) && !isEnabledByPolicy && lastToSet(managed, "allowManagedHooksOnly", true);
  if (policy) return `${policy.path} allows only managed hooks; ask your administrator to register RTK's there`;
  if (position.length === 1) return NOT_NESTED;
  if (fields.type !== "command") return 'it lacks "type": "command"; add that';
  if (isOn(variablesOf(files).CLAUDE_CODE_SIMPLE))
    return "CLAUDE_CODE_SIMPLE is set, which turns all hooks off; unset it";
  if (fields.shell === "powershell" && !onPath("pwsh"))
    return 'its "shell" is PowerShell, which is not installed; take that out';
  if (fields.async === true) return 'it runs in the background, too late to rewrite a call; take "async" out';
  return undefined;
};

const codexConfigIn = (files: SettingsFile[]): SettingsFile | undefined =>
  files.find(({ path }) => isSameFile(path, join(codexHome(), "config.toml")));

const isCodexOwn = (path: string): boolean => [codexHome(), "/etc/codex"].some((folder) => isInside(folder, path));

/** Where Codex has never run, as in CI, no record says what its users have trusted. */
const knowsCodexTrust = (): boolean => existsSync(codexHome());

/** Codex loads a file of a project's `.codex` only once the user has trusted that project. */
export function isUntrustedByCodex(path: string, files: SettingsFile[]): boolean {
  const projects = Object.entries(fieldsOf(codexConfigIn(files)?.fields.projects));
  const folders = [resolve("."), projectRoot(), mainCheckoutOf(".") ?? "."];
  const isTrusted = projects.some(
    ([folder, project]) =>
      fieldsOf(project).trust_level === "trusted" && folders.some((one) => isSameFile(one, folder)),
  );
  return knowsCodexTrust() && !isCodexOwn(path) && !isTrusted;
}

export const TRUST_PROJECT = "start `codex` here and trust the project";

/** Codex records its trust in a hook under a key such as `/home/a/.codex/hooks.json:pre_tool_use:0:0`. */
function codexStateOf({ file, position }: HookEntry, files: SettingsFile[]): Fields {
  const ending = `:pre_tool_use:${position.join(":")}`;
  const states = Object.entries(fieldsOf(valueAt(codexConfigIn(files)?.fields, "hooks.state")));
  return fieldsOf(
    states.find(([key]) => key.endsWith(ending) && isSameFile(key.slice(0, -ending.length), file.path))?.[1],
  );
}

const ofCodex: Switch = (entry, files) => {
  const [{ path }, { position }] = [entry.file, entry];
  const loaded = files.filter((file) => !isUntrustedByCodex(file.path, files));
  const key = ["hooks", "codex_hooks"].find((name) => lastToSet(loaded, `features.${name}`, false));
  if (key)
    return `${lastToSet(loaded, `features.${key}`, false)?.path} turns all hooks off; take \`${key} = false\` out of its [features]`;
  const policy =
    !isInside("/etc/codex", path) &&
    lastToSet(
      files.filter((file) => file.path === CODEX_REQUIREMENTS),
      "allow_managed_hooks_only",
      true,
    );
  if (policy) return `${policy.path} allows only managed hooks; ask your administrator to register RTK's there`;
  if (position.length === 1) return NOT_NESTED;
  if (isUntrustedByCodex(path, files)) return `Codex loads no hook of an untrusted project; ${TRUST_PROJECT}`;
  if (!knowsCodexTrust() || isInside("/etc/codex", path)) return undefined;
  const { enabled, trusted_hash: digest } = codexStateOf(entry, files);
  if (enabled === false) return "it is disabled in Codex; enable it with /hooks there";
  return digest ? undefined : "Codex runs a hook only once you trust it; do so with /hooks there";
};

/** Why Codex may not trust a hook that `ofCodex` passes. Its digest is private, so one that differs proves nothing. */
export function doubtOfCodexTrust(entry: HookEntry, files: SettingsFile[]): string | undefined {
  if (!knowsCodexTrust()) return "Codex has not been used in this home";
  const { command, timeout = 600, statusMessage } = entry.fields;
  const hook = { async: false, command, statusMessage, timeout, type: "command" };
  const identity = JSON.stringify({ event_name: "pre_tool_use", hooks: [hook], matcher: entry.matcher || undefined });
  const digest = codexStateOf(entry, files).trusted_hash;
  return !digest || digest === `sha256:${sha256(identity)}`
    ? undefined
    : "it seems to have changed since you trusted it; look at /hooks in Codex";
}

const SWITCHES: Record<string, Switch> = {
  claude: ofClaude,
  codex: ofCodex,
  gemini: offWhen("hooksConfig.enabled", false),
  copilot: offWhen("disableAllHooks", true),
};

export const whySwitchedOff = (agent: string, entry: HookEntry, files: SettingsFile[]): string | undefined =>
  entry.file.skippedFor
    ? `the agent skips all of ${entry.file.path} because of "${entry.file.skippedFor.key}"; mend that`
    : SWITCHES[agent]?.(
        entry,
        files.filter(({ skippedFor }) => !skippedFor),
      );
