import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sha256 } from "../base/digest.js";
import { fieldsOf, parseFields } from "../base/fields.js";
import { realPath } from "../base/paths.js";
import { readExact, readText } from "../base/text-file.js";

// Where RTK looks, in the user's home and in the scratch one.

const isMac = process.platform === "darwin";
const MAC_FOLDER = "Library/Application Support/rtk";
export const CONFIG_FOLDER = isMac ? MAC_FOLDER : ".config/rtk";
const DATA_FOLDER = isMac ? MAC_FOLDER : ".local/share/rtk";
const TRUST_STORE = "trusted_filters.json";

/** In a file for the scratch home, this stands for that home's path. */
export const SCRATCH_HOME = "\0";

function usersFile(variable: string, folder: string, name: string): string {
  const moved = !isMac && process.env[variable];
  return join(moved ? join(moved, "rtk") : join(homedir(), folder), name);
}

export const usersConfigFile = (name: string): string => usersFile("XDG_CONFIG_HOME", CONFIG_FOLDER, name);

/** The payload's `cwd` for an agent in a worktree of its own. The worktree's name changes no answer. */
export const WORKTREE = "/project/.claude/worktrees/agent";

export const isInWorktree = (): boolean => /\/\.claude\/worktrees\/[^/]/.test(process.cwd());

/** A `filters.toml` that the user has trusted, as it is now. */
export interface Filters {
  path: string;
  /** Its path in the scratch home. */
  place: string;
  text: string;
}

export function trustedFilters(): Filters[] {
  const store = usersFile("XDG_DATA_HOME", DATA_FOLDER, TRUST_STORE);
  if (!existsSync(store)) return [];
  const trusted = fieldsOf(parseFields(readText(store)).trusted);
  return [
    { path: ".rtk/filters.toml", place: ".rtk/filters.toml" },
    { path: usersConfigFile("filters.toml"), place: `${CONFIG_FOLDER}/filters.toml` },
  ].flatMap(({ path, place }) => {
    const digest = existsSync(path) && fieldsOf(trusted[realPath(path)]).sha256;
    const text = digest ? readExact(path) : "";
    return digest === sha256(text) ? [{ path, place, text }] : [];
  });
}

/** The copies, and a record of trust in them. */
export function filesForFilters(filters: Filters[]): Record<string, string> {
  const trusted = filters.map(({ place, text }) => [
    `<home>/${place}`,
    { sha256: sha256(text), trusted_at: new Date(0).toISOString() },
  ]);
  const store = JSON.stringify({ version: 1, trusted: Object.fromEntries(trusted) }).replaceAll("<home>", SCRATCH_HOME);
  return Object.fromEntries([
    ...filters.map(({ place, text }) => [place, text]),
    [`${DATA_FOLDER}/${TRUST_STORE}`, store],
  ]);
}
