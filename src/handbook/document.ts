import { readFileSync, statSync } from "node:fs";
import { onFile, SetupError } from "../base/errors.js";
import { type Copy, DEFAULT_LABEL, findCopies } from "./find.js";
import { readLine, type Sentence } from "./read.js";

export interface ReadCopy extends Copy {
  sentences: Sentence[];
}

/** Text to write back: it encodes to the very same bytes, byte order mark and all. */
export function readExact(path: string): string {
  if (!onFile(path, () => statSync(path)).isFile()) throw new SetupError(`${path}: not a regular file`);
  const bytes = onFile(path, () => readFileSync(path));
  const text = bytes.toString("utf8");
  // UTF-16 with no byte order mark is valid UTF-8, full of NULs.
  if (text.includes("\0")) throw new SetupError(`${path}: not UTF-8 text, for it holds NUL bytes; save it as UTF-8`);
  if (!bytes.equals(Buffer.from(text))) throw new SetupError(`${path}: not UTF-8 text; save it as UTF-8`);
  return text;
}

/** The copies of the line in a file's text. It must have one, and each must say something that can be read. */
export function readCopies(path: string, text: string, label = DEFAULT_LABEL): [ReadCopy, ...ReadCopy[]] {
  const [first, ...rest] = findCopies(text, label).map((copy) => {
    const sentences = readLine(copy.body.text);
    if (sentences.some(({ statements }) => statements.length > 0)) return { ...copy, sentences };
    throw new SetupError(
      `${path}:${copy.line}: nothing after "${label}" could be read as a claim; "rtk-conform handbook --print" prints a line that can`,
    );
  });
  if (!first)
    throw new SetupError(`${path}: no line labelled "${label}"; if yours has another label, name it with --label`);
  return [first, ...rest];
}
