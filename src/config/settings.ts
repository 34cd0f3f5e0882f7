import { existsSync, lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { note } from "../base/notes.js";
import { ancestorsOf, gitRootOf, isInside } from "../base/paths.js";

export const CONFIG_NAME = "rtk-conform.toml";

export interface HandbookFile {
  path: string;
  maxBytes?: number;
  checksums?: string;
  /** Each bullet of this file must stand verbatim in that one. */
  verbatimIn?: string;
}

/** Paths are usable from the current folder. */
export interface Settings {
  /** The `rtk-conform.toml` in use. */
  file: string | null;
  rtk?: string;
  rtkConfig?: string;
  agent?: string;
  lock?: string;
  handbook: { label?: string; files: HandbookFile[] };
  /** Accepted causes, each with its reason. */
  known: Map<string, string>;
}

export const isVersion = (spec: string): boolean => /^v?\d+\.\d+\.\d+(-[\w.]+)?$/.test(spec);

export const emptySettings = (): Settings => ({ file: null, handbook: { files: [] }, known: new Map() });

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
