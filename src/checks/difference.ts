import type { ParsedCommand, SimpleCommand } from "../shell/parsed-command.js";

export type Direction = "gained" | "lost" | "changed";
export type PipelinePlace = "segment" | "producer" | "middle-stage" | "final-stage";

/** A simple command that two rewrites word differently, with its words as typed and in each. */
export interface Difference {
  command: SimpleCommand;
  direction: Direction;
  typed: string[];
  before: string[];
  after: string[];
}

export function pipelinePlaceOf(command: SimpleCommand): PipelinePlace {
  const { stages } = command.pipeline;
  if (stages.length === 1) return "segment";
  return command === stages[0] ? "producer" : command === stages.at(-1) ? "final-stage" : "middle-stage";
}

/** A rewrite can be so broken that its simple commands no longer pair off with those typed. */
export const linesUp = (parsed: ParsedCommand, ...rewrites: ParsedCommand[]): boolean =>
  rewrites.every(({ commands }) => commands.length === parsed.commands.length);

/** The first simple command of `parsed` whose words differ between two rewrites of it. */
export function firstDifference(parsed: ParsedCommand, old: ParsedCommand, now: ParsedCommand): Difference | undefined {
  const same = (a: string[], b: string[]): boolean => a.join(" ") === b.join(" ");
  for (const [index, command] of parsed.commands.entries()) {
    const [typed = [], before = [], after = []] = [parsed, old, now].map(({ commands }) =>
      commands[index]?.words.map(({ text }) => text),
    );
    if (same(before, after)) continue;
    const direction = same(before, typed) ? "gained" : same(after, typed) ? "lost" : "changed";
    return { command, direction, typed, before, after };
  }
  return undefined;
}

export const PLACE_NAMES: Record<PipelinePlace, string> = {
  segment: "a segment",
  producer: "a pipeline's producer",
  "middle-stage": "a pipeline's middle stage",
  "final-stage": "a pipeline's final stage",
};
