import { slice } from "../../shell/edit.js";
import type { Span } from "../../shell/parsed-command.js";
import { describeStatement, isOnPipelines, type Sentence } from "../statement.js";
import { BRACKETS, QUOTED, readPhrases } from "./grammar/phrases.js";
import type { Clause, ClauseContext } from "./grammar/predicate.js";
import { readClauses } from "./grammar/sentence.js";
import { has, type Phrase } from "./grammar/word-classes.js";

/** A sentence of more characters than this is shown as unread. */
const MAX_SENTENCE = 1000;

const OF_PRODUCERS = /supported|eligible|qualif|exception/;

const FULL_STOP =
  /(?<![\s.]|\b(?:e\.g|i\.e|etc|vs|cf))[.!?](?:\[\^[\w-]+\])?(?=\s|$)|(?<![\s/(]);(?=\s)|(?<=\.\))(?= [A-Z]|$)|\n|$/;
const BOUNDARY = new RegExp(`${QUOTED.source}|${BRACKETS.source}|(?<stop>${FULL_STOP.source})`, "g");

export function splitSentences(text: string): Span[] {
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
const mentionsPipe = (phrases: Phrase[]): boolean =>
  has(phrases, "final .* program | program .* final | [pipeline producer consumer feeds]") ||
  phrases.some(({ kind, text, inner }) => (kind === "example" && /[^|]\|[^|]/.test(text)) || mentionsPipe(inner ?? []));

/** What a sentence may take from the one before it. */
function contextOf(phrases: Phrase[], before: Clause | undefined): ClauseContext {
  // "gh is not." leans on the sentence before, but "Never gh." may be policy.
  const leans = has(phrases, "[is too] | ^ except") && !has(phrases, "[rewritten leftAlone] | ^ filler* rest");
  const goesOn =
    leans ||
    has(phrases, "[final middle] | not rest | rest .* [rewritten leftAlone]") ||
    phrases.some(({ text }) => OF_PRODUCERS.test(text));
  const staysOnPipes = goesOn && (before?.statements ?? []).some(isOnPipelines);
  return { previous: leans ? before : undefined, piped: mentionsPipe(phrases) || staysOnPipes };
}

const extentOf = (phrases: Phrase[]): Span => ({
  start: Math.min(...phrases.map(({ start }) => start)),
  end: Math.max(...phrases.map(({ end }) => end)),
});

function readSpan(text: string, span: Span, phrases: Phrase[], context: ClauseContext): [Sentence, Clause | undefined] {
  const { parts, last } = readClauses(phrases, context);
  const whole = slice(text, span);
  const statements = parts.flatMap((part) => (Array.isArray(part) ? [] : [part]));
  const clauses = parts.flatMap((part) => (Array.isArray(part) ? [slice(text, extentOf(part))] : []));
  return [{ ...span, text: whole, statements, unread: statements.length > 0 ? clauses : [whole] }, last];
}

/** After a semicolon: "gh is not", an example, or more on the same pipelines. */
function goesWith(before: Sentence, next: Sentence, phrases: Phrase[]): boolean {
  if (!before.text.endsWith(";") || before.statements.length === 0 || next.statements.length === 0) return false;
  const bothOnPipelines = [before, next].every(({ statements }) => statements.some(isOnPipelines));
  return (
    bothOnPipelines ||
    !has(phrases, "[rewritten leftAlone bySegment]") ||
    next.statements.every(({ about }) => about === "example")
  );
}

const joined = (text: string, before: Sentence, next: Sentence): Sentence => ({
  start: before.start,
  end: next.end,
  text: text.slice(before.start, next.end),
  statements: [...before.statements, ...next.statements],
  unread: [...before.unread, ...next.unread],
});

/** Reads the text after a label into what each sentence says. */
export function readParagraph(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let context: ClauseContext = { piped: false };
  for (const span of splitSentences(text)) {
    const body = slice(text, span)
      .replace(/^\((.*)\.\)$/, " $1")
      .replace(/\.(?=\[\^[\w-]+\]$)/, " ")
      .replace(/(?<!\.)[.!;]$/, "");
    const phrases = body.length > MAX_SENTENCE ? [] : readPhrases(body, span.start);
    const before = sentences.at(-1);
    context = before?.text.endsWith(";")
      ? { ...context, piped: context.piped || mentionsPipe(phrases) }
      : contextOf(phrases, context.previous);
    const [sentence, previous] = readSpan(text, span, phrases, context);
    context = { ...context, previous };
    if (before && goesWith(before, sentence, phrases)) sentences.splice(-1, 1, joined(text, before, sentence));
    else sentences.push(sentence);
  }
  return sentences.map(({ statements, ...sentence }) => ({
    ...sentence,
    statements: [...new Map(statements.map((statement) => [describeStatement(statement), statement])).values()],
  }));
}
