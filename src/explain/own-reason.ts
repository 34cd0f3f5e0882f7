import { onItsOwn } from "../model/reasons.js";
import type { Frames } from "../rtk/frames.js";
import { within } from "../shell/edit.js";
import type { Shape, SimpleCommand, Span, Token } from "../shell/shape.js";
import { shellScript } from "../shell/structure.js";
import { programName, unquote } from "../shell/word.js";
import { isWrapper } from "../shell/wrappers.js";
import { argumentReason } from "./argument-reason.js";

/** Why a simple command is left alone. */
export interface Reason {
  /** A stable name. */
  cause: string;
  message: string;
  /** The part to underline, and the words beside it. */
  blame?: Span & { label: string };
}

/** If RTK rewrites the probe, the reason is right. */
type Guess = [probe: string, reason: Reason];

const MOST_WORDS_TRIED = 12;

export const hiddenBy = ({ start, end }: Span): Reason["blame"] => ({
  start,
  end,
  label: "this hides the command from RTK",
});

export const spanOf = (words: Token[]): Span => ({ start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 });

export const joinWords = (words: Token[]): string => words.map(({ text }) => text).join(" ");

/** What stands ahead of the program, or around it, and may hide it. */
function coverings(shape: Shape, command: SimpleCommand, prefixes: string[]): Guess[] {
  const { words } = command;
  const first = words[0]?.text ?? "";
  const program = programName(first);
  const from = (at: number): string => onItsOwn(shape, { ...command, assignments: [], words: words.slice(at) });
  const guess = (probe: string, cause: string, message: string, blamed: Token[]): Guess => [
    probe,
    { cause, message, blame: hiddenBy(spanOf(blamed)) },
  ];
  const found: Guess[] = [];
  if (command.assignments.length > 0) {
    const message = `RTK does not look past \`${joinWords(command.assignments)}\``;
    found.push(guess(from(0), "behind-assignment", message, command.assignments));
  }
  const script = shellScript(command);
  if (script) {
    const shell = words.slice(0, words.indexOf(script));
    const message = `RTK does not look inside the script of \`${joinWords(shell)}\``;
    found.push(guess(unquote(script.text), "inside-script", message, shell));
  }
  const prefix = prefixes.find((entry) => entry.split(" ")[0] === first);
  const literal = prefix
    ? `; transparent_prefixes has "${prefix}", but a prefix is matched as literal text, options and all`
    : "";
  for (let at = 1; (prefix || isWrapper(first)) && at < Math.min(words.length, MOST_WORDS_TRIED); at++) {
    const message = `RTK does not look behind the wrapper \`${joinWords(words.slice(0, at))}\`${literal}`;
    found.push(guess(from(at), "behind-wrapper", message, words.slice(0, at)));
  }
  if (first !== program) {
    const message = `RTK has a rule for ${program}, but does not know it ${first.includes("/") ? "by its path" : "in quotes or behind a backslash"}`;
    found.push(guess(`${program} ${from(1)}`.trim(), "spelling", message, words.slice(0, 1)));
  }
  return found;
}

/** Why RTK leaves the command alone wherever it stands, or null if it rewrites it on its own. */
export function ownReason(shape: Shape, command: SimpleCommand, frames: Frames, prefixes: string[]): Reason | null {
  const first = command.words[0]?.text;
  if (first === undefined) {
    const runs = within(shape.constructs, command).some(({ kind }) => /substitution|backticks/.test(kind));
    return runs
      ? { cause: "inside-substitution", message: "the program that it runs stands inside a substitution" }
      : { cause: "no-program", message: "it runs no program" };
  }
  if (programName(first) === "rtk" || (isWrapper(first) && command.words.some(({ text }) => text === "rtk"))) {
    return { cause: "already-prefixed", message: "it is already prefixed with rtk" };
  }
  // All are asked before any is looked at, so that one call to RTK answers them.
  const rewritten = frames.alone(onItsOwn(shape, command));
  const [covered] = coverings(shape, command, prefixes).filter(([probe]) => frames.alone(probe));
  const ofArguments = argumentReason(shape, command, frames);
  if (rewritten) return null;

  const optOut = [...command.assignments, ...(first === "env" ? command.words : [])].find(({ text }) =>
    text.startsWith("RTK_DISABLED="),
  );
  if (optOut) {
    const message = "RTK_DISABLED in front turns RTK off for this command";
    return { cause: "opted-out", message, blame: hiddenBy(optOut) };
  }
  if (covered) return covered[1];
  if (!shellScript(command)) return ofArguments;
  return {
    cause: "inside-script",
    message: "RTK rewrites nothing in this script, even as a call of its own; check the script by itself to see why",
  };
}
