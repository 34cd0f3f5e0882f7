import type { Span } from "../shell/shape.js";
import type { Clause } from "./grammar/predicate.js";
import { readClauses } from "./grammar/sentence.js";
import { BRACKETS, lettersOf, QUOTED, type Token, tokenize } from "./grammar/tokens.js";
import { describe, type Statement } from "./statement.js";

export interface Sentence extends Span {
  text: string;
  statements: Statement[];
  /** The clauses that the grammar does not cover, as they stand. */
  unread: string[];
}

/** A longer one is shown as unread. */
const MAX_SENTENCE = 1000;

const FULL_STOP = /(?<![\s.]|\b(?:e\.g|i\.e|etc|vs|cf))[.!?](?=\s|$)|(?<=\.\))(?= [A-Z]|$)|\n|$/;
const BOUNDARY = new RegExp(`${QUOTED.source}|${BRACKETS.source}|(?<stop>${FULL_STOP.source})`, "g");

function splitSentences(text: string): Span[] {
  const spans: Span[] = [];
  let from = 0;
  for (const { 0: match, index, groups } of text.matchAll(BOUNDARY)) {
    if (groups?.stop === undefined) continue;
    const piece = text.slice(from, index + match.length);
    if (piece.trim()) spans.push({ start: from + piece.search(/\S/), end: from + piece.trimEnd().length });
    from = index + match.length;
  }
  return spans;
}

const mentionsPipe = (tokens: Token[]): boolean =>
  tokens.some(
    ({ letter, text, inner }) =>
      /[prkf]/.test(letter) || (letter === "x" && /[^|]\|[^|]/.test(text)) || mentionsPipe(inner ?? []),
  );

/** Reads the text after a label into what each sentence says. */
export function readLine(text: string): Sentence[] {
  let previous: Clause | undefined;
  return splitSentences(text).map((span) => {
    const sentence = text.slice(span.start, span.end);
    const body = sentence
      .replace(/(?<!\.)[.!]$/, "")
      .replace(/^\(([^()]*)\.?\)$/, " $1")
      .replace(/\.$/, "");
    const tokens = body.length > MAX_SENTENCE ? [] : tokenize(body);
    // "gh is not." leans on the sentence before. "Never gh." may be policy.
    const leans = /[bu]/.test(lettersOf(tokens)) && !/[vl]|^_*e/.test(lettersOf(tokens));
    const afterPipes = previous?.statements.some(({ about }) => about !== "construct" && about !== "example") ?? false;
    const piped = mentionsPipe(tokens) || (afterPipes && (leans || /[zm]|ne|e.*[vl]/.test(lettersOf(tokens))));
    const { parts, last } = readClauses(tokens, { previous: leans ? previous : undefined, piped });
    previous = last;
    const said = parts.filter((part): part is Statement => !Array.isArray(part));
    const statements = [...new Map(said.map((statement) => [describe(statement), statement])).values()];
    const clauses = parts
      .filter(Array.isArray)
      .map((clause: Token[]) => body.slice(clause[0]?.start, clause.at(-1)?.end));
    return { ...span, text: sentence, statements, unread: said.length > 0 ? clauses.filter(Boolean) : [sentence] };
  });
}
