import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describeError, SetupError } from "./errors.js";
import { realPath } from "./paths.js";

/** One file's old and new content. Null means that the file does not exist. */
export interface FileChange<Content = string> {
  path: string;
  before: string | null;
  after: Content | null;
}

export interface WriteOptions {
  /** Create missing folders, rather than refuse. */
  makeFolders?: boolean;
  /** The permissions of a newly created file. */
  mode?: number;
}

type AnyChange = FileChange<string | Uint8Array>;
type Undo = (step: () => void) => void;

// The permission bits are checked too, because `access` tells root that every file is writable.
function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return (fs.statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

/** Why the change cannot be made, if it cannot. */
export function obstacleTo({ path, before }: Pick<AnyChange, "path" | "before">): string | undefined {
  const folder = dirname(realPath(path));
  if (!fs.existsSync(folder)) return "no such folder";
  const present = fs.existsSync(path);
  if (present && !fs.statSync(path).isFile()) return "not a regular file";
  if (present && !isWritable(path)) return "the file is read-only";
  if (!isWritable(folder)) return "its folder is read-only";
  const now = present ? fs.readFileSync(path, "utf8") : null;
  return now === before ? undefined : "the file changed while it was checked, so run again";
}

/**
 * Overwrites a file in place. It truncates only after writing, so that undoing a failed write needs no new disk space.
 */
function overwrite(path: string, content: string | Uint8Array): void {
  fs.writeFileSync(path, content, { flag: "r+", flush: true });
  fs.truncateSync(path, Buffer.byteLength(content));
}

/** Whether to overwrite the file in place, because renaming over it would break hard links or change its owner. */
function mustStayInPlace({ nlink, uid, gid }: fs.Stats): boolean {
  const me = process.getuid?.();
  return nlink > 1 || (me !== 0 && (uid !== me || !process.getgroups?.().includes(gid)));
}

/**
 * The name of a temporary file, which holds new content until it is renamed into place. It includes the writer's
 * process id, which is optional here so that files left by any release are recognised.
 */
const TEMP_FILE = /^\.rtk-conform-(?:(\d+)\.)?[\da-f]{8}-[\da-f-]{27}$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Removes the temporary files that a killed run left in this file's folder. */
function removeStaleTempFiles(path: string): void {
  const folder = dirname(realPath(path));
  for (const name of isWritable(folder) ? fs.readdirSync(folder) : []) {
    const [isTempFile, pid] = TEMP_FILE.exec(name) ?? [];
    if (isTempFile && !(pid && isRunning(Number(pid)))) fs.rmSync(join(folder, name), { force: true });
  }
}

/** Does the part of a change that needs disk space, and returns a function that completes the change. */
function prepare({ path, before, after }: AnyChange, mode: number | undefined, undo: Undo): () => void {
  const real = realPath(path);
  const old = fs.statSync(real, { throwIfNoEntry: false });
  const tempFile = join(dirname(real), `.rtk-conform-${process.pid}.${randomUUID()}`);
  const restore = (): void => (before === null ? fs.rmSync(real, { force: true }) : overwrite(real, before));
  if (after === null)
    return () => {
      fs.rmSync(path);
      undo(() => fs.writeFileSync(path, before ?? "", { mode: old?.mode }));
    };

  // The temporary file is written even when the file will be overwritten in place, to check that the disk has room.
  undo(() => fs.rmSync(tempFile, { force: true }));
  fs.writeFileSync(tempFile, after, { flag: "wx", flush: true, mode: old ? 0o600 : mode });
  if (old && mustStayInPlace(old)) {
    fs.rmSync(tempFile);
    undo(restore);
    overwrite(real, after);
    return () => {};
  }
  if (old) fs.chownSync(tempFile, old.uid, old.gid);
  if (old) fs.chmodSync(tempFile, old.mode);
  return () => {
    fs.renameSync(tempFile, real);
    undo(restore);
  };
}

/**
 * Makes all the changes, or none of them. Every write to a user's file goes through here. Permissions, owners and links
 * are preserved. The function is synchronous, so that no signal handler can run between two files.
 */
export function writeFiles(changes: AnyChange[], { makeFolders, mode }: WriteOptions = {}): void {
  const undoSteps: (() => void)[] = [];
  const undo: Undo = (step) => undoSteps.unshift(step);
  let current = "";
  const each = <T>(action: (change: AnyChange) => T): T[] =>
    changes.flatMap((change) => {
      current = change.path;
      return change.before === change.after ? [] : [action(change)];
    });
  try {
    each((change) => {
      const made = makeFolders && fs.mkdirSync(dirname(change.path), { recursive: true });
      if (made) undo(() => fs.rmSync(made, { recursive: true }));
      const obstacle = obstacleTo(change);
      if (obstacle) throw new Error(obstacle);
      removeStaleTempFiles(change.path);
    });
    const commits = each((change) => prepare(change, mode, undo));
    each(() => commits.shift()?.());
  } catch (error) {
    for (const step of undoSteps) step();
    throw new SetupError(`${current}: ${describeError(error)}; nothing was changed`);
  }
}
