import { existsSync, lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { note } from "../../base/notes.js";
import { ancestorsOf, gitRootOf, isInside } from "../../base/paths.js";
import { CONFIG_NAME } from "../../base/project-root.js";
import { emptySettings, type Settings } from "./settings.js";

const ownersOf = (path: string): number[] => [lstatSync(path).uid, statSync(path).uid];

/** A config can name a program, so one that a stranger left in a shared folder above the project is not obeyed. */
function isTrusted(file: string, folder: string): boolean {
  const [me, folderOwner] = [process.getuid?.(), statSync(folder).uid];
  if (ownersOf(file).every((owner) => owner === me)) return true;
  // A checkout may well be another user's, as in a container.
  const isOurs = (path: string): boolean => ownersOf(path).every((owner) => owner === me || owner === folderOwner);
  const root = gitRootOf(folder);
  return root ? isInside(root, file) && isOurs(join(root, ".git")) : isOurs(file);
}

/** Reads the nearest `rtk-conform.toml` at or above `folder`. */
export async function loadSettings(folder = process.cwd()): Promise<Settings> {
  for (const file of ancestorsOf(folder).map((at) => join(at, CONFIG_NAME))) {
    if (!existsSync(file)) continue;
    if (isTrusted(file, folder)) return (await import("./config-file.js")).readConfigFile(file);
    note(`${file} is ignored: it lies outside this project, and another user owns it`);
  }
  return emptySettings();
}
