// How to start each real agent in the user's own set-up, so that it talks only to our scripted model and keeps nothing.

import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fieldsOf } from "../../base/fields.js";
import { realPath } from "../../base/paths.js";
import { projectRoot } from "../../base/project-root.js";
import { isInProject } from "../../base/trust.js";
import { claudeHome, isTrustedByClaude, startingFolder } from "../../hosts/claude-places.js";
import { scriptedClaudeEnv, type Turn } from "../../hosts/scripted-server.js";
import type { SettingsFile } from "../../subjects/hooks/entries.js";
import { isUntrustedByCodex } from "../../subjects/hooks/switches.js";

export interface AgentLaunch {
  args: string[];
  env: Record<string, string>;
  /** The call of its shell tool that runs a command. */
  callFor(command: string, tools: unknown[]): Turn;
  /** The agent does not trust the project yet, so the project's own settings are not loaded. */
  isUntrusted: boolean;
}

/** Gives the launch, or else the reason why the agent must not be started. `scratch` is an empty folder. */
type Launcher = (files: SettingsFile[], url: string, scratch: string, command: string) => AgentLaunch | string;

/** Variables that name another model server, or a cloud provider. */
export const SENDS_ELSEWHERE = /^ANTHROPIC_\w*(URL|SOCKET|PROFILE)$|^CLAUDE_CODE_USE_(?!POWERSHELL|NATIVE|COWORK)/;

/** What hooks and plugins may need from Claude Code's folder. Its credentials and its history are not among these. */
const HOOKS_NEED = /^(hooks|plugins|skills|scripts|bin)$|\.(sh|[cm]?js|ts|py)$/;

/**
 * A folder in place of the user's own, so that Claude Code finds no account, and its transcript and state are thrown
 * away. The folders that hooks need are links to the real ones.
 */
function standInForClaudeHome(folder: string): void {
  mkdirSync(folder);
  for (const name of existsSync(claudeHome()) ? readdirSync(claudeHome()) : []) {
    const [own, copy] = [join(claudeHome(), name), join(folder, name)];
    if (/^(remote-)?settings.*\.json$/.test(name) && existsSync(own)) writeFileSync(copy, readFileSync(own));
    else if (HOOKS_NEED.test(name)) symlinkSync(own, copy);
  }
}

const launchClaude: Launcher = (files, url, scratch, command) => {
  const isUntrusted = !isTrustedByClaude();
  const loaded = files.filter(({ path }) => !isUntrusted || !isInProject(path));
  for (const { path, fields } of loaded) {
    const key = [
      ...Object.keys(fieldsOf(fields.env)).filter((name) => SENDS_ELSEWHERE.test(name)),
      ...Object.keys(fields).filter((name) => /^(forceLogin|policyHelper)/.test(name)),
    ][0];
    if (key) return `${path} sets ${key}, which could send it to a real model`;
  }
  const home = join(scratch, "claude");
  standInForClaudeHome(home);
  const projects = { [realPath(startingFolder())]: { hasTrustDialogAccepted: !isUntrusted } };
  writeFileSync(join(home, ".claude.json"), JSON.stringify({ projects }));
  const [program] = command.split(" ");
  return {
    args: [
      ...["-p", "Go.", "--no-session-persistence", "--strict-mcp-config", "--permission-mode", "default"],
      ...(isUntrusted ? ["--setting-sources", "user"] : []),
      ...["--add-dir", scratch, "--allowedTools", `Bash(${program} *)`, `Bash(rtk ${program} *)`],
    ],
    env: { ...scriptedClaudeEnv(url), CLAUDE_CONFIG_DIR: home },
    callFor: (text) => ({ tool: "Bash", input: { command: text } }),
    isUntrusted,
  };
};

/** Codex keeps its trust in hooks by their paths, so it needs its real home. Flags outrank all but an administrator's config. */
const launchCodex: Launcher = (files, url, scratch) => {
  const managed = files.find(
    ({ path, fields }) =>
      /(managed_config|requirements)\.toml$/.test(path) &&
      Object.keys(fields).some((key) => /provider|base_url/.test(key)),
  );
  if (managed) return `${managed.path} chooses the model's provider, which could send it to a real model`;
  const servers = files.flatMap((file) =>
    isUntrustedByCodex(file.path, files) ? [] : Object.keys(fieldsOf(file.fields.mcp_servers)),
  );
  const settings = [
    'model_provider="rtk-conform"',
    `model_providers.rtk-conform={name="scripted",base_url="${url}/v1",request_max_retries=0,stream_max_retries=0}`,
    ...["sqlite_home", "log_dir"].map((key) => `${key}=${JSON.stringify(scratch)}`),
    ...["notify=[]", 'history.persistence="none"', "features.shell_snapshot=false", "analytics.enabled=false"],
    ...servers.map((name) => `mcp_servers.${name}.enabled=false`),
  ];
  return {
    args: [
      "exec",
      "--ephemeral",
      "--skip-git-repo-check",
      "--sandbox",
      "read-only",
      "--model",
      "scripted",
      ...settings.flatMap((one) => ["-c", one]),
      "Go.",
    ],
    env: {},
    callFor: (cmd, tools) =>
      tools.includes("exec_command")
        ? { tool: "exec_command", input: { cmd } }
        : { tool: "shell_command", input: { command: cmd } },
    isUntrusted: isUntrustedByCodex(join(projectRoot(), ".codex/hooks.json"), files),
  };
};

export const LAUNCHERS: Record<string, Launcher> = { claude: launchClaude, codex: launchCodex };
