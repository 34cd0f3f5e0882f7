import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { onFile, SetupError } from "./errors.js";

/** Size limits in MiB for each kind of file that is read into memory whole. */
export const LIMITS = { command: 4, config: 4, document: 16, text: 64, data: 256 } as const;
export type Limit = keyof typeof LIMITS;

export const bytesIn = (limit: Limit): number => LIMITS[limit] << 20;

export const tooLarge = (name: string, limit: Limit): SetupError =>
  new SetupError(`${name}: too large: over the limit of ${LIMITS[limit]} MiB`);

let isOffLimits = (_path: string): boolean => false;

/**
 * Forbids reading or listing any file for which `test` holds. The command line uses it to refuse a clone's links to
 * outside files.
 */
export function limitReads(test: typeof isOffLimits): void {
  isOffLimits = test;
}

/** Why a file is not read, if it is not. */
export const refusalToRead = (path: string): string | undefined =>
  isOffLimits(path)
    ? `${path}: a link leads out of the project, so it is read only if you name it on the command line`
    : undefined;

/** Reads a whole file. The limit is checked while reading too, since a pipe or a device reports no size. */
export function readBytes(path: string, limit: Limit): Buffer {
  return onFile(path, () => {
    const [stats, refusal] = [statSync(path), refusalToRead(path)];
    if (refusal) throw new SetupError(refusal);
    if (stats.size > bytesIn(limit)) throw tooLarge(path, limit);
    const bytes = Buffer.allocUnsafe((stats.isFile() ? stats.size : bytesIn(limit)) + 1);
    const file = openSync(path, "r");
    let size = 0;
    try {
      for (let added = 1; added > 0; size += added) added = readSync(file, bytes, size, bytes.length - size, null);
    } finally {
      closeSync(file);
    }
    if (size > bytesIn(limit)) throw tooLarge(path, limit);
    return bytes.subarray(0, size);
  });
}

/** Detects the encoding from the first bytes. Windows PowerShell saves UTF-16, always with a byte order mark. */
export function encodingOf(head: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  return head[0] === 0xfe && head[1] === 0xff ? "utf-16be" : "utf-8";
}

export const notUtf8 = (place: string): SetupError => new SetupError(`${place}: not UTF-8 text; save it as UTF-8`);

/** Decodes text that will not be written back, so the byte order mark is dropped. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw notUtf8(name);
  }
}

export const readText = (path: string, limit: Limit = "config"): string => decodeText(readBytes(path, limit), path);

/** Reads text that may be written back. It encodes to exactly the same bytes, including any byte order mark. */
export function readExact(path: string, limit: Limit = "document"): string {
  if (!onFile(path, () => statSync(path)).isFile()) throw new SetupError(`${path}: not a regular file`);
  const bytes = readBytes(path, limit);
  const text = bytes.toString();
  // UTF-16 with no byte order mark can pass for valid UTF-8, so it is recognised by its NUL bytes.
  if (text.includes("\0") || !bytes.equals(Buffer.from(text))) throw notUtf8(path);
  return text;
}

export const readIfThere = (path: string, limit?: Limit): string | null =>
  existsSync(path) ? readExact(path, limit) : null;
