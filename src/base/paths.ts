import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";

/** Resolves the symbolic links in a path. Unlike `realpathSync`, it also works if the file does not exist yet. */
export function realPath(path: string, linksLeft = 40): string {
  if (existsSync(path)) return realpathSync(path);
  // `folder/.` exists only if the folder can be searched. In any other, `lstatSync` would throw.
  const isLink = linksLeft > 0 && existsSync(`${dirname(path)}/.`) && lstatSync(path, { throwIfNoEntry: false });
  if (isLink) return realPath(resolve(realpathSync(dirname(path)), readlinkSync(path)), linksLeft - 1);
  // The file does not exist, but its folder may be reached through a link, so the folder is resolved.
  return linksLeft > 0 ? join(realPath(dirname(resolve(path)), linksLeft), basename(resolve(path))) : resolve(path);
}

export const isSameFile = (a: string, b: string): boolean => realPath(a) === realPath(b);

export const isInside = (folder: string, path: string): boolean => relative(folder, path).split(sep)[0] !== "..";

/** The folder itself, then each one above it. */
export function ancestorsOf(folder: string): string[] {
  const here = resolve(folder);
  return dirname(here) === here ? [here] : [here, ...ancestorsOf(dirname(here))];
}

export const gitRootOf = (folder: string): string | undefined =>
  ancestorsOf(folder).find((candidate) => existsSync(join(candidate, ".git")));

/** The repository's root, or for a linked worktree the checkout that it was made from. */
export function mainCheckoutOf(folder: string): string | undefined {
  const root = gitRootOf(folder);
  const link = root && statSync(join(root, ".git")).isFile() ? readFileSync(join(root, ".git"), "utf8") : "";
  const main = /^gitdir: (.*)\/\.git\/worktrees\/[^/]+$/m.exec(link)?.[1];
  return root && main ? resolve(root, main) : root;
}

/** In order of name. A folder that is missing or cannot be read has none. */
export function filesEndingIn(folder: string, ending: string, { recursive = false } = {}): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: "utf8" })
      .filter((name) => name.endsWith(ending))
      .sort()
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The path with a leading `~` spelled out. */
export const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir);

/** A path as it is shown to the user: relative if it is inside the current folder, and otherwise as given. */
export const shownPath = (path: string): string => (isInside(".", path) ? relative(".", path) : path);

/** A line of a file, counted from 1. */
export interface Location {
  file: string;
  line: number;
}

export const describeLocation = ({ file, line }: Location): string => `${file}:${line}`;

export function describePlaces(places: Location[], most = 12): string {
  const distinct = [...new Set(places.map(describeLocation))];
  return `${distinct.slice(0, most).join(", ")}${distinct.length > most ? ", …" : ""}`;
}

let counted = { text: "", offset: 0, line: 1 };

/** The line of an offset. It counts on from the last call, so that asking about a file's places in order takes linear time. */
export function lineAt(text: string, offset: number): number {
  const from = counted.offset <= offset && counted.text === text ? counted : { offset: 0, line: 1 };
  counted = { text, offset, line: from.line + text.slice(from.offset, offset).split("\n").length - 1 };
  return counted.line;
}

export function isProgramFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
