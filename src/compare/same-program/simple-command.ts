import { slice } from "../../shell/edit.js";
import type { Redirect, SimpleCommand, Token } from "../../shell/shape.js";
import { shellScript } from "../../shell/structure.js";
import { programName, unquote } from "../../shell/word.js";
import { breakAt, type Cause } from "./causes.js";
import type { Comparison } from "./comparison.js";
import { judgeReplacement, judgeWrappers, spell } from "./equivalents.js";
import { isExcluded } from "./exclusions.js";
import { isRebound, pathReplacedBefore, replacesPath } from "./shell-state.js";
import { sameToken, shifted } from "./tokens.js";

/** Unquoted, a glob, a brace list or an expansion can become several words, and so can `"$@"`. */
const canBeSeveral = ({ text }: Token): boolean =>
  /[*?[$`]|\{.*(,|\.\.)/.test(text.replace(/\\.|'[^']*'|"[^"@]*"/g, ""));

/** The index of the first pair that differs, or -1. */
function firstDifference<T>(left: T[], right: T[], same: (was: T, is: T) => boolean): number {
  const index = left.findIndex((was, at) => right[at] === undefined || !same(was, right[at]));
  return index < 0 && right.length > left.length ? left.length : index;
}

export function compareSimple(was: SimpleCommand, is: SimpleCommand, comparison: Comparison): void {
  const same = (a: Token, b: Token): boolean => sameToken(a, b, comparison);
  const assignment = firstDifference(was.assignments, is.assignments, same);
  if (assignment >= 0) comparison.differences.push(breakAt("assignment-changed", was.assignments[assignment] ?? was));

  const sameRedirect = (a: Redirect, b: Redirect): boolean => same(a.operator, b.operator) && same(a.target, b.target);
  const redirect = firstDifference(was.redirects, is.redirects, sameRedirect);
  const cause = is.redirects.length < was.redirects.length ? droppedAfter(was) : "redirect-changed";
  if (redirect >= 0) comparison.differences.push(breakAt(cause, was.redirects[redirect] ?? was));

  const sameWord = (a: Token, b: Token): boolean =>
    same(a, b) || (a === shellScript(was) && compareScripts(was, a, b, comparison));
  const word = firstDifference(was.words, is.words, sameWord);
  if (word < 0) return;
  if (is.words[word]?.text === "rtk" && word < was.words.length) compareWrapped(was, is, word, comparison);
  else comparison.differences.push(breakAt("word-changed", was.words[word] ?? was));
}

/** Why a redirect that came after this command is gone. */
export const droppedAfter = (command: SimpleCommand | undefined): Cause =>
  command?.words.some(({ text }) => text.startsWith("golangci")) ? "golangci-redirect" : "redirect-dropped";

/** The script of `bash -c` is a command of its own. Returns false if its quoting has changed. */
function compareScripts(command: SimpleCommand, was: Token, is: Token, comparison: Comparison): boolean {
  const { before, classify, judge, breaks, wrapped } = comparison;
  if (was.text[0] !== is.text[0]) return false;
  const script = unquote(was.text);
  const inner = judge(classify(script), classify(unquote(is.text)));
  const verbatim = slice(before.text, was).slice(1, -1) === script;
  breaks.push(...(verbatim ? shifted(inner.breaks, was.start + 1) : inner.breaks.map((b) => breakAt(b.cause, was))));
  if (inner.filtered) wrapped.push(command);
  return true;
}

/** A replacement keeps the last words. Where one differs only in the spacing inside it, the table sees it as it was. */
function respelled(left: Token[], right: Token[], comparison: Comparison): Token[] {
  return right.map((word, index) => {
    const original = left[index + left.length - right.length];
    return original && sameToken(original, word, comparison) ? original : word;
  });
}

/** The rewrite has `rtk` as its word number `at`, and the same words ahead of it. */
function compareWrapped(was: SimpleCommand, is: SimpleCommand, at: number, comparison: Comparison): void {
  const { before, breaks, differences, wrapped, wrappers, exclusions } = comparison;
  const [ahead, left, right] = [was.words.slice(0, at), was.words.slice(at), is.words.slice(at + 1)];
  const program = left[0] ?? was;
  const changed = firstDifference(left, right, (a, b) => sameToken(a, b, comparison));
  const placement = judgeWrappers(spell(ahead), wrappers);
  const replacement = changed < 0 ? [] : judgeReplacement(spell(left), spell(respelled(left, right, comparison)));
  if (!placement) differences.push(breakAt("rtk-as-argument", program));
  // Words that are cut off together with a redirect are that fault's.
  const cutOff =
    changed === right.length &&
    is.redirects.length === 0 &&
    (was.redirects[0]?.start ?? Infinity) < (left[changed]?.start ?? 0);
  if (!replacement && !cutOff)
    differences.push(breakAt(changed === 0 ? "wrong-program" : "word-changed", left[changed] ?? was));
  if (!placement) return;

  wrapped.push(was);
  for (const cause of placement) breaks.push(breakAt(cause, { start: ahead[0]?.start ?? 0, end: program.end }));
  for (const cause of replacement ?? []) breaks.push(breakAt(cause, { start: program.start, end: was.end }));
  const path = [...was.assignments, ...ahead].find(replacesPath) ?? pathReplacedBefore(was, before);
  if (path) breaks.push(breakAt("path-prefix", path));
  if (at === 0 && isRebound(was, before)) breaks.push(breakAt("shell-function", program));
  const several = changed >= 0 && /^(head|tail)$/.test(programName(left[0]?.text ?? "")) && left.find(canBeSeveral);
  if (several) breaks.push(breakAt("several-files", several));
  if (isExcluded(left, exclusions)) breaks.push(breakAt("exclusion-escaped", program));
}
