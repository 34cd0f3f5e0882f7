import { byText, groupBy } from "../base/lists.js";
import { CONTROLS } from "../rtk/controls.js";
import { applyEdits, contains, type Edit, slice } from "../shell/edit.js";
import type { ParsedCommand, Span, Token } from "../shell/parsed-command.js";

// The ways to make a command shorter, from which the shrinker chooses.

export interface Reduction {
  text: string;
  /**
   * Identifies the change without its offset, so that a failed change is not tried again each time the command shrinks.
   */
  id: string;
}

/** A command of up to this many characters is easy to read, so the shrinker does not cut inside its words. */
const SHORT = 40;
const PLAIN_COMMANDS = [CONTROLS.shortest, ":"];
const DROPPED_ALONE = new Set(["word", "assignment", "comment", "keyword", "operand"]);

const cut = (start: number, end: number, text = ""): Edit => ({ start, end, text });

const separates = (token: Token | undefined): boolean =>
  !token || token.kind === "newline" || token.kind === "operator";

/**
 * Edits that shorten a list of pipelines or stages. At each separator, they remove the item before it, the item after
 * it, everything before it, or everything after it.
 */
function dropSiblings(row: Span[]): Edit[] {
  const [first, last] = [row[0], row.at(-1)];
  return row.flatMap((span, index) => {
    const next = row[index + 1];
    return first && last && next
      ? [cut(span.start, next.start), cut(span.end, next.end), cut(first.start, next.start), cut(span.end, last.end)]
      : [];
  });
}

/** Edits that replace a compound command with its body, or with one part of it: `(a; b)` becomes `a`, `b` or `a; b`. */
function hoist({ start, end }: Span, body: Span[], text: string): Edit[] {
  const whole = { start: body[0]?.start ?? start, end: body.at(-1)?.end ?? end };
  return [...body, whole].map((part) => cut(start, end, slice(text, part)));
}

function inToken({ start, end }: Token, text: string): Edit[] {
  const source = text.slice(start, end);
  const pieces = [...source.matchAll(/[\w ./-]{2,}|\S+ /g)].map(({ index, 0: piece }) =>
    cut(start + index, start + index + piece.length, "x"),
  );
  const middle = (start + end) >> 1;
  return [...pieces, cut(start + 1, middle), cut(middle, end - 1)].filter((edit) => edit.end > edit.start);
}

function editsOf({ text, tokens, pipelines, commands, constructs }: ParsedCommand): Edit[] {
  const stages = pipelines.flatMap((pipeline) => pipeline.stages);
  const cutWithWhitespace = ({ start, end }: Span): Edit[] => [
    start === 0
      ? cut(0, text.length - text.slice(end).trimStart().length)
      : cut(text.slice(0, start).replace(/[ \t]+$/, "").length, end),
  ];
  // A program is kept if its first argument does not look like a program: `-l`, left from `ls -l`, would puzzle a
  // reader.
  const needed = new Set(
    commands.flatMap(({ words: [program, next] }) => (next && !/^[a-z]{2}/.test(next.text) ? [program] : [])),
  );
  const bodies = [...groupBy(pipelines, ({ parent }) => parent)];
  return [
    ...bodies.flatMap(([, body]) => dropSiblings(body)),
    ...bodies.flatMap(([parent, body]) => (parent ? hoist(parent, body, text) : [])),
    ...pipelines.flatMap((pipeline) => dropSiblings(pipeline.stages)),
    ...stages.flatMap(({ start, end }) =>
      PLAIN_COMMANDS.map((plain) => cut(start, end, plain)).filter(() => end - start > 3),
    ),
    ...commands.flatMap(({ words: [program, next] }) =>
      program ? [program, next ?? program].map(({ end }) => cut(program.start, end, CONTROLS.shortest)) : [],
    ),
    ...stages.flatMap(({ redirects }) => redirects.flatMap(cutWithWhitespace)),
    ...tokens.filter((token) => DROPPED_ALONE.has(token.kind) && !needed.has(token)).flatMap(cutWithWhitespace),
    ...tokens.filter((token, index) => separates(token) && separates(tokens[index + 1])).flatMap(cutWithWhitespace),
    ...[...text.matchAll(/[ \t]*\\\n[ \t]*|[ \t]{2,}|^\s+|\s+$/g)].map(({ index, 0: whitespace }) =>
      cut(index, index + whitespace.length, index === 0 || index + whitespace.length === text.length ? "" : " "),
    ),
    ...constructs
      .filter(({ kind }) => /substitution|expansion/.test(kind))
      .map(({ start, end }) => cut(start, end, "x")),
    ...(text.length > SHORT
      ? tokens.filter(({ start, end }) => end - start > 6).flatMap((token) => inToken(token, text))
      : []),
  ];
}

/**
 * Shorter variants of the command, shortest first. None replaces the whole span `fault` with nothing. They may be
 * invalid bash.
 */
export function reductionsOf(parsed: ParsedCommand, fault?: Span): Reduction[] {
  const { text, pipelines } = parsed;
  const keepsFault = (edit: Edit): boolean =>
    !fault || !contains(edit, fault) || edit.text.length > 0 || fault.start === fault.end;
  const edited = editsOf(parsed)
    .filter(keepsFault)
    .map((edit) => ({
      text: applyEdits(text, [edit]),
      id: JSON.stringify([slice(text, edit), edit.text, text.charAt(edit.start - 2), text.charAt(edit.end + 1)]),
    }));
  const parts = pipelines
    .flatMap((pipeline) => [pipeline, ...pipeline.stages])
    .filter((part) => !fault || contains(part, fault));
  const all = [...parts.map((part) => ({ text: slice(text, part), id: slice(text, part) })), ...edited];
  return [...new Map(all.map((reduction) => [reduction.text, reduction])).values()]
    .filter((reduction) => reduction.text.length < text.length && reduction.text.trim() !== "")
    .sort((a, b) => a.text.length - b.text.length || byText(a.text, b.text));
}
