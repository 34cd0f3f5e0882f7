import { readFileSync } from "node:fs";
import { onFile, SetupError } from "./errors.js";

/** Windows PowerShell saves UTF-16, always with a byte order mark. */
export function encodingOf(head: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  return head[0] === 0xfe && head[1] === 0xff ? "utf-16be" : "utf-8";
}

/** Text to read and not write back: the byte order mark is dropped. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw new SetupError(`${name}: not UTF-8 text; save it as UTF-8`);
  }
}

export const readText = (path: string): string => onFile(path, () => decodeText(readFileSync(path), path));
