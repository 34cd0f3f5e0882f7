import type { CallProbe } from "../../rtk/probes/probes.js";
import { type ProbeRun, STUB_EXITS } from "../../rtk/probes/results.js";
import {
  nameOf,
  optionsOf,
  readArguments,
  startsWithSubcommand,
  type ToolArgument,
  type ToolOptions,
} from "../../rtk/probes/tool-options.js";
import type { Classify } from "../../shell/classify.js";
import { quote } from "../../shell/edit.js";
import { programName, unquote } from "../../shell/word.js";
import type { Fault } from "../check.js";

/** What can be seen of any tool's call, with no knowledge of RTK. */
export const SIGNS = {
  "not-called": "error",
  "other-program": "error",
  "word-lost": "error",
  "option-lost": "error",
  "option-moved": "error",
  "subcommand-moved": "error",
  "failure-hidden": "error",
  "false-failure": "error",
  crashed: "error",
  "other-failure": "warning",
  "selection-changed": "warning",
} as const;

/** The tool whose call is changed. */
export type CallDetails = { tool: string };

type Sign = [name: keyof typeof SIGNS, message: string, blamed?: ToolArgument[]];

/** `blamed`: the typed arguments that it is about, if the run shows which. */
type RunFault = Fault<CallDetails> & { blamed?: ToolArgument[] };

export const causeOf = ({ heading }: CallProbe, sign: string): string => `${heading.replaceAll(" ", "-")}-${sign}`;

export const describeCall = (call: string[]): string => call.map(quote).join(" ");

const listOf = (some: ToolArgument[]): string => [...new Set(some.map(({ written }) => written))].join(" ");

/** The words after the tool's name, wherever a runner has put it. */
function wordsAfter(tool: string, words: string[]): string[] | undefined {
  const at = words.findIndex((word) => programName(word) === tool);
  return at < 0 ? undefined : words.slice(at + 1);
}

/** The words that a probe gives its tool. The tool may be typed under another name, as pip is by `pip3`. */
export function typedArguments({ command, heading }: CallProbe, classify: Classify): ToolArgument[] {
  const words = classify(command).commands[0]?.words.map(({ text }) => unquote(text)) ?? [];
  return readArguments(wordsAfter(heading.split(" ")[0] ?? "", words) ?? words.slice(1), optionsOf(heading));
}

/** The typed arguments that the call lacks, and the call's that were not typed. Operands must keep their order. */
function differences(
  typed: ToolArgument[],
  got: ToolArgument[],
  { operand }: ToolOptions,
): [ToolArgument[], ToolArgument[]] {
  const matched = new Set<number>();
  let lastOperand = -1;
  const lost = typed.filter(({ option, value }) => {
    const at = got.findIndex(
      (one, index) =>
        !matched.has(index) &&
        one.value === value &&
        (option ? one.option === option : index > lastOperand && (!one.option || operand.includes(one.option))),
    );
    matched.add(at);
    if (!option && at >= 0) lastOperand = at;
    return at < 0;
  });
  return [lost, got.filter((_, index) => !matched.has(index))];
}

function signsInCall(tool: string, typed: ToolArgument[], got: ToolArgument[], options: ToolOptions): Sign[] {
  const [missing, added] = differences(typed, got, options);
  const stray = missing.filter(
    ({ option, value }) => option && added.some((one) => !one.option && one.value === value),
  );
  const lost = missing.filter((one) => !stray.includes(one) && !options.format.includes(one.option ?? ""));
  const [first, firstGot] = [typed, got].map((list) => list.find(({ option }) => option));
  const moved = first && options.leading.includes(nameOf(first)) && firstGot?.option !== first.option ? [first] : [];
  const selecting = added.filter(
    (one) => options.selecting.includes(nameOf(one)) && !typed.some((own) => nameOf(own) === nameOf(one)),
  );
  const signs: [ToolArgument[], Sign[0], string][] = [
    [lost, "word-lost", `${tool} does not get \`${listOf(lost)}\` as it was typed`],
    [stray, "option-lost", `${tool} gets the value of \`${listOf(stray)}\` without its option, as an operand`],
    [
      moved,
      "option-moved",
      `${tool} needs \`${listOf(moved)}\` first, and RTK puts \`${firstGot?.written}\` ahead of it`,
    ],
    [selecting, "selection-changed", `RTK adds \`${listOf(selecting)}\`, which changes what ${tool} selects`],
  ];
  return signs.flatMap(([found, name, message]): Sign[] =>
    found.length > 0 ? [[name, message, found.filter((one) => typed.includes(one))]] : [],
  );
}

/** In `vitest run related a.ts`, every typed word arrives, but `related` has become a filter on file names. */
function signsInSubcommand(heading: string, typed: ToolArgument[], got: ToolArgument[]): Sign[] {
  const [tool, subcommand] = heading.split(" ");
  const [first, ...later] = got.filter(({ option }) => !option).map(({ value }) => value);
  const isMoved = startsWithSubcommand(heading, typed) && first !== subcommand && later.includes(subcommand);
  return isMoved
    ? [["subcommand-moved", `${tool} needs \`${subcommand}\` first, and RTK puts \`${first}\` ahead of it`]]
    : [];
}

function signsInCalls(probe: CallProbe, tool: string, { calls }: ProbeRun, classify: Classify): Sign[] {
  if (calls.length === 0) return probe.row.exit === undefined ? [["not-called", `RTK does not call ${tool}`]] : [];
  const [options, typed] = [optionsOf(probe.heading), typedArguments(probe, classify)];
  const own = calls.flatMap((call) => {
    const words = wordsAfter(tool, call);
    return words ? [readArguments(words, options)] : [];
  });
  // Extra calls are RTK's job, so the one that is nearest to what was typed is judged.
  const lacking = (got: ToolArgument[]): number => differences(typed, got, options)[0].length;
  const [nearest] = own.sort((a, b) => lacking(a) - lacking(b));
  if (!nearest) return [["other-program", `RTK calls \`${describeCall(calls.at(-1) ?? [])}\`, and not ${tool}`]];
  return [...signsInCall(tool, typed, nearest, options), ...signsInSubcommand(probe.heading, typed, nearest)];
}

function signsInExits({ row }: CallProbe, tool: string, { calls, exits }: ProbeRun): Sign[] {
  const due = calls.length > 0 ? STUB_EXITS : [row.exit];
  return exits.flatMap((exit, index): Sign[] => {
    const code = due[index];
    if (exit === null) return [["crashed", "RTK hangs or crashes"]];
    if (code === undefined || code === exit) return [];
    const name = exit === 0 ? "failure-hidden" : code === 0 ? "false-failure" : "other-failure";
    return [[name, `RTK exits ${exit} where ${row.onlyFails ? "just one of its calls of " : ""}${tool} exits ${code}`]];
  });
}

/** What is wrong with the run of a probe's rewrite, each sign once. */
export function blameRun(probe: CallProbe, run: ProbeRun | null | undefined, classify: Classify): RunFault[] {
  const tool = probe.heading.split(" ")[0] ?? "";
  const signs = run ? [...signsInCalls(probe, tool, run, classify), ...signsInExits(probe, tool, run)] : [];
  return signs
    .filter(([name], index) => signs.findIndex(([other]) => other === name) === index)
    .map(([name, message, blamed]) => ({
      cause: causeOf(probe, name),
      severity: SIGNS[name],
      message,
      blamed,
      details: { tool },
    }));
}

export const faultsOfRun = (...args: Parameters<typeof blameRun>): Fault[] =>
  blameRun(...args).map(({ blamed: _blamed, ...fault }) => fault);
