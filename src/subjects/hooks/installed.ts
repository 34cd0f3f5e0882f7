import { dirname, resolve } from "node:path";
import { findNode } from "../../base/json-edit.js";
import { lineAt } from "../../base/paths.js";
import { isInProject, mayComeFromClone } from "../../base/trust.js";
import type { Agent } from "../../hosts/agent.js";
import { claude } from "../../hosts/claude.js";
import { keyThatSkips } from "../../hosts/claude-validation.js";
import { codex } from "../../hosts/codex.js";
import { isManaged } from "../../rtk/permissions.js";
import { type Classify, loadClassifier } from "../../shell/classify.js";
import { pluginFiles } from "./claude-plugins.js";
import { type HookEntry, hookEntriesIn, matchesTool, readSettingsFiles, type SettingsFile } from "./entries.js";
import { type Registration, registrationOf } from "./registrations.js";
import { rewritesCalls, usesRtk, withoutComments } from "./scripts.js";
import { type HookTarget, hookVariables, targetsOf } from "./targets.js";

export interface RegisteredHook extends HookEntry {
  targets: HookTarget[];
  /** Its command and the scripts that it starts, less their comments. */
  code: string;
  /** Its matcher takes in the agent's shell tool. */
  seesShell: boolean;
}

/** The hooks that one agent has, as far as they bear on RTK. */
export interface AgentHooks {
  agent: Agent;
  /** Its settings, weakest first. */
  files: SettingsFile[];
  /** RTK's hooks, whether or not they work. */
  hooks: RegisteredHook[];
  /** The other hooks that can replace a shell command. */
  rivals: RegisteredHook[];
  /** Files that name RTK and do not parse, so that the host drops any hook in them. */
  broken: SettingsFile[];
}

/** The last part of a word, as in `hooks/rtk-rewrite.sh`. A folder of that name says nothing. */
const NAMES_RTK = /(?<![a-z])rtk(?![a-z]|-conform)[^/\s]*(\s|$)/i;

function isRtks({ command, targets, code }: RegisteredHook): boolean {
  const isUnread = targets.some((target) => target.kind === "unrunnable" && NAMES_RTK.test(target.path));
  const isNamedSo = targets.some(({ kind }) => kind === "unknown") && /rtk[-_](rewrite|hook)/.test(command);
  return targets.some(({ kind }) => kind === "rtk") || isUnread || isNamedSo || usesRtk(code);
}

/** Claude Code skips a file for a wrong value, and Codex a hooks.json for a key that it does not know. */
function skipReasonOf(agent: Agent, { path, text, fields }: SettingsFile): SettingsFile["skippedFor"] {
  const stray = Object.keys(fields).find((key) => key !== "hooks" && key !== "description");
  const ofCodex =
    agent === codex && path.endsWith("hooks.json") && stray ? { path: [stray], wanted: undefined } : undefined;
  const { path: keys, wanted } = (agent === claude && !isManaged(path) ? keyThatSkips(fields) : ofCodex) ?? {};
  if (!keys) return undefined;
  return { agent, file: path, line: lineAt(text, findNode(text, keys)?.offset ?? 0), key: `${keys.at(-1)}`, wanted };
}

function readHook(
  entry: HookEntry,
  { tool, otherTools = [], startsBesideFile }: Registration,
  classify: Classify,
): RegisteredHook {
  const targets = targetsOf(entry.command, {
    classify,
    variables: {
      ...hookVariables(entry.file.plugin),
      ...(startsBesideFile && !isInProject(entry.file.path) && { PWD: resolve(dirname(entry.file.path)) }),
    },
    depth: 0,
    mayComeFromClone: mayComeFromClone(entry.file.path),
  });
  const scripts = targets.flatMap((target) => ("text" in target ? withoutComments(target.text) : []));
  return {
    ...entry,
    targets,
    code: [entry.command, ...scripts].join("\n"),
    seesShell: [tool, ...otherTools].some((name) => matchesTool(entry.matcher, name)),
  };
}

/** Reads the agent's hooks out of the user's, the project's and the managed settings, and out of plugins. */
export async function findHooks(agent: Agent): Promise<AgentHooks> {
  const registration = registrationOf(agent);
  const found = await readSettingsFiles(registration.places(), registration.hasComments);
  const files = found.map((file) => ({ ...file, skippedFor: skipReasonOf(agent, file) }));
  const all = [...files, ...(agent === claude ? await pluginFiles(files) : [])];
  const classify = await loadClassifier();
  const read = all
    .flatMap((file) => hookEntriesIn(file, registration))
    .map((one) => readHook(one, registration, classify));
  const own = read.filter(isRtks);
  // A second entry for another tool, such as PowerShell, is no fault beside one for the shell.
  const hooks = own.some(({ seesShell }) => seesShell) ? own.filter(({ seesShell }) => seesShell) : own;
  return {
    agent,
    files,
    hooks,
    rivals: read.filter((hook) => !own.includes(hook) && hook.seesShell && rewritesCalls(hook.code)),
    broken: all.filter(({ fault, text }) => fault && /\brtk( hook|-rewrite|-hook)/.test(text)),
  };
}

export const isRegistered = ({ hooks, broken }: AgentHooks): boolean => hooks.length + broken.length > 0;
