import type { Frames } from "../../rtk/frames.js";
import { constructRow, isConstruct } from "../../shell/constructs.js";
import { countBefore, lastBefore, slice } from "../../shell/edit.js";
import { onItsOwn } from "../../shell/on-its-own.js";
import type { ParsedCommand, SimpleCommand, Span } from "../../shell/parsed-command.js";
import { bareWords } from "../../shell/wrappers.js";
import { blocksOver, type Prediction } from "../predict.js";
import type { Reach } from "../profile.js";
import { TRAITS } from "../traits.js";
import type { Reason } from "./reason.js";

// Explains how the structure around a simple command, such as a pipe or a loop, keeps RTK from rewriting it.

/**
 * Descriptions of the causes that are not traits. Most come from a command's place in a pipeline or a compound command.
 */
const PLACES: Record<string, string> = {
  "unsafe-consumer": "a pipe into a program that may need the exact output",
  "unpiped-only": "a pipe after a command that RTK rewrites only when it is not piped",
  "no-producers": "a pipe (this release rewrites nothing before one)",
  "middle-stage": "the middle of a pipeline",
  "final-stage": "the end of a pipeline",
  "odd-final-stage": "an option on a pipeline's final stage",
  "inside-compound": "the start of a function's body or of a case's arm",
  "odd-text": "unusual whitespace or an unusual brace",
};

const KEEPS_PRODUCER = "RTK does not rewrite the command before this pipe";

/**
 * For each cause, the message to show, in which `%` stands for the blamed text. The second item is the label for that
 * text. Without a label, the text is not underlined.
 */
const SENTENCES: Record<string, [message: string, underline?: string]> = {
  "unsafe-consumer": [
    "its output is piped into `%`, which may need the exact output",
    "RTK does not shorten what is piped into this",
  ],
  "unpiped-only": ["RTK rewrites this command only when its output is not piped", KEEPS_PRODUCER],
  "no-producers": ["this release never rewrites a command whose output is piped", KEEPS_PRODUCER],
  "stderr-pipe": ["the pipeline has `|&`, so RTK does not rewrite it", "RTK skips a pipeline with `|&`"],
  "middle-stage": ["RTK leaves the middle of a pipeline alone"],
  "final-stage": ["RTK does not rewrite this at the end of a pipeline"],
  "odd-final-stage": ["RTK rewrites this program at the end of a pipeline, but not with these options"],
  "inside-compound": [
    "RTK does not see the first command of a function's body or of a case's arm",
    "this hides the command right after it",
  ],
};

/** `%` stands for the description of the cause. */
const REACHES: Partial<Record<Reach, string>> = {
  call: "there is %, so RTK rewrites nothing in this command",
  line: "there is %, so RTK rewrites nothing on this line",
  "rest-of-line": "there is %, so RTK rewrites nothing in the rest of this line",
  "rest-of-call": "there is %, so RTK rewrites nothing from there on",
  segment: "% hides the command right after it",
};

/** Why the structure around a simple command keeps RTK from rewriting it. */
interface Obstacle {
  cause: string;
  isOfLaterStage?: boolean;
  /** The construct to point at. */
  blame: Span;
  reach?: Reach;
}

/** Describes a cause for the user. The cause is the name of a trait, a key of `PLACES` or a kind of construct. */
export function describeCause(cause: string): string {
  const known = TRAITS.find(({ name }) => name === cause)?.what ?? PLACES[cause];
  return known ?? (isConstruct(cause) ? constructRow(cause).what : cause);
}

export function obstacleReason({ text }: ParsedCommand, { cause, blame, reach, isOfLaterStage }: Obstacle): Reason {
  const blamed = slice(text, blame);
  const [message, label] = SENTENCES[cause] ?? [];
  const start = blame.start + blamed.length - blamed.trimStart().length;
  const span = blamed.trim() ? { start, end: start + blamed.trim().length } : { start: blame.start, end: blame.end };
  if (message)
    return {
      cause,
      isOfLaterStage,
      message: message.replace("%", () => blamed.slice(0, 60)),
      blame: label ? { ...span, label } : undefined,
    };
  const words = (REACHES[reach ?? "call"] ?? "%").replace("%", () => describeCause(cause));
  return { cause, message: words, blame: { ...span, label: words } };
}

