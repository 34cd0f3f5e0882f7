import { groupBy } from "../../base/lists.js";
import { type Probe, probeSet } from "../../probes/probes.js";
import { type Reply, textOf } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { unquote } from "../../shell/word.js";
import { bareWords } from "../../shell/wrappers.js";
import { withoutRunners } from "../broken-rewrite/equivalents.js";
import { findBreaks } from "../broken-rewrite/find-breaks.js";
import { type CheckContext, type Fault, isError } from "../check.js";
import { faultsOfRun, typedArguments } from "./signs.js";
import { type Argument, nameOf, optionsOf, readArguments } from "./tool-options.js";

// A user's command is never run. What can be said of it comes from the probes that have its tool and its options.

type Probed = NonNullable<CheckContext["probed"]>;

/** A probe that was run, as a witness for commands like it. */
interface Evidence {
  probe: Probe;
  options: string[];
  faults: Fault[];
}

const optionsIn = (all: Argument[]): string[] => [
  ...new Set(all.filter(({ option, value }) => option || value === "-").map(nameOf)),
];

/** The command's arguments, if it calls this tool and subcommand. */
function argumentsUnder(heading: string, command: SimpleCommand): Argument[] | undefined {
  const [tool, ...subcommand] = heading.split(" ");
  const typed = bareWords(command);
  const words = [typed, withoutRunners(typed.join(" ")).split(" ")].find(([name]) => name === tool);
  const all = words && readArguments(words.slice(1).map(unquote), optionsOf(heading));
  const operands = all?.filter(({ option }) => !option);
  return subcommand.every((word, index) => operands?.[index]?.value === word) ? all : undefined;
}

/** The probes of the tools and subcommands that these commands call. */
export function probesLike(commands: ParsedCommand[]): Probe[] {
  const simple = commands.flatMap((parsed) => parsed.commands);
  return [...groupBy(probeSet().probes, ({ heading }) => heading)].flatMap(([heading, probes]) =>
    simple.some((command) => argumentsUnder(heading, command)) ? probes : [],
  );
}

/** A probe whose rewrite is broken is left out: the dry run shows that fault, and knows more of the user's command. */
const evidenceIn = (probed: Probed, classify: Classify): Evidence[] =>
  probed.flatMap(({ input: { probe, command }, actual, run }) =>
    probe && run && findBreaks(classify(command), classify(textOf(actual) ?? ""), classify).length === 0
      ? { probe, options: optionsIn(typedArguments(probe, classify)), faults: faultsOfRun(probe, run, classify) }
      : [],
  );

/**
 * A sound probe that has more of the command's options clears it. One with just the same options shows that the fault
 * depends on the operands, which makes it a warning, unless the command is the faulty probe itself.
 */
function faultsLike(command: SimpleCommand, evidence: Evidence[]): Fault[] {
  const alike = evidence.filter(({ probe, options }) => {
    const own = argumentsUnder(probe.heading, command);
    return own && options.every((option) => optionsIn(own).includes(option));
  });
  const typed = command.words.map(({ text }) => text).join(" ");
  const found = alike.flatMap(({ probe, options, faults }) =>
    faults.flatMap((fault): Fault[] => {
      const isProbe = typed === probe.command;
      const sound = alike.filter(
        (other) =>
          !isProbe &&
          options.every((option) => other.options.includes(option)) &&
          !other.faults.some(({ cause }) => cause === fault.cause),
      );
      if (sound.some((other) => other.options.length > options.length)) return [];
      const seen = `seen on our probe \`${probe.command}\`; your command was not run`;
      return [
        {
          ...fault,
          severity: sound.length > 0 ? "warning" : fault.severity,
          message: `${sound.length > 0 ? "with some operands, " : ""}${fault.message} (${seen})`,
          span: { start: command.start, end: command.end },
        },
      ];
    }),
  );
  return [...groupBy(found, ({ cause }) => cause).values()].flatMap((same) => same.find(isError) ?? same.slice(0, 1));
}

/** Gives the faults that the probes suggest for those simple commands of a call that RTK rewrites. */
export function judgeByProbes(probed: Probed, classify: Classify): (parsed: ParsedCommand, reply: Reply) => Fault[] {
  const evidence = evidenceIn(probed, classify);
  return (parsed, reply) => {
    const after = classify(textOf(reply) ?? "").commands;
    const isRewritten = (index: number): boolean => after[index]?.words.some(({ text }) => text === "rtk") ?? false;
    return parsed.commands.flatMap((command, index) => (isRewritten(index) ? faultsLike(command, evidence) : []));
  };
}
