// Follows a command's standard output through its redirects and its pipeline.

import type { SimpleCommand, Stage } from "./parsed-command.js";
import { programName, unquote } from "./word.js";

const TERMINALS = new Map([
  ["/dev/stdout", "1"],
  ["/dev/stderr", "2"],
  ["/dev/tty", "2"],
]);

/** Where output written to `descriptor` goes after the stage's redirects: to a descriptor, to a file, or nowhere. */
export function redirected({ redirects }: Stage, descriptor: string): string | "file" | "nowhere" {
  let at = descriptor;
  for (const { kind, operator, target } of redirects.toReversed()) {
    if (!operator.text.includes(">")) continue;
    const both = operator.text[0] === "&" || (operator.text === ">&" && kind !== "redirect-descriptor");
    if (both ? at !== "1" && at !== "2" : at !== (/^[^<>]+/.exec(operator.text)?.[0] ?? "1")) continue;
    if (kind === "redirect-null" || target.text === "-") return "nowhere";
    const next = kind === "redirect-descriptor" ? unquote(target.text).replace("-", "") : TERMINALS.get(target.text);
    if (!next) return "file";
    at = next;
  }
  return at;
}

/**
 * Where a command's standard output goes. `agent` is the reader of the call's output, with nothing between but cat.
 * `block` is a program that reads a whole loop, `if` or group, of which the command is a part.
 */
export type Outlet = "agent" | "head" | "tail" | "program" | "block" | "file" | "nowhere";

const programOf = (stage: Stage): string => (stage.kind === "simple" ? programName(stage.words[0]?.text ?? "") : "");

export function outletOf(stage: Stage): Outlet {
  const { stages, parent } = stage.pipeline;
  const way = stages.slice(stages.indexOf(stage));
  for (const one of way) {
    if (one !== stage && !["cat", "head", "tail"].includes(programOf(one))) return "program";
    const end = redirected(one, "1");
    if (end === "file" || end === "nowhere") return end;
  }
  const outer = parent ? outletOf(parent) : "agent";
  if (outer === "file" || outer === "nowhere") return outer;
  const cutter = (["tail", "head"] as const).find((name) => way.slice(1).map(programOf).includes(name));
  return cutter ?? (outer === "program" ? "block" : outer);
}

export const readsPipe = (command: SimpleCommand): boolean => command.pipeline.stages[0] !== command;
