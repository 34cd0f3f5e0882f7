import { contains, slice } from "../../shell/edit.js";
import { arithmeticReading, tokenReading } from "../../shell/reading.js";
import type { Construct, ConstructKind, Shape, Token } from "../../shell/shape.js";
import { type Break, breakAt } from "./causes.js";
import type { Comparison } from "./comparison.js";

/** The parts of a word in which spacing is free, each with the length of its opening bracket. */
const OPENINGS = new Map<ConstructKind, number>([
  ["array", 1],
  ["arithmetic-expansion", 2],
  ["backticks", 1],
  ["command-substitution", 2],
  ["process-substitution", 2],
  ["output-substitution", 2],
]);

/** A token as its outermost such parts, and the text around them. */
function split({ text, constructs }: Shape, token: Token): { parts: Construct[]; around: string } {
  const parts: Construct[] = [];
  let around = "";
  let at = token.start;
  for (const construct of constructs) {
    const opening = OPENINGS.get(construct.kind);
    if (!opening || construct.start < at || !contains(token, construct)) continue;
    parts.push(construct);
    around += text.slice(at, construct.start + opening);
    at = construct.end - 1;
  }
  return { parts, around: around + text.slice(at, token.end) };
}

export const shifted = (breaks: Break[], offset: number): Break[] =>
  breaks.map(({ cause, start, end }) => ({ cause, start: start + offset, end: end + offset }));

function samePart(was: Construct, is: Construct, { before, after, classify, judge, breaks }: Comparison): boolean {
  const opening = OPENINGS.get(was.kind) ?? 0;
  const [left, right] = [slice(before.text, was).slice(opening, -1), slice(after.text, is).slice(opening, -1)];
  if (was.kind === "arithmetic-expansion") return arithmeticReading(left) === arithmeticReading(right);
  if (was.kind === "array") {
    const elements = (list: string): string[] =>
      classify(`: ${list}`).tokens.flatMap(({ kind, text }) => (kind === "newline" || kind === "comment" ? [] : text));
    return elements(left).join("\0") === elements(right).join("\0");
  }
  const inner = judge(classify(left), classify(right));
  breaks.push(...shifted(inner.breaks, was.start + opening));
  if (inner.filtered && was.kind !== "output-substitution") breaks.push(breakAt("output-substituted", was));
  return true;
}

const isSeparator = ({ kind, text }: Token): boolean => kind === "newline" || (kind === "operator" && text === ";");

/** Whether bash reads the same from both. What is wrong inside a substitution is added to the comparison. */
export function sameToken(was: Token, is: Token, comparison: Comparison): boolean {
  if (was.kind !== is.kind) return isSeparator(was) && isSeparator(is);
  if (was.text === is.text || tokenReading(was) === tokenReading(is)) return true;
  if (was.kind === "heredoc") return was.text === `${is.text}\n`;
  const [left, right] = [split(comparison.before, was), split(comparison.after, is)];
  return (
    left.around === right.around &&
    left.parts.length === right.parts.length &&
    left.parts.every((part, index) => samePart(part, right.parts[index] ?? part, comparison))
  );
}
