import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { sha256 } from "../base/digest.js";
import { fieldsOf, parseFields, stringOf, valueAt } from "../base/fields.js";
import { ancestorsOf, filesEndingIn, realPath } from "../base/paths.js";
import { readExact, readText } from "../base/text-file.js";
import { settingsIn } from "../hosts/claude-places.js";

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

/** A file of the user's that RTK is given a copy of. */
export interface PlacedFile {
  path: string;
  /** Its path in the scratch home, which is also RTK's folder. */
  place: string;
}

export type CopiedFile = PlacedFile & { text: string };

export const USERS_PIPELINE = `${CONFIG_FOLDER}/pipeline.toml`;
export const PROJECT_FOLDER = ".rtk";

const pipelinesIn = (folder: string, place: string): PlacedFile[] =>
  [
    { path: join(folder, "pipeline.toml"), place: `${place}/pipeline.toml` },
    ...filesEndingIn(join(folder, "pipelines"), ".toml").map((path) => ({
      path,
      place: `${place}/pipelines/${basename(path)}`,
    })),
  ].filter(({ path }) => existsSync(path));

/** In the order in which RTK applies them. `RTK_CONFIG_DIR` moves these, and not `config.toml`. */
export const usersPipelines = (): PlacedFile[] =>
  pipelinesIn(process.env.RTK_CONFIG_DIR || usersConfigFile(""), CONFIG_FOLDER);

/** These come after the user's, and count only once they are trusted. */
export const projectPipelines = (): PlacedFile[] => pipelinesIn(PROJECT_FOLDER, PROJECT_FOLDER);

/** These count only once they are trusted. */
export const filterFiles = (): PlacedFile[] =>
  [
    { path: `${PROJECT_FOLDER}/filters.toml`, place: `${PROJECT_FOLDER}/filters.toml` },
    { path: usersConfigFile("filters.toml"), place: `${CONFIG_FOLDER}/filters.toml` },
  ].filter(({ path }) => existsSync(path));

/** Those of the files that are still as they were when the user ran `rtk trust`. */
export function trustedOf(files: PlacedFile[]): CopiedFile[] {
  const store = usersFile("XDG_DATA_HOME", DATA_FOLDER, TRUST_STORE);
  if (files.length === 0 || !existsSync(store)) return [];
  const trusted = fieldsOf(parseFields(readText(store)).trusted);
  return files.flatMap(({ path, place }) => {
    const digest = fieldsOf(trusted[realPath(path)]).sha256;
    const text = digest ? readExact(path) : "";
    return digest === sha256(text) ? [{ path, place, text }] : [];
  });
}

/** RTK's record of trust in these copies, as a path in the scratch home and a text. */
export function trustRecord(copies: CopiedFile[]): [path: string, text: string] {
  const trusted = copies.map(({ place, text }) => [
    `<home>/${place}`,
    { sha256: sha256(text), trusted_at: new Date(0).toISOString() },
  ]);
  const store = JSON.stringify({ version: 1, trusted: Object.fromEntries(trusted) }).replaceAll("<home>", SCRATCH_HOME);
  return [`${DATA_FOLDER}/${TRUST_STORE}`, store];
}

/** The folder of Composer's programs, if this project moves it. RTK then rewrites `tools/bin/phpunit`, say. */
export const composerBinDir = (): string | null =>
  process.env.COMPOSER_BIN_DIR ||
  (existsSync("composer.json") && stringOf(valueAt(parseFields(readText("composer.json")), "config.bin-dir"))) ||
  null;

/** The settings of Claude Code's that RTK reads: those in `usersFolder`, and those in the nearest `.claude`. */
export function settingsReadByRtk(usersFolder: string): string[] {
  const nearest = ancestorsOf(".")
    .map((folder) => join(folder, ".claude"))
    .find(existsSync);
  return [usersFolder, nearest ?? []].flat().flatMap(settingsIn);
}
