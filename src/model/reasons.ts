import type { Frames } from "../rtk/frames.js";
import { applyEdits, countBefore, lastBefore, slice, within } from "../shell/edit.js";
import type { Shape, SimpleCommand, Span } from "../shell/shape.js";
import type { Blocker } from "./blockers.js";
import { blocksOver, type Prediction } from "./predict.js";
import type { Reach } from "./profile.js";
import { TRAITS } from "./traits.js";

/** Why the structure around a simple command keeps RTK from rewriting it. */
export interface Obstacle {
  cause: string;
  /** The construct to point at. */
  blame: Span;
  reach?: Reach;
}

const OTHER_CAUSES: Record<string, string> = {
  "unsafe-consumer": "a pipe into an unsafe consumer",
  "unpiped-only": "a producer that is rewritten only outside a pipe",
  "no-producers": "a pipe, ahead of which this release rewrites nothing",
  "stderr-pipe": "a `|&` pipe",
  "middle-stage": "the middle of a pipeline",
  "final-stage": "the end of a pipeline",
  "odd-final-stage": "an option on a pipeline's final stage",
  case: "a `case`",
  function: "a function",
  timed: "`time`",
  "shell-wrapper": "a script in `bash -c`",
  "odd-text": "an unusual blank or brace",
  "inside-compound": "the start of a function's body or of a case's arm",
};

export const describeReason = (cause: string): string =>
  TRAITS.find(({ name }) => name === cause)?.what ?? OTHER_CAUSES[cause] ?? cause;

/** The command by itself: no redirects, and a plain word for each substitution. */
export function onItsOwn({ text, constructs }: Shape, command: SimpleCommand): string {
  const words = [...command.assignments, ...command.words].map((word) => {
    if (!/[`(]/.test(word.text)) return slice(text, word);
    const inside = within(constructs, word).filter(({ kind }) => /substitution|backticks|arithmetic-exp/.test(kind));
    return applyEdits(
      slice(text, word),
      inside.map(({ start, end }) => ({ start: start - word.start, end: end - word.start, text: "x" })),
    );
  });
  return words.join(" ");
}

/** A bracket would block the frame's own pipe, and hide what the pipeline makes of the command. */
const asStage = (shape: Shape, command: SimpleCommand): string =>
  onItsOwn(shape, command).replace(/\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|[(){}]/g, (part) =>
    part.length > 1 ? part : "_",
  );

function inPipeline(shape: Shape, command: SimpleCommand, frames: Frames, control: string): Obstacle | null {
  const { stages } = command.pipeline;
  const place = countBefore(stages, command.start);
  const gap = (index: number): Span => ({ start: stages[index]?.end ?? 0, end: stages[index + 1]?.start ?? 0 });
  const frameOf = (stage: SimpleCommand): ReturnType<Frames["stage"]> =>
    frames.stage(asStage(shape, stage), stage === stages.at(-1) ? "final" : "middle");
  const stderrPipe = (): Obstacle | null => {
    const both = stages.map((_, index) => gap(index)).find((span) => slice(shape.text, span).includes("|&"));
    return both ? { cause: "stderr-pipe", blame: both } : null;
  };
  if (place > 0) {
    const [here, plainer] = [frameOf(command).text, frames.stage(`${command.words[0]?.text} x`, "final").text];
    const cause = place < stages.length - 1 ? "middle-stage" : plainer ? "odd-final-stage" : "final-stage";
    return here ? stderrPipe() : { cause, blame: gap(place - 1) };
  }
  const [any, mine] = [frames.producer(control), frames.producer(asStage(shape, command))];
  const [unsafe] = stages.slice(1).filter((stage) => stage.kind !== "simple" || !frameOf(stage).passes);
  if (!any) return { cause: "no-producers", blame: gap(0) };
  if (!mine) return { cause: "unpiped-only", blame: gap(0) };
  return unsafe ? { cause: "unsafe-consumer", blame: unsafe } : stderrPipe();
}

/** What stands in the way of each of the commands, the widest first. It says nothing of whether RTK has a rule for it. */
export const obstaclesTo = (
  shape: Shape,
  commands: SimpleCommand[],
  { blocks }: Prediction,
  frames: Frames,
  control: string,
): Obstacle[][] => {
  const blockers = blocksOver(commands, blocks);
  return commands.map((command, index) => obstaclesOf(shape, command, blockers[index], frames, control));
};

function obstaclesOf(
  shape: Shape,
  command: SimpleCommand,
  block: Blocker | undefined,
  frames: Frames,
  control: string,
): Obstacle[] {
  const piped = command.pipeline.stages.length > 1 ? inPipeline(shape, command, frames, control) : null;
  const before = command.pipeline.parent && lastBefore(shape.tokens, command.start);
  const startsBody =
    before &&
    (before.kind === "pattern" ||
      (before.text === "{" && command.pipeline.parent?.pipeline.parent?.kind === "function"));
  return [
    ...(block ? [{ cause: block.trait.name, blame: { start: block.start, end: block.end }, reach: block.reach }] : []),
    ...(!block && startsBody ? [{ cause: "inside-compound", blame: before }] : []),
    ...(piped ? [piped] : []),
  ];
}

/** The causes that cost this command a rewrite, each once. A later stage counts only if RTK would rewrite it there. */
export function missedCauses(shape: Shape, prediction: Prediction, frames: Frames, control: string): string[] {
  if (prediction.lone) return [];
  const all = obstaclesTo(shape, shape.commands, prediction, frames, control);
  const causes = shape.commands.flatMap((command, index) => {
    const obstacles = all[index] ?? [];
    if (obstacles.length === 0 || obstacles.some(({ cause }) => cause.endsWith("-stage"))) return [];
    return command.words.length > 0 && frames.alone(onItsOwn(shape, command)) ? (obstacles[0]?.cause ?? []) : [];
  });
  return [...new Set(causes)];
}
