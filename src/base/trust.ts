// What a cloned project may make this tool do. Whoever wrote the project chose its files, its links and its
// rtk-conform.toml. The user chose only the command line, the environment and what lies in the home. So a project
//  - supplies no helper program, such as git or python3;
//  - supplies RTK only if that is a pinned release, or the `rtk` on the user's own PATH;
//  - gets no file outside itself read or written, whether by a path or by a link.

import { devNull } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { askGit } from "./git.js";
import { ancestorsOf, isInside, isProgramFile, realPath, shownPath } from "./paths.js";
import { CONFIG_NAME, foldersWith, isPersonal } from "./project-root.js";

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
  `${shownPath(path)} is the project's choice, so it is not run; to run it, name its path with --rtk`;

/** Whether a file is, or lies in, one of the files or folders that the user chose. Those may well be links to dotfiles. */
export const isChosen = (path: string, chosenByUser: string[]): boolean =>
  chosenByUser.some((chosen) => isInside(realPath(chosen), realPath(path)));

export function describeNotWritten(path: string): string {
  const real = realPath(path);
  const where = real === resolve(path) ? "is outside the project" : `leads out of the project, to ${real}`;
  return `${path} ${where}, so it is changed only if you name it on the command line`;
}

const isIgnoredByGit = (path: string): boolean =>
  askGit(dirname(path), ["check-ignore", "--quiet", "--", basename(path)]) !== undefined;

/** Whether a file is one person's by its place or its name, as `CLAUDE.local.md` is. */
export const isPersonalFile = (path: string): boolean => leavesProject(path) || /\.local\.\w+$/.test(path);

/** Whether teammates and CI get a file too: it lies in the project, is not named as one person's, and git does not ignore it. */
export const isSharedFile = (path: string): boolean =>
  isInProject(path) && !isPersonalFile(path) && !isIgnoredByGit(path);

/** Whether a file may have come with the clone. Git delivers no file that it ignores, so such a one is the user's. */
export const mayComeFromClone = (path: string): boolean => isInProject(dirname(path)) && !isIgnoredByGit(path);

/** Whether a path seems to lie in the project, and a link that may have come with the clone leads it out. */
export function isLinkedOut(path: string): boolean {
  const clone = cloneAround(".");
  if (clone === undefined || !isInside(clone, resolve(path)) || !leavesProject(path)) return false;
  return mayComeFromClone(ancestorsOf(path).findLast((step) => isInside(clone, step) && leavesProject(step)) ?? path);
}
