import { existsSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import { onFile, SetupError } from "../base/errors.js";
import { byText } from "../base/lists.js";

export interface FoundFile {
  path: string;
  /** The user typed this very path, so it must hold something. */
  named: boolean;
}

async function expand(arg: string, extensions: string[]): Promise<FoundFile[]> {
  const isGlob = arg !== "-" && !existsSync(arg) && isDynamicPattern(arg);
  if (!isGlob && (arg === "-" || !onFile(arg, () => statSync(arg)).isDirectory())) return [{ path: arg, named: true }];
  const patterns = extensions.map((extension) => `**/*${extension}`);
  const paths = isGlob
    ? await glob(arg, { absolute: isAbsolute(arg), expandDirectories: false })
    : (await glob(patterns, { cwd: arg, ignore: ["**/node_modules"] })).map((path) => join(arg, path));
  if (paths.length === 0) {
    throw new SetupError(
      `${arg}: ${isGlob ? "no file matches" : `the folder holds no ${extensions.join(" or ")} file`}`,
    );
  }
  return paths.sort(byText).map((path) => ({ path, named: false }));
}

/** Files, folders, globs and `-` as a list of files, each once. `extensions` picks among a folder's files. */
export async function expandPaths(args: string[], extensions = [".sh", ".jsonl"]): Promise<FoundFile[]> {
  const files = new Map<string, FoundFile>();
  for (const arg of args) {
    for (const file of await expand(arg, extensions))
      if (!files.has(resolve(file.path))) files.set(resolve(file.path), file);
  }
  return [...files.values()];
}
