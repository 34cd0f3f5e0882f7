import { isDeepStrictEqual } from "node:util";
import { groupBy, memoize } from "../../base/lists.js";
import type { CallProbe } from "../../rtk/probes/probes.js";
import { handlerOf, handlersOf, type ProbedCall } from "../../rtk/probes/results.js";
import { argumentsUnder, nameOf, type ToolArgument } from "../../rtk/probes/tool-options.js";
import { type Reply, textOf } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { findBreaks } from "../broken-rewrite/find-breaks.js";
import { type Fault, isError } from "../check.js";
import { blameRun, typedArguments } from "./signs.js";

// A user's command is never run. What can be said of it comes from the probes that have its tool and its options.

/** A probe that was run, by which commands like it are judged. */
interface Evidence {
  probe: CallProbe;
  /** The subcommand of RTK that its rewrite calls. */
  handler?: string;
  options: string[];
  /** What went wrong on the probe. `needs` are the options that a command must have to go wrong in the same way. */
  faults: { fault: Fault; needs: string[] }[];
}

/** How an option is written matters to a parser: `-h` counts apart from that in `-rh`, and `--a=b` from `--a b`. */
function spellingOf(one: ToolArgument): string {
  const isBundled = /^-\w\w/.test(one.written) && one.written.split(/[ =]/)[0] !== one.option;
  return nameOf(one) + (isBundled ? " bundled" : /^[^ ]*=/.test(one.written) ? "=" : "");
}

/**
 * The keys by which the options among `some` arguments are compared. RTK treats a `--` right after the subcommand
 * differently from a later one, so the later one has its own key.
 */
function optionsIn(heading: string, all: ToolArgument[], some = all): string[] {
  const subcommandEnd = all.filter(({ option }) => !option)[heading.split(" ").length - 2];
  return all.flatMap((one, at) => {
    if (!(one.option || one.value === "-") || !some.some((other) => isDeepStrictEqual(one, other))) return [];
    return one.option === "--" && all[at - 1] !== subcommandEnd ? "-- late" : spellingOf(one);
  });
}

const withoutBundling = (options: string[]): string[] => options.map((option) => option.replace(" bundled", ""));

const hasAll = (options: string[], needed: string[]): boolean => needed.every((option) => options.includes(option));

/** A probe whose rewrite is broken is left out: the dry run shows that fault, and knows more of the user's command. */
const evidenceIn = (probed: ProbedCall[], classify: Classify): Evidence[] =>
  probed.flatMap(({ probe, rewrite: text, run }) => {
    const rewrite = classify(text ?? "");
    if (!run || findBreaks(classify(probe.command), rewrite, classify).length > 0) return [];
    const typed = typedArguments(probe, classify);
    const options = optionsIn(probe.heading, typed);
    const faults = blameRun(probe, run, classify).map(({ blamed = [], ...fault }) => {
      const needs = optionsIn(probe.heading, typed, blamed);
      return { fault, needs: needs.length > 0 ? needs : options };
    });
    return { probe, handler: handlerOf(rewrite.commands[0]), options, faults };
  });

/**
 * The faults of the probes that a command is likely to share. Say that the probe `grep -h a f` shows a fault.
 * - If the sound probe `grep -h -r a .` has more of the command's options, the command is cleared.
 * - If a sound probe has just `-h` too, the fault depends on the operands, and is only a warning.
 * - If the fault needs one call among several to fail, it is rare, and is only a warning.
 */
function faultsLike(command: SimpleCommand, evidence: Evidence[]): Fault[] {
  const typed = command.words.map(({ text }) => text).join(" ");
  const found = [...groupBy(evidence, ({ probe }) => probe.heading)].flatMap(([heading, precedents]) => {
    const given = argumentsUnder(heading, command);
    const own = optionsIn(heading, given ?? []);
    const alike = precedents.filter(({ options }) => hasAll(withoutBundling(own), withoutBundling(options)));
    const tried = withoutBundling(precedents.flatMap(({ options }) => options));
    return (given ? precedents : []).flatMap(({ probe, faults }) =>
      faults.flatMap(({ fault, needs }): Fault[] => {
        const isSound = (other: Evidence): boolean =>
          hasAll(other.options, needs) && other.faults.every((one) => one.fault.cause !== fault.cause);
        const sound = typed === probe.command ? [] : alike.filter(isSound);
        if (!hasAll(own, needs) || sound.some(({ options }) => !hasAll(needs, options))) return [];
        // If the plain command has a fault and some option avoids it, an option that we never tried may avoid it too.
        const isEscapable =
          needs.length === 0 && precedents.some((other) => other.options.length > 0 && isSound(other));
        if (isEscapable && !hasAll(tried, withoutBundling(own))) return [];
        // A warning is dropped if a similar probe does not show it, since it then depends on the operands.
        if (sound.length > 0 && !isError(fault)) return [];
        const message = `on our probe \`${probe.command}\`, ${fault.message}; your command is like it, and was not run`;
        const span = { start: command.start, end: command.end };
        if (probe.row.onlyFails) return [{ ...fault, span, severity: "warning", message }];
        return [
          sound.length > 0
            ? { ...fault, span, severity: "warning", message: `${message}; with other arguments there was no fault` }
            : { ...fault, span, message },
        ];
      }),
    );
  });
  return [...groupBy(found, ({ cause }) => cause).values()].flatMap((same) => same.find(isError) ?? same.slice(0, 1));
}

/**
 * Gives the faults that our probes suggest for a call. Each simple command is compared with the probes that have its
 * tool, subcommand and handler.
 */
export function judgeByProbes(
  probed: ProbedCall[],
  classify: Classify,
): (parsed: ParsedCommand, reply: Reply) => Fault[] {
  const byHeading = groupBy(probed, ({ probe }) => probe.heading);
  // Only the probes of a subcommand that the user calls are read, since `check` may be given all that are shipped.
  const evidenceOf = memoize((heading: string) => evidenceIn(byHeading.get(heading) ?? [], classify));
  return (parsed, reply) => {
    return handlersOf(parsed, classify(textOf(reply) ?? parsed.text)).flatMap(([command, handler]) => {
      const headings = handler ? [...byHeading.keys()].filter((heading) => argumentsUnder(heading, command)) : [];
      return faultsLike(
        command,
        headings.flatMap(evidenceOf).filter((one) => one.handler === handler),
      );
    });
  };
}
