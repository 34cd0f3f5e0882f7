import {
  type Difference,
  type Direction,
  firstDifference,
  linesUp,
  type Place,
  placeOf,
} from "../compare/difference.js";
import { doubtAboutCall, doubtAboutText } from "../model/doubts.js";
import { layoutOf } from "../model/layout.js";
import { TRAITS } from "../model/traits.js";
import type { Classify } from "../shell/classify.js";
import type { Shape } from "../shell/shape.js";
import { shellScript } from "../shell/structure.js";
import { programName } from "../shell/word.js";
import type { Change } from "./changes.js";

/** Where in its command a change lies. */
export interface Site {
  direction: Direction;
  /** The program whose rewrite differs; empty if the difference is in no command's words. */
  program: string;
  /** The words of its simple command. */
  words: string;
  /** What runs the program, as `timeout` does; empty if nothing. */
  wrapper: string;
  place: Place;
  consumers: string[];
  traits: string[];
}

/** Each trait by its name, and what the model has doubts about in its words. */
export function traitsIn(shape: Shape): string[] {
  if (shape.error) return ["invalid-bash"];
  const layout = layoutOf(shape);
  const doubt = doubtAboutCall(layout) ?? doubtAboutText(layout);
  return [...TRAITS.filter(({ find }) => find(layout).length > 0).map(({ name }) => name), ...(doubt ? [doubt] : [])];
}

/** What runs the word at `at`. `time` is a keyword, so it is in no command's words. */
function wrapperOf({ tokens }: Shape, { command, typed }: Difference, at: number): string {
  if (at > 0) return programName(typed[0] ?? "");
  if (tokens.findLast(({ end, text }) => end <= command.start && text !== "-p")?.text === "time") return "time";
  return command.assignments.length > 0 ? "NAME=value" : "";
}

export function locate(change: Change, classify: Classify): Site {
  const shape = classify(change.command);
  const [old, now] = [change.before, change.after].map((text) => (text === null ? shape : classify(text))) as [
    Shape,
    Shape,
  ];
  const traits = traitsIn(shape);
  const difference = linesUp(shape, old, now) && firstDifference(shape, old, now);
  if (!difference)
    return { direction: change.kind, program: "", words: "", wrapper: "", place: "segment", consumers: [], traits };

  const { command, direction, typed, before, after } = difference;
  const rewritten = direction === "lost" ? before : after;
  const at = Math.max(
    0,
    typed.findIndex((word, i) => word !== rewritten[i]),
  );
  const inScript = shellScript(command) === command.words[at] && at > 0;
  return {
    direction,
    words: typed.join(" "),
    program: inScript ? "script" : programName(typed[at] ?? ""),
    wrapper: inScript ? `${programName(typed[at - 2] ?? "")} ${typed[at - 1]}` : wrapperOf(shape, difference, at),
    place: placeOf(command),
    consumers: command.pipeline.stages
      .slice(1)
      .map((stage) => (stage.kind === "simple" ? programName(stage.words[0]?.text ?? "") : stage.kind)),
    traits,
  };
}
