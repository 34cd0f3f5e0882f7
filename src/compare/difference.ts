import type { Shape, SimpleCommand } from "../shell/shape.js";

export type Direction = "gained" | "lost" | "changed";
export type Place = "segment" | "producer" | "middle-stage" | "final-stage";

/** A simple command that two rewrites word differently, with its words as typed and in each. */
export interface Difference {
  command: SimpleCommand;
  direction: Direction;
  typed: string[];
  before: string[];
  after: string[];
}

export function placeOf(command: SimpleCommand): Place {
  const { stages } = command.pipeline;
  if (stages.length === 1) return "segment";
  return command === stages[0] ? "producer" : command === stages.at(-1) ? "final-stage" : "middle-stage";
}

/** A rewrite can be so broken that its simple commands no longer pair off with those typed. */
export const linesUp = (shape: Shape, ...rewrites: Shape[]): boolean =>
  rewrites.every(({ commands }) => commands.length === shape.commands.length);

/** The first simple command of `shape` whose words differ between two rewrites of it. */
export function firstDifference(shape: Shape, old: Shape, now: Shape): Difference | undefined {
  const same = (a: string[], b: string[]): boolean => a.join(" ") === b.join(" ");
  for (const [index, command] of shape.commands.entries()) {
    const [typed = [], before = [], after = []] = [shape, old, now].map(({ commands }) =>
      commands[index]?.words.map(({ text }) => text),
    );
    if (same(before, after)) continue;
    const direction = same(before, typed) ? "gained" : same(after, typed) ? "lost" : "changed";
    return { command, direction, typed, before, after };
  }
  return undefined;
}
