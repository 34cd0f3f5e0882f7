import type { Classify } from "../../shell/classify.js";
import { slice } from "../../shell/edit.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { programName, skip, unquote } from "../../shell/word.js";
import { peelWrapper } from "../../shell/wrappers.js";
import { measured, type WrapperPasses } from "./claude-habits.js";

/** One simple command of a call, as Claude Code splits it. */
export interface Part {
  assignments: string[];
  /** As they are typed. */
  words: string[];
  unquoted: string[];
  /** The program and its arguments, unquoted, past the wrappers that Claude Code's checks of paths look past. */
  argv: string[];
  /** The files after `<`. */
  inputs: string[];
  /** The files after `>` and `>>`. */
  outputs: string[];
  /** Single spaces part its words. An exact rule needs that: `Bash(go vet)` does not match `go  vet`. */
  isSingleSpaced: boolean;
  /** The keyword `time` stands before it. */
  isTimed: boolean;
}

const SUBSTITUTION = /^(command-substitution|backticks|process-substitution|output-substitution)$/;
const AFTER_TIME = /\s+(-p\s+)?/y;
const MOST_WRAPPERS = 8;

function toPart({ assignments, words: tokens, redirects, start }: SimpleCommand, timedAt: Set<number>): Part {
  const words = tokens.map(({ text }) => text);
  const unquoted = words.map(unquote);
  const targets = (kind: string): string[] =>
    redirects.filter((redirect) => redirect.kind === kind).map(({ target }) => unquote(target.text));
  return {
    assignments: assignments.map(({ text }) => text),
    words,
    unquoted,
    argv: behindWrappers(unquoted, "paths").at(-1) ?? [],
    inputs: targets("redirect-from-file"),
    outputs: targets("redirect-to-file"),
    isSingleSpaced: tokens.slice(1).every((token, index) => token.start - 1 === tokens[index]?.end),
    isTimed: timedAt.has(start),
  };
}

/** The call's simple commands, and then those inside its substitutions. */
export function splitIntoParts(call: ParsedCommand, classify: Classify): Part[] {
  const timedAt = new Set<number>();
  for (const { kind, end } of call.constructs) if (kind === "timed") timedAt.add(skip(AFTER_TIME, call.text, end));
  const parts = call.commands.map((command) => toPart(command, timedAt));
  for (const span of call.constructs) {
    if (span.nested || !SUBSTITUTION.test(span.kind)) continue;
    const script = slice(call.text, span).slice(span.kind === "backticks" ? 1 : 2, -1);
    for (const part of splitIntoParts(classify(script), classify)) parts.push(part);
  }
  return parts;
}

/** The words, then what is left behind each leading wrapper that `check` looks past: `nice make`, then `make`. */
export function behindWrappers(words: string[], check: keyof WrapperPasses, left = MOST_WRAPPERS): string[][] {
  // Only deny and ask rules know a wrapper by its path, as in `/usr/bin/env make`.
  const name = check === "deny" ? programName(words[0] ?? "") : (words[0] ?? "");
  // `time` is measured as a construct, since bash reads it as a keyword. After an assignment it is a program.
  if (left === 0 || !(measured("wrappers", name)?.[check] ?? (name === "time" && check === "deny"))) return [words];
  // `peelWrapper` splits at spaces, so those inside a word such as `A="b c"` are replaced while the words are counted.
  const rest = peelWrapper(words.map((word) => word.replaceAll(" ", "_")).join(" "))?.rest;
  const inner = rest === undefined ? words.slice(1) : rest ? words.slice(-rest.split(" ").length) : [];
  return inner.length > 0 ? [words, ...behindWrappers(inner, check, left - 1)] : [words];
}

/** The name under which the measured tables know a command, such as `git stash list`, and the words after it. */
export function splitName(argv: string[]): [name: string, args: string[]] {
  const [program = ""] = argv;
  if (program !== "git" && program !== "gh" && program !== "docker") return [program, argv.slice(1)];
  const isKnown = (length: number): boolean => measured("readOnly", argv.slice(0, length).join(" ")) !== undefined;
  const length = [3, 2].find(isKnown) ?? 1;
  return [argv.slice(0, length).join(" "), argv.slice(length)];
}

/** A word with each quoted string and escaped character replaced by `_`, which leaves what bash would expand. */
export const outsideQuotes = (word: string): string => word.replace(/\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"/g, "_");

export const hasGlob = (word: string): boolean => /[*?[]/.test(word) && /[*?[]/.test(outsideQuotes(word));
