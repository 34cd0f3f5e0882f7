import { type Dirent, existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import picomatch from "picomatch";
import { onFile, SetupError } from "./errors.js";
import { askGit } from "./git.js";
import { byText } from "./lists.js";
import { note } from "./notes.js";
import { refusalToRead } from "./text-file.js";

/** Which of a folder's files are wanted. */
export interface FileKind {
  /** For messages: ".sh or .jsonl file". */
  name: string;
  pattern: RegExp;
  /** Paths to leave out. If this is set, whatever git ignores is left out too. */
  ignored?: RegExp;
}

export interface FoundFile {
  path: string;
  /** Whether the user named this file itself, and not a folder or a glob. Such a file is never skipped. */
  named: boolean;
}

const NEVER_ENTERED = new Set([".git", "node_modules"]);

function ignoredByGit(folder: string): string[] {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  return (askGit(folder, list) ?? "").split("\0").map((path) => resolve(folder, path));
}

/** The entry itself, or for a symbolic link the status of its target. Undefined for a broken link. */
const followLink = (entry: Dirent, path: string): Dirent | Stats | undefined =>
  entry.isSymbolicLink() ? (existsSync(path) ? statSync(path) : undefined) : entry;

/** The files at most `depth` levels below a folder, dot folders included. Throws if a folder cannot be read. */
function filesBelow(root: string, { ignored, pattern }: FileKind, depth = Infinity): string[] {
  const [skipped, entered] = [new Set<string>(), new Set<string>()];
  const walk = (folder: string, levelsLeft: number): string[] => {
    const real = realpathSync(folder);
    if (levelsLeft === 0 || entered.has(real)) return [];
    entered.add(real);
    const entries = onFile(folder, () => readdirSync(folder, { withFileTypes: true }));
    if (ignored && (folder === root || entries.some(({ name }) => name === ".git")))
      for (const path of ignoredByGit(folder)) skipped.add(path);
    // Symbolic links come last, so that a folder is found under its real name and not under a link's.
    entries.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()));
    return entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (NEVER_ENTERED.has(entry.name) || ignored?.test(path) || skipped.has(resolve(path))) return [];
      const [found, refusal] = [followLink(entry, path), entry.isSymbolicLink() && refusalToRead(path)];
      if (refusal && (found?.isDirectory() || pattern.test(path))) note(refusal);
      if (refusal) return [];
      return found?.isDirectory() ? walk(path, levelsLeft - 1) : found?.isFile() ? [path] : [];
    });
  };
  return walk(root, depth).sort(byText);
}

export const filesIn = (folder: string, kind: FileKind, depth?: number): string[] =>
  filesBelow(folder, kind, depth).filter((path) => kind.pattern.test(path));

function filesMatching(pattern: string, kind: FileKind): string[] {
  const { base, glob } = picomatch.scan(pattern, { unescape: true });
  const matches = picomatch(glob, { dot: true, posix: true });
  const root = base || ".";
  const prefix = join(root, "x").length - 1;
  const depth = glob.includes("**") ? Infinity : glob.split("/").length;
  return existsSync(root) ? filesBelow(root, kind, depth).filter((path) => matches(path.slice(prefix))) : [];
}

function expand(arg: string, kind: FileKind): FoundFile[] {
  const isGlob = arg !== "-" && !existsSync(arg) && picomatch.scan(arg).isGlob;
  if (!isGlob && (arg === "-" || !onFile(arg, () => statSync(arg)).isDirectory())) return [{ path: arg, named: true }];
  const paths = isGlob ? filesMatching(arg, kind) : filesIn(arg, kind);
  if (paths.length === 0)
    throw new SetupError(`${arg}: ${isGlob ? "no file matches" : `the folder holds no ${kind.name}`}`);
  return paths.map((path) => ({ path, named: false }));
}

/** Expands arguments that are files, folders, globs or `-` into a list of files, without duplicates. */
export function findFiles(args: string[], kind: FileKind): FoundFile[] {
  const files = new Map<string, FoundFile>();
  for (const file of args.flatMap((arg) => expand(arg, kind))) {
    const earlier = files.get(resolve(file.path)) ?? file;
    files.set(resolve(file.path), { path: earlier.path, named: earlier.named || file.named });
  }
  return [...files.values()];
}
