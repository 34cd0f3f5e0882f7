// What a cloned project may make this tool do. Whoever wrote the project chose its files, its links and its
// rtk-conform.toml. The user chose only the command line, the environment and what lies in the home. So a project
//  - supplies no helper program, such as git or python3;
//  - supplies RTK only through its config or a folder that the user put on PATH, and never to `doctor`;
//  - gets no file written outside itself, and no pin read from there.

import { devNull } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { askGit } from "../base/git.js";
import { isInside, isProgramFile, realPath, shownPath } from "../base/paths.js";
import { CONFIG_NAME, foldersWith, isPersonal } from "./root.js";

/**
 * The folder that may have come from a stranger: the outermost repository or folder with a config file, so that a
 * nested repository cannot hide the one around it. Undefined in a personal folder, such as the home.
 */
function cloneAround(start: string): string | undefined {
  const root = foldersWith([".git", CONFIG_NAME], start).at(-1) ?? start;
  return isPersonal(root) ? undefined : realPath(root);
}

/** Whether a path really lies in the project, once its links are followed. */
export function isInProject(path: string): boolean {
  const clone = cloneAround(".");
  return clone !== undefined && isInside(clone, realPath(path));
}

/** Whether a path leads out of the project at `start`, by `..` or through a link. */
export function leavesProject(path: string, start = "."): boolean {
  const clone = cloneAround(start);
  return clone !== undefined && !isInside(clone, realPath(path));
}

/** npx puts `node_modules/.bin` on PATH, and a relative entry means another folder in each project. */
const isPutOnPathByProject = (entry: string): boolean =>
  !isAbsolute(entry) || (/\/node_modules\/\.bin\/?$/.test(entry) && isInProject(dirname(dirname(entry))));

/** An `rtk` that stands first on PATH and is the project's. */
export interface ProjectRtk {
  path: string;
  /** The user put its folder on PATH, as by activating a virtual environment. */
  isChosenByUser: boolean;
}

/** Takes the project's folders off PATH, for this process and all that it starts. */
export function takeProjectOffPath(): ProjectRtk | undefined {
  const entries = (process.env.PATH ?? "").split(delimiter);
  const isProjects = (entry: string): boolean =>
    !isAbsolute(entry) || [entry, dirname(entry), join(entry, "rtk")].some(isInProject);
  const first = entries.find((entry) => entry !== "" && isProgramFile(join(entry, "rtk")));
  // An empty PATH would mean the current folder.
  process.env.PATH = entries.filter((entry) => !isProjects(entry)).join(delimiter) || devNull;
  if (first === undefined || !isProjects(first)) return undefined;
  return { path: resolve(first, "rtk"), isChosenByUser: !isPutOnPathByProject(first) };
}

export const describeNotRun = (path: string): string =>
  `${shownPath(path)} lies in the project, so it is not run; to run it, name its path with --rtk`;

/**
 * Whether a file may be written. It must really lie in the project, or be one of the files or folders that the user
 * chose: those on the command line, and the user's own settings, which may well be links to dotfiles.
 */
export const mayWrite = (path: string, chosenByUser: string[]): boolean =>
  !leavesProject(path) || chosenByUser.some((chosen) => isInside(realPath(chosen), realPath(path)));

export function describeNotWritten(path: string): string {
  const real = realPath(path);
  const where = real === resolve(path) ? "is outside the project" : `leads out of the project, to ${real}`;
  return `${path} ${where}, so it is changed only if you name it on the command line`;
}

/** Whether teammates and CI get a file too: it lies in the project, is not named as one person's, and git does not ignore it. */
export const isSharedFile = (path: string): boolean =>
  isInProject(path) &&
  !/\.local\.\w+$/.test(path) &&
  askGit(".", ["check-ignore", "--quiet", "--", path]) === undefined;
