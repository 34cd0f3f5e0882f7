import type { Span } from "../shell/shape.js";
import type { Clause, Context } from "./grammar/predicate.js";
import { readClauses } from "./grammar/sentence.js";
import { BRACKETS, lettersOf, QUOTED, type Token, tokenize } from "./grammar/tokens.js";
import { describe, isOnPipelines, type Statement } from "./statement.js";

export interface Sentence extends Span {
  text: string;
  statements: Statement[];
  /** The clauses that the grammar does not cover, as they stand. */
  unread: string[];
}

/** A longer one is shown as unread. */
const MAX_SENTENCE = 1000;

const OF_PRODUCERS = /supported|eligible|qualif|exception/;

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

// "The last command" need not be a pipeline's, but "a final grep" is.
const mentionsPipe = (tokens: Token[]): boolean =>
  /z.*g|g.*z/.test(lettersOf(tokens)) ||
  tokens.some(
    ({ letter, text, inner }) =>
      /[prkf]/.test(letter) || (letter === "x" && /[^|]\|[^|]/.test(text)) || mentionsPipe(inner ?? []),
  );

/** What a sentence may take from the one before it. */
function contextOf(tokens: Token[], before: Clause | undefined): Context {
  const letters = lettersOf(tokens);
  // "gh is not." leans on the sentence before, but "Never gh." may be policy.
  const leans = /[bu]/.test(letters) && !/[vl]|^_*e/.test(letters);
  const goesOn = leans || /[zm]|ne|e.*[vl]/.test(letters) || tokens.some(({ text }) => OF_PRODUCERS.test(text));
  const staysOnPipes = goesOn && (before?.statements ?? []).some(isOnPipelines);
  return { previous: leans ? before : undefined, piped: mentionsPipe(tokens) || staysOnPipes };
}

/** Reads the text after a label into what each sentence says. */
export function readLine(text: string): Sentence[] {
  let previous: Clause | undefined;
  return splitSentences(text).map((span) => {
    const sentence = text.slice(span.start, span.end);
    const body = sentence.replace(/^\((.*)\.\)$/, "$1").replace(/(?<!\.)[.!]$/, "");
    const tokens = body.length > MAX_SENTENCE ? [] : tokenize(body);
    const { parts, last } = readClauses(tokens, contextOf(tokens, previous));
    previous = last;
    const said = parts.flatMap((part) => (Array.isArray(part) ? [] : [part]));
    const clauses = parts.flatMap((part) =>
      Array.isArray(part) ? [body.slice(part[0]?.start, part.at(-1)?.end)] : [],
    );
    const statements = [...new Map(said.map((statement) => [describe(statement), statement])).values()];
    return { ...span, text: sentence, statements, unread: said.length > 0 ? clauses : [sentence] };
  });
}
