// Where Claude Code finds its settings. Every path is absolute, and need not exist.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Fields } from "../base/fields.js";
import { ancestorsOf, filesEndingIn, gitRootOf, isInside, isSameFile, mainCheckoutOf } from "../base/paths.js";

export const defaultClaudeHome = (): string => join(homedir(), ".claude");

export const claudeHome = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || defaultClaudeHome());

export const settingsIn = (folder: string): string[] =>
  ["settings.json", "settings.local.json"].map((name) => join(folder, name));

const MANAGED = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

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
      join(MANAGED, "managed-settings.json"),
      ...filesEndingIn(join(MANAGED, "managed-settings.d"), ".json"),
    ]),
  ];
}

/** Of Claude Code's settings files, weakest first, the one whose `disableAllHooks` is in force. The last to set it wins. */
export function fileThatDisablesHooks<T extends { fields: Fields }>(files: T[]): T | undefined {
  const decisive = files.findLast(({ fields }) => fields.disableAllHooks !== undefined);
  return decisive?.fields.disableAllHooks === true ? decisive : undefined;
}
