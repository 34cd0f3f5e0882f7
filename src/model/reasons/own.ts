import type { Frames } from "../../rtk/frames.js";
import type { Rtk } from "../../rtk/open.js";
import { within } from "../../shell/edit.js";
import { onItsOwn } from "../../shell/on-its-own.js";
import type { ParsedCommand, SimpleCommand, Token } from "../../shell/parsed-command.js";
import { shellScript } from "../../shell/structure.js";
import { programName, unquote } from "../../shell/word.js";
import { bareWords, isWrapper } from "../../shell/wrappers.js";
import type { Prediction } from "../predict.js";
import { argumentReason } from "./arguments.js";
import { obstacleReason, obstaclesTo } from "./obstacles.js";
import { hiddenBy, joinWords, MOST_WORDS_TRIED, type Reason, spanOf } from "./reason.js";

// Explains why RTK leaves a simple command unchanged because of its own words, wherever in a call it stands.

/**
 * A possible reason, with a control: the same command without the suspected part. If RTK rewrites the control, the
 * reason is right.
 */
type Guess = [control: string, reason: Reason];

/** Guesses at what hides the program from RTK: an assignment, `bash -c`, a wrapper, or a path or quotes in its name. */
function guessWhatHides(parsed: ParsedCommand, command: SimpleCommand, prefixes: string[]): Guess[] {
  const { words } = command;
  const first = words[0]?.text ?? "";
  const program = programName(first);
  const from = (at: number): string => onItsOwn(parsed, { ...command, assignments: [], words: words.slice(at) });
  const guess = (control: string, cause: string, message: string, blamed: Token[]): Guess => [
    control,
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
export function ownReason(
  parsed: ParsedCommand,
  command: SimpleCommand,
  frames: Frames,
  prefixes: string[],
): Reason | null {
  const first = command.words[0]?.text;
  if (first === undefined) {
    const runs = within(parsed.constructs, command).some(({ kind }) => /substitution|backticks/.test(kind));
    return runs
      ? { cause: "inside-substitution", message: "the program that it runs stands inside a substitution" }
      : { cause: "no-program", message: "it runs no program", isByDesign: true };
  }
  if (bareWords(command)[0] === "rtk") {
    return { cause: "already-prefixed", message: "it is already prefixed with rtk", isByDesign: true };
  }
  // Every frame is requested before any answer is used, so that one call to RTK can answer them all.
  const rewritten = frames.alone(onItsOwn(parsed, command));
  const [confirmed] = guessWhatHides(parsed, command, prefixes).filter(([control]) => frames.alone(control));
  const ofArguments = argumentReason(parsed, command, frames);
  if (rewritten) return null;

  const optOut = [...command.assignments, ...(first === "env" ? command.words : [])].find(({ text }) =>
    text.startsWith("RTK_DISABLED="),
  );
  if (optOut) {
    const message = "RTK_DISABLED in front turns RTK off for this command";
    return { cause: "opted-out", isByDesign: true, message, blame: hiddenBy(optOut) };
  }
  if (confirmed) return confirmed[1];
  if (!shellScript(command)) return ofArguments;
  return {
    cause: "inside-script",
    message: "RTK rewrites nothing in this script, even as a call of its own; check the script by itself to see why",
  };
}

/** All that could keep one simple command from being rewritten, whatever RTK then answers. */
export interface PossibleReasons {
  command: SimpleCommand;
  own: Reason | null;
  obstacles: Reason[];
}

const MOST_EXPLAINED = 40;

export function possibleReasons(
  parsed: ParsedCommand,
  prediction: Prediction,
  frames: Frames,
  rtk: Rtk,
): PossibleReasons[] {
  const obstacles = obstaclesTo(parsed, prediction, frames, rtk.control, MOST_EXPLAINED);
  return parsed.commands.slice(0, MOST_EXPLAINED).map((command, index) => ({
    command,
    own: ownReason(parsed, command, frames, rtk.environment.config?.prefixes ?? []),
    obstacles: (obstacles[index] ?? []).map((obstacle) => obstacleReason(parsed, obstacle)),
  }));
}
