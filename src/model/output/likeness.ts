import type { NamedFault } from "../../rtk/probes/results.js";
import { argumentsUnder, nameOf, optionsOf, wordsFrom } from "../../rtk/probes/tool-options.js";
import { type Outlet, outletOf, readsPipe } from "../../shell/outlet.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";

/** All about a simple command that can change what RTK prints for it, short of the data. */
export interface CommandShape {
  /** Its words from the tool's name on, joined by spaces. */
  words: string;
  /** Its options, less those that only choose what the tool works on. */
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
  const passedOn = words.includes("--") ? words.slice(words.indexOf("--") + 1).filter((word) => word[0] === "-") : [];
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
 * Whether a fault could show in the user's pipeline and with the user's operands. A fault of a probe with no pipe also
 * shows behind any pipe, since the next program cannot bring back what RTK drops.
 */
export function carriesOver(probe: CommandShape, own: CommandShape, { only = "", late }: Partial<NamedFault>): boolean {
  if (probe.readsPipe !== own.readsPipe || (late && own.outlet === "head") || !new RegExp(only).test(own.words))
    return false;
  // Such a probe is about how two outputs join.
  if (probe.outlet === "agent" && probe.isFollowed) return own.outlet === "agent" && own.isFollowed;
  return probe.outlet === own.outlet || (probe.outlet === "agent" && own.outlet !== "nowhere");
}
