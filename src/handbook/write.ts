import { accessSync, constants, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { onFile, SetupError } from "../base/errors.js";
import { realPath } from "./checksums.js";

export interface Change {
  path: string;
  /** Null for a new file. */
  before: string | null;
  after: string;
}

// The mode is looked at too, since root may write to any file.
function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return (statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

function requireWritable({ path, before }: Change): void {
  const folder = dirname(realPath(path));
  if (!existsSync(folder)) throw new SetupError(`${path}: no such folder; nothing was changed`);
  if (before !== null && !isWritable(path)) throw new SetupError(`${path}: the file is read-only; nothing was changed`);
  if (!isWritable(folder)) throw new SetupError(`${path}: its folder is read-only; nothing was changed`);
  if (before !== null && onFile(path, () => readFileSync(path, "utf8")) !== before) {
    throw new SetupError(`${path}: the file changed while it was checked; nothing was written, so run again`);
  }
}

/** Makes all the changes or none. Modes, owners and links stay. */
export async function writeAll(changes: Change[]): Promise<void> {
  const { sync: writeAtomically } = (await import("write-file-atomic")).default;
  // Renaming a new file into place would part the old one from its other names.
  const write = (path: string, text: string): void =>
    existsSync(path) && statSync(path).nlink > 1 ? writeFileSync(path, text) : writeAtomically(path, text);
  changes.forEach(requireWritable);
  // All in one turn of the event loop, so that no signal's handler runs between two files.
  const done: Change[] = [];
  try {
    for (const change of changes) {
      onFile(change.path, () => write(change.path, change.after));
      done.push(change);
    }
  } catch (error) {
    for (const { path, before } of done) before === null ? rmSync(path) : write(path, before);
    throw error;
  }
}
