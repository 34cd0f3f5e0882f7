// Where Claude Code finds its settings. Every path is absolute, and need not exist.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Fields, fieldsOf, parseFields } from "../base/fields.js";
import {
  ancestorsOf,
  filesEndingIn,
  gitRootOf,
  isInside,
  isSameFile,
  mainCheckoutOf,
  realPath,
} from "../base/paths.js";
import { readText } from "../base/text-file.js";

export const defaultClaudeHome = (): string => join(homedir(), ".claude");

export const claudeHome = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || defaultClaudeHome());

export const settingsIn = (folder: string): string[] =>
  ["settings.json", "settings.local.json"].map((name) => join(folder, name));

export const MANAGED_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/**
 * The folder in which Claude Code is taken to have started: the nearest one of this repository that has settings, or
 * else the repository's root. The agent may since have moved down to the current folder.
 */
export function startingFolder(): string {
  const [root, main] = [gitRootOf("."), mainCheckoutOf(".")];
  // An agent's worktree lies inside the main checkout, where its session started.
  const top = main && isInside(main, ".") ? main : root;
  const hasSettings = (folder: string): boolean =>
    !isSameFile(folder, homedir()) && settingsIn(join(folder, ".claude")).some(existsSync);
  const nearest = ancestorsOf(".").find((folder) => isInside(top ?? "/", folder) && hasSettings(folder));
  return nearest ?? (root && !isSameFile(root, homedir()) ? root : resolve("."));
}

/** The settings that Claude Code loads, weakest first: the user's, the project's, the local ones, the managed ones. */
export function claudeSettings(): string[] {
  const start = startingFolder();
  const main = mainCheckoutOf(start);
  return [
    ...new Set([
      join(claudeHome(), "settings.json"),
      ...settingsIn(join(start, ".claude")),
      ...(main && !isSameFile(main, homedir()) ? [join(main, ".claude/settings.local.json")] : []),
      join(MANAGED_FOLDER, "managed-settings.json"),
      ...filesEndingIn(join(MANAGED_FOLDER, "managed-settings.d"), ".json"),
    ]),
  ];
}

/**
 * Of Claude Code's settings files, weakest first, the one whose `disableAllHooks` is in force. The last to set it wins,
 * except that a project's shared file cannot switch the hooks back on.
 */
export function fileThatDisablesHooks<T extends { path: string; fields: Fields }>(files: T[]): T | undefined {
  const isShared = (path: string): boolean => isSameFile(path, join(startingFolder(), ".claude/settings.json"));
  const decisive = files.findLast(
    ({ path, fields: { disableAllHooks: value } }) => value === true || (value === false && !isShared(path)),
  );
  return decisive?.fields.disableAllHooks === true ? decisive : undefined;
}

/** Whether the user has told Claude Code to trust the starting folder, or one above it. Undefined if it has never run here. */
export function isTrustedByClaude(): boolean | undefined {
  const record = join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
  if (!existsSync(record)) return undefined;
  const projects = fieldsOf(parseFields(readText(record, "data")).projects);
  const folders = [startingFolder(), mainCheckoutOf(startingFolder()) ?? []]
    .flat()
    .flatMap((one) => ancestorsOf(realPath(one)));
  return folders.some((folder) => fieldsOf(projects[folder]).hasTrustDialogAccepted === true);
}