/**
 * The command as it goes into a pipeline's frame, with `_` for each unquoted parenthesis or brace. RTK may leave a
 * whole line alone if it has one of those and a pipe, which would hide what RTK does with the command in that place.
 */
const asStage = (parsed: ParsedCommand, command: SimpleCommand): string =>
  onItsOwn(parsed, command).replace(/\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|[(){}]/g, (part) =>
    part.length > 1 ? part : "_",
  );

function inPipeline(parsed: ParsedCommand, command: SimpleCommand, frames: Frames, control: string): Obstacle | null {
  const { stages } = command.pipeline;
  const place = countBefore(stages, command.start);
  const gap = (index: number): Span => ({ start: stages[index]?.end ?? 0, end: stages[index + 1]?.start ?? 0 });
  const frameOf = (stage: SimpleCommand): ReturnType<Frames["stage"]> =>
    frames.stage(asStage(parsed, stage), stage === stages.at(-1) ? "final" : "middle");
  const stderrPipe = (): Obstacle | null => {
    const both = stages.map((_, index) => gap(index)).find((span) => slice(parsed.text, span).includes("|&"));
    return both ? { cause: "stderr-pipe", blame: both } : null;
  };
  if (place > 0) {
    const [here, plainer] = [frameOf(command).text, frames.stage(`${command.words[0]?.text} x`, "final").text];
    const cause = place < stages.length - 1 ? "middle-stage" : plainer ? "odd-final-stage" : "final-stage";
    return here ? stderrPipe() : { cause, blame: gap(place - 1), isOfLaterStage: true };
  }
  const [any, mine] = [frames.producer(control), frames.producer(asStage(parsed, command))];
  const [unsafe] = stages.slice(1).filter((stage) => stage.kind !== "simple" || !frameOf(stage).passes);
  if (!any) return { cause: "no-producers", blame: gap(0) };
  if (!mine) return { cause: "unpiped-only", blame: gap(0) };
  return unsafe ? { cause: "unsafe-consumer", blame: unsafe } : stderrPipe();
}

/** The obstacles to each simple command, widest reach first, whether or not RTK has a rule for the command. */
export function obstaclesTo(
  parsed: ParsedCommand,
  { blocks }: Prediction,
  frames: Frames,
  control: string,
  most?: number,
) {
  const commands = parsed.commands.slice(0, most);
  const blockers = blocksOver(commands, blocks);
  return commands.map((command, index): Obstacle[] => {
    const [block, { stages, parent }] = [blockers[index], command.pipeline];
    const piped = stages.length > 1 ? inPipeline(parsed, command, frames, control) : null;
    const before = parent && lastBefore(parsed.tokens, command.start);
    const startsBody =
      before && (before.kind === "pattern" || (before.text === "{" && parent.pipeline.parent?.kind === "function"));
    return [
      ...(block
        ? [{ cause: block.trait.name, blame: { start: block.start, end: block.end }, reach: block.reach }]
        : []),
      ...(!block && startsBody ? [{ cause: "inside-compound", blame: before }] : []),
      ...(piped ? [piped] : []),
    ];
  });
}

/**
 * The simple commands that RTK would rewrite on their own but not here, each with its first obstacle. A later stage of
 * a pipeline counts only if RTK would rewrite it as such a stage.
 */
export function missesOf(parsed: ParsedCommand, prediction: Prediction, frames: Frames, control: string): Miss[] {
  if (prediction.lone) return [];
  const all = obstaclesTo(parsed, prediction, frames, control);
  return parsed.commands.flatMap((command, index) => {
    const obstacles = all[index] ?? [];
    if (obstacles.length === 0 || obstacles.some((one) => one.isOfLaterStage)) return [];
    const isMissed = command.words.length > 0 && frames.alone(onItsOwn(parsed, command));
    return isMissed ? { cause: (obstacles[0] as Obstacle).cause, program: bareWords(command)[0] as string, index } : [];
  });
}

export interface Miss {
  cause: string;
  program: string;
  /** Which of the call's simple commands it is. */
  index: number;
}
