import type { NamedFault } from "../../rtk/probes/results.js";
import { argumentsUnder, nameOf, optionsOf, wordsFrom } from "../../rtk/probes/tool-options.js";
import type { ParsedCommand, SimpleCommand, Stage } from "../../shell/parsed-command.js";
import { programName } from "../../shell/word.js";
import { redirected } from "../broken-rewrite/follow-output.js";

/** All about a simple command that can change what RTK prints for it, short of the data. */
export interface CommandShape {
  /** From the tool's name on, joined by spaces. */
  words: string;
  /** Less those that only choose what the tool works on. */
  options: string[];
  readsPipe: boolean;
  outlet: Outlet;
  /** Another command comes after its pipeline. */
  isFollowed: boolean;
}

/** The command's shape, if it calls this tool and subcommand. */
export function shapeUnder(heading: string, command: SimpleCommand, call: ParsedCommand): CommandShape | undefined {
  const given = argumentsUnder(heading, command);
  if (!given) return undefined;
  const { scope } = optionsOf(heading);
  const words = wordsFrom(heading.split(" ")[0] ?? "", command) ?? [];
  // An option after `--` goes to the program that the tool starts, and counts too: `cargo test -- --list`.
  const passedOn = words.filter((word, at) => word.startsWith("-") && words.slice(0, at).includes("--"));
  return {
    words: words.join(" "),
    options: [...given.flatMap((one) => (one.option && !scope.includes(nameOf(one)) ? nameOf(one) : [])), ...passedOn],
    readsPipe: readsPipe(command),
    outlet: outletOf(command),
    isFollowed: call.commands.some(({ start }) => start >= command.pipeline.end),
  };
}

export const isSubsetOf = (options: string[], all: string[]): boolean =>
  options.every((option) => all.includes(option));

/**
 * The probes that speak for these options: those that have no option besides, provided that each of the options was
 * tried on some probe. So `-s` and `-x -v -s` speak for `-v -s`, but not for `-v`, nor for `-s --pdb`.
 */
export function speakingFor<T extends { shape: CommandShape }>(options: string[], probes: T[]): T[] {
  const tried = probes.flatMap(({ shape }) => shape.options);
  return isSubsetOf(options, tried) ? probes.filter(({ shape }) => isSubsetOf(shape.options, options)) : [];
}

/** Whether a fault could show in the user's pipeline and with the user's operands. What RTK drops, no reader gets. */
export function carriesOver(probe: CommandShape, own: CommandShape, { only = "", late }: NamedFault): boolean {
  if (probe.readsPipe !== own.readsPipe || (late && own.outlet === "head") || !new RegExp(only).test(own.words))
    return false;
  // Such a probe is about how two outputs join.
  if (probe.outlet === "agent" && probe.isFollowed) return own.outlet === "agent" && own.isFollowed;
  return probe.outlet === own.outlet || (probe.outlet === "agent" && own.outlet !== "nowhere");
}

/**
 * Where a command's standard output goes. `agent` is the reader of the call's output, with nothing between but cat.
 * `block` is a program that reads a whole loop, `if` or group, of which the command is a part.
 */
export type Outlet = "agent" | "head" | "tail" | "program" | "block" | "file" | "nowhere";

const programOf = (stage: Stage): string => (stage.kind === "simple" ? programName(stage.words[0]?.text ?? "") : "");

export function outletOf(stage: Stage): Outlet {
  const end = redirected(stage, "1");
  if (end === "file" || end === "nowhere") return end;
  const { stages, parent } = stage.pipeline;
  const readers = stages.slice(stages.indexOf(stage) + 1).map(programOf);
  if (readers.some((name) => !["cat", "head", "tail"].includes(name))) return "program";
  if (readers.includes("tail")) return "tail";
  if (readers.includes("head")) return "head";
  const outer = parent ? outletOf(parent) : "agent";
  return outer === "program" ? "block" : outer;
}

export const readsPipe = (command: SimpleCommand): boolean => command.pipeline.stages[0] !== command;
