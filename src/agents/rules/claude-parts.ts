import { posix } from "node:path";
import type { Classify } from "../../shell/classify.js";
import { slice } from "../../shell/edit.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { programName, unquote } from "../../shell/word.js";
import { peelWrapper } from "../../shell/wrappers.js";
import { READS_OPERANDS, STARTS_WITH_PATTERN } from "./claude-habits.js";

/** One simple command of a call, as Claude Code splits it. */
export interface Part {
  assignments: string[];
  /** As they are typed. */
  words: string[];
  /** The files that it takes its input from. */
  inputs: string[];
  /** Where an earlier `cd` has led. */
  folder: string;
  /** It stands inside a substitution. */
  isNested?: boolean;
}

const SUBSTITUTION = /^(command-substitution|backticks|process-substitution|output-substitution)$/;
const MOST_WRAPPERS = 8;

/** Those inside substitutions too. */
export function partsOf(call: ParsedCommand, classify: Classify): Part[] {
  let folder = ".";
  const partOf = ({ assignments, words, redirects }: SimpleCommand): Part => {
    const inputs = redirects.flatMap(({ kind, target }) => (kind === "redirect-from-file" ? unquote(target.text) : []));
    const part = {
      assignments: assignments.map(({ text }) => text),
      words: words.map(({ text }) => text),
      inputs,
      folder,
    };
    if (part.words[0] === "cd") folder = pathFrom(folder, unquote(part.words[1] ?? "~"));
    return part;
  };
  const inner = call.constructs
    .filter(({ kind, nested }) => !nested && SUBSTITUTION.test(kind))
    .map((span) => classify(slice(call.text, span).slice(span.kind === "backticks" ? 1 : 2, -1)));
  return [
    ...call.commands.map(partOf),
    ...inner.flatMap((script) => partsOf(script, classify)).map((part) => ({ ...part, isNested: true })),
  ];
}

export const pathFrom = (folder: string, path: string): string =>
  posix.join(/^[/~]/.test(path) ? "" : folder, path).replace(/(?<=.)\/$/, "");

/** The words, then what is left of them behind each leading wrapper that `skips`. */
export function behindWrappers(words: string[], skips: (name: string) => boolean, left = MOST_WRAPPERS): string[][] {
  const name = programName(words[0] ?? "");
  if (left === 0 || !skips(name)) return [words];
  // A stand-in keeps each word one word.
  const rest = peelWrapper(words.map((word) => word.replaceAll(" ", "_")).join(" "))?.rest;
  const inner = rest === undefined ? words.slice(1) : rest ? words.slice(-rest.split(" ").length) : [];
  return inner.length > 0 ? [words, ...behindWrappers(inner, skips, left - 1)] : [words];
}

/** The operands that Claude Code takes for files; undefined if it is not known to take any. */
export function filesReadBy([program = "", ...args]: string[]): string[] | undefined {
  const operands = args.filter((word) => !word.startsWith("-"));
  if (program === "git")
    return args[0] === "diff" ? operands.slice(1) : /^(add|show)$/.test(args[0] ?? "") ? [] : undefined;
  if (!READS_OPERANDS.test(program)) return undefined;
  if (program === "find")
    return args.slice(
      0,
      [...args, "-"].findIndex((word) => /^[-(!]/.test(word)),
    );
  return STARTS_WITH_PATTERN.test(program) ? operands.slice(1) : operands;
}
