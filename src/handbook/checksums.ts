import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { sha256 } from "../base/digest.js";
import { onFile, SetupError } from "../base/errors.js";
import { applyEdits } from "../shell/edit.js";
import type { Span } from "../shell/shape.js";
import { readExact } from "./document.js";

/** `sha256sum`'s two formats. A leading backslash says that the name is escaped. */
const ENTRY = /^\ufeff?[ \t]*(\\?)(?:([\da-f]{64}) [ *]?(.+)|SHA256 ?\((.+)\) ?= ([\da-f]{64}))$/dgim;

export const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

/** Where the digests of `file` stand in the text of the checksum file `sums`. Names are relative to its folder. */
export function entriesFor(sums: string, text: string, file: string): Span[] {
  const [folder, wanted] = [realPath(dirname(sums)), realPath(file)];
  return [...text.matchAll(ENTRY)].flatMap(({ 1: escaped, 3: plain, 4: tagged, indices }) => {
    const written = plain ?? tagged ?? "";
    const name = escaped
      ? written.replace(/\\(.)/g, (_, char) => ({ n: "\n", r: "\r" })[char as "n" | "r"] ?? char)
      : written;
    const [start, end] = indices?.[2] ?? indices?.[5] ?? [0, 0];
    return realPath(resolve(folder, name)) === wanted ? [{ start, end }] : [];
  });
}

/** Throws a `SetupError` unless `sums` lists the file, and with its present digest. */
export function requireChecksum(sums: string, file: string): void {
  const text = readExact(sums);
  const entries = entriesFor(sums, text, file);
  if (entries.length === 0) throw new SetupError(`${sums}: no entry for ${relative(dirname(sums), file)}`);
  const digest = sha256(onFile(file, () => readFileSync(file)));
  const wrong = entries.find(({ start, end }) => text.slice(start, end).toLowerCase() !== digest);
  if (!wrong) return;
  const line = text.slice(0, wrong.start).split("\n").length;
  throw new SetupError(
    `${sums}:${line}: the checksum of ${file} is already wrong; review the file, then put ${digest} there`,
  );
}

/** The checksum file's text once `file` holds `content`. */
export const withChecksum = (sums: string, text: string, file: string, content: string): string =>
  applyEdits(
    text,
    entriesFor(sums, text, file).map((entry) => ({ ...entry, text: sha256(content) })),
  );
