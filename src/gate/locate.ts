import { doubtAboutCall, doubtAboutText } from "../model/doubts.js";
import { layoutOf } from "../model/layout.js";
import { TRAITS } from "../model/traits.js";
import type { Classify } from "../shell/classify.js";
import type { Shape, SimpleCommand } from "../shell/shape.js";
import { shellScript } from "../shell/structure.js";
import { programName } from "../shell/word.js";
import type { Change, Direction } from "./changes.js";

/** Where in its command a change lies. */
export interface Site {
  direction: Direction;
  /** The program whose rewrite differs; empty if the difference is in no command's words. */
  program: string;
  /** The words of its simple command. */
  words: string;
  /** What runs the program, as `timeout` does; empty if nothing. */
  wrapper: string;
  place: "segment" | "producer" | "middle-stage" | "final-stage";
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

const wordsOf = (command: SimpleCommand | undefined): string[] => command?.words.map(({ text }) => text) ?? [];

export function locate(change: Change, classify: Classify): Site {
  const shape = classify(change.command);
  const [before, after] = [change.before, change.after].map((text) => (text === null ? shape : classify(text))) as [
    Shape,
    Shape,
  ];
  const site: Site = {
    direction: change.kind,
    program: "",
    words: "",
    wrapper: "",
    place: "segment",
    consumers: [],
    traits: traitsIn(shape),
  };
  const aligned = before.commands.length === shape.commands.length && after.commands.length === shape.commands.length;
  const index = shape.commands.findIndex(
    (_, i) => wordsOf(before.commands[i]).join() !== wordsOf(after.commands[i]).join(),
  );
  const command = aligned ? shape.commands[index] : undefined;
  if (!command) return site;

  const [typed, old, now] = [command, before.commands[index], after.commands[index]].map(wordsOf) as [
    string[],
    string[],
    string[],
  ];
  const direction = old.join() === typed.join() ? "gained" : now.join() === typed.join() ? "lost" : "changed";
  const rewritten = direction === "lost" ? old : now;
  const at = Math.max(
    0,
    typed.findIndex((word, i) => word !== rewritten[i]),
  );
  const { stages } = command.pipeline;
  const timed = shape.tokens.findLast(({ end, text }) => end <= command.start && text !== "-p")?.text === "time";
  const first = programName(typed[0] ?? "");
  const inScript = shellScript(command) === command.words[at] && at > 0;
  return {
    ...site,
    direction,
    words: typed.join(" "),
    program: inScript ? "script" : programName(typed[at] ?? ""),
    wrapper: inScript
      ? `${programName(typed[at - 2] ?? "")} ${typed[at - 1]}`
      : at > 0
        ? first
        : timed
          ? "time"
          : command.assignments.length > 0
            ? "NAME=value"
            : "",
    place:
      stages.length === 1
        ? "segment"
        : command === stages[0]
          ? "producer"
          : command === stages.at(-1)
            ? "final-stage"
            : "middle-stage",
    consumers: stages
      .slice(1)
      .map((stage) => (stage.kind === "simple" ? programName(stage.words[0]?.text ?? "") : stage.kind)),
  };
}
