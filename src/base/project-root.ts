import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ancestorsOf, isInside, realPath } from "./paths.js";

export const CONFIG_NAME = "rtk-conform.toml";

/**
 * Whether a folder is the user's own and no one project: the home, the temp folder, a folder above either, or a dot
 * folder of the home such as `~/.claude`.
 */
export function isPersonal(folder: string): boolean {
  const [real, home] = [realPath(folder), realPath(homedir())];
  const isDotFolder = dirname(real) === home && basename(real).startsWith(".");
  return isDotFolder || [home, realPath(tmpdir())].some((own) => isInside(real, own));
}

/** The folders at or above `start` that hold one of these names, nearest first. A personal folder does not count. */
export const foldersWith = (names: string[], start = "."): string[] =>
  ancestorsOf(start).filter((folder) => names.some((name) => existsSync(join(folder, name))) && !isPersonal(folder));

/** The git repository, else the nearest folder with a config file, else the current folder. It is absolute. */
export const projectRoot = (): string => foldersWith([".git"])[0] ?? foldersWith([CONFIG_NAME])[0] ?? resolve(".");

/** The folder whose `.claude` gets the subagent hooks. A package of a monorepo may have one of its own. */
export const settingsRoot = (): string => foldersWith([".claude", ".git", CONFIG_NAME])[0] ?? resolve(".");
