import { SetupError } from "../../base/errors.js";
import { readExact } from "../../base/text-file.js";
import { firstFew } from "../../base/words.js";
import type { Span } from "../../shell/parsed-command.js";
import { withoutGuides } from "../guide/find-guides.js";
import type { HandbookRule } from "../rule.js";
import type { FoundStatement, Sentence, Statement } from "../statement.js";
import { type Copy, DEFAULT_LABEL, findCopies } from "./find-copies.js";
import { NAMES_RTK } from "./free-text/cues.js";
import { readParagraph } from "./read-paragraph.js";
import { ruleOf } from "./rule-of.js";

/** A copy of the RTK paragraph, with what each of its sentences says. */
export interface ReadCopy extends Copy {
  sentences: Sentence[];
}

/** The copies of the RTK paragraph in a file's text. Each must say something that can be read. */
export const readCopies = (path: string, text: string, label = DEFAULT_LABEL): ReadCopy[] =>
  findCopies(text, label).map((copy) => {
    const sentences = readParagraph(copy.body.text);
    if (sentences.some(({ statements }) => statements.length > 0)) return { ...copy, sentences };
    throw new SetupError(
      `${path}:${copy.line}: nothing after "${label}" could be read as a statement; "rtk-conform handbook --print" prints a paragraph that can`,
    );
  });

/** The statements of a copy of the RTK paragraph. Each clause that was not understood counts as one too. */
export const paragraphStatements = (copy: ReadCopy): FoundStatement[] =>
  copy.sentences.flatMap((sentence) => {
    const unread = sentence.unread.map((clause): Statement => ({ about: "unread", calls: [], clause }));
    const origin = { sentence, passage: copy, around: copy.sentences };
    const place = { sentence: sentence.text, line: copy.line, block: copy, isInParagraph: true };
    return [...sentence.statements, ...unread].map((statement) => ({ statement, origin, ...place }));
  });

/** The statements outside the guides and the `copies`. The Markdown parser is loaded only for a text that names RTK. */
export const freeTextStatements = async (text: string, copies: Span[] = []): Promise<FoundStatement[]> =>
  NAMES_RTK.test(text) ? (await import("./free-text/index.js")).readFreeText(withoutGuides(text), copies) : [];

/** What the first copy of the RTK paragraph in these files says, if they have one. */
export function readRule(paths: string[], label?: string): { path: string; rule: HandbookRule } | undefined {
  for (const path of paths) {
    const [copy] = readCopies(path, readExact(path), label);
    if (copy) return { path, rule: ruleOf(copy.sentences) };
  }
  return undefined;
}

const MOST_PLACES = 4;

/** For a message on a file in which nothing can be checked: the lines that speak of RTK and were not understood. */
export function describeUnread(path: string, statements: FoundStatement[]): string {
  const places = [...new Set(statements.map(({ line }) => `${path}:${line}`))];
  return places.length > 0
    ? ` (unchecked, since the wording was not understood: ${firstFew(places, MOST_PLACES)})`
    : "";
}

export const isCheckable = ({ statement }: FoundStatement): boolean => statement.about !== "unread";
