import { replacementFaults, spell, wrapperFaults } from "../../rtk/equivalents.js";
import { slice } from "../../shell/edit.js";
import type { Redirect, SimpleCommand, Token } from "../../shell/parsed-command.js";
import { shellScript } from "../../shell/structure.js";
import { programName, unquote } from "../../shell/word.js";
import type { Alignment } from "./alignment.js";
import { type BreakCause, breakAt } from "./causes.js";
import { isExcluded } from "./excluded.js";
import { sameToken, shifted } from "./same-token.js";
import { isRebound, pathReplacedBefore, replacesPath } from "./shell-state.js";

/** Unquoted, a glob, a brace list or an expansion can become several words, and so can `"$@"`. */
const canBeSeveral = ({ text }: Token): boolean =>
  /[*?[$`]|\{.*(,|\.\.)/.test(text.replace(/\\.|'[^']*'|"(?:[^"$]|\$(?!@|\{[^}]*@))*"/g, ""));

/** The index of the first pair that differs, or -1. */
function firstMismatch<T>(left: T[], right: T[], same: (was: T, is: T) => boolean): number {
  const index = left.findIndex((was, at) => right[at] === undefined || !same(was, right[at]));
  return index < 0 && right.length > left.length ? left.length : index;
}

export function compareSimple(was: SimpleCommand, is: SimpleCommand, alignment: Alignment): void {
  const same = (a: Token, b: Token): boolean => sameToken(a, b, alignment);
  const assignment = firstMismatch(was.assignments, is.assignments, same);
  if (assignment >= 0) alignment.differences.push(breakAt("assignment-changed", was.assignments[assignment] ?? was));

  const sameRedirect = (a: Redirect, b: Redirect): boolean => same(a.operator, b.operator) && same(a.target, b.target);
  const redirect = firstMismatch(was.redirects, is.redirects, sameRedirect);
  const cause = is.redirects.length < was.redirects.length ? droppedAfter(was) : "redirect-changed";
  if (redirect >= 0) alignment.differences.push(breakAt(cause, was.redirects[redirect] ?? was));

  const sameWord = (a: Token, b: Token): boolean =>
    same(a, b) || (a === shellScript(was) && compareScripts(was, a, b, alignment));
  const word = firstMismatch(was.words, is.words, sameWord);
  if (word < 0) return;
  if (is.words[word]?.text === "rtk" && word < was.words.length) compareWrapped(was, is, word, alignment);
  else alignment.differences.push(breakAt("word-changed", was.words[word] ?? was));
}

/** Why a redirect that came after this command is gone. */
export const droppedAfter = (command: SimpleCommand | undefined): BreakCause =>
  command?.words.some(({ text }) => text.startsWith("golangci")) ? "golangci-redirect" : "redirect-dropped";

/** The script of `bash -c` is a command of its own. Returns false if its quoting has changed. */
function compareScripts(command: SimpleCommand, was: Token, is: Token, alignment: Alignment): boolean {
  const { before, classify, damageOf, breaks, wrapped } = alignment;
  if (was.text[0] !== is.text[0]) return false;
  const script = unquote(was.text);
  const inner = damageOf(classify(script), classify(unquote(is.text)));
  const verbatim = slice(before.text, was).slice(1, -1) === script;
  breaks.push(...(verbatim ? shifted(inner.breaks, was.start + 1) : inner.breaks.map((b) => breakAt(b.cause, was))));
  if (inner.filtered) wrapped.push(command);
  return true;
}

/**
 * `cat "$(a|b)"` may become `rtk read "$(a | b)"`. Where a last word differs only in such spacing, this gives it back
 * as it was typed, so that the table of replacements matches.
 */
function respelled(left: Token[], right: Token[], alignment: Alignment): Token[] {
  return right.map((word, index) => {
    const original = left[index + left.length - right.length];
    return original && sameToken(original, word, alignment) ? original : word;
  });
}

/** The rewrite has `rtk` as its word number `at`, and the same words ahead of it. */
function compareWrapped(was: SimpleCommand, is: SimpleCommand, at: number, alignment: Alignment): void {
  const { before, breaks, differences, wrapped, wrappers, exclusions } = alignment;
  const [ahead, left, right] = [was.words.slice(0, at), was.words.slice(at), is.words.slice(at + 1)];
  const program = left[0] ?? was;
  const changed = firstMismatch(left, right, (a, b) => sameToken(a, b, alignment));
  const placement = wrapperFaults(spell(ahead), wrappers);
  const replacement = changed < 0 ? [] : replacementFaults(spell(left), spell(respelled(left, right, alignment)));
  if (!placement) differences.push(breakAt("rtk-as-argument", program));
  // If a redirect was dropped, the words after it went with it. That is one fault, and not two.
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
  // `pip3 list` becomes `rtk pip list`, so the words behind `rtk` show an excluded tool under any of its names.
  if (isExcluded(left, exclusions) || isExcluded(right, exclusions)) breaks.push(breakAt("exclusion-escaped", program));
}
