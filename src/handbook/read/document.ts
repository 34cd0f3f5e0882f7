import { SetupError } from "../../base/errors.js";
import { readExact } from "../../base/text-file.js";
import type { HandbookRule } from "../rule.js";
import { type Copy, DEFAULT_LABEL, findCopies } from "./find-copies.js";
import { readLine, type Sentence } from "./read-line.js";
import { ruleOf } from "./rule-of.js";

export interface ReadCopy extends Copy {
  sentences: Sentence[];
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

/** What the first copy of the line in a file says. */
export const readRule = (path: string, label?: string): HandbookRule =>
  ruleOf(readCopies(path, readExact(path), label)[0].sentences);
