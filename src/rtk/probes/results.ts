import type { Location } from "../../base/paths.js";
import { upperFirst } from "../../base/words.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { bareWords } from "../../shell/wrappers.js";
import { spell } from "../equivalents.js";
import type { CallProbe } from "./probes.js";

/** Worst first: a false success or a false fact, a silent loss, and a loss of detail. */
export const HARMS = ["false", "loss", "detail"] as const;
export type Harm = (typeof HARMS)[number];

export const worstFirst = (a: { harm?: Harm }, b: { harm?: Harm }): number =>
  HARMS.indexOf(a.harm ?? "false") - HARMS.indexOf(b.harm ?? "false");

/** A fault that a probe is known to show on some release. */
export interface NamedFault {
  cause: string;
  harm: Harm;
  /** The command cannot work at all, whatever the data, so the finding is an error. */
  fails?: boolean;
  /** A sentence on what is wrong. */
  what: string;
  /** When a user's command shows it: "if there is a merge", or "always". */
  when: string;
  /** A regular expression that a command's words must match for the fault to be possible. */
  only?: string;
  /** It lies late in a long output, so a command that feeds head does not show it. */
  late?: boolean;
}

/** What a report needs to know of an output probe. It cannot be run, so it may be read from shipped results. */
export interface ProbeLabel {
  /** Its fixture and command, as in "history: git log". It is unique, and is the key for a lock. */
  readonly id: string;
  readonly command: string;
  /** Its tool and subcommand, such as "git log". */
  readonly heading: string;
  readonly source: Location;
  readonly fault?: NamedFault;
}

/** What the general oracles found wrong with one output, such as 8 of 50 commits missing. */
export interface Loss {
  sign: "missing" | "unindented" | "misplaced" | "invented" | "exit-code";
  /** The kind of fact, as cases/generated.toml names it. */
  facts: string;
  /** The shipped results leave these out, since they depend on the order in which a folder is read. */
  count?: number;
  of?: number;
}

/** What came of an output probe on one binary. It is plain JSON. */
export interface OutputRun {
  /** `shortened`: the text differs, and every statement holds or its loss is announced. */
  verdict: "same" | "shortened" | "misleading" | "unchecked" | "not-rewritten";
  /** The subcommand of RTK that the rewrite calls last: `read` for `cat f`. */
  handler?: string;
  /** The size of the output as typed, and through RTK. */
  bytes?: [typed: number, rewritten: number];
  /** Of a misleading run: each statement that fails, as in `lacks "first step"`. */
  failed?: string[];
  /** Of a generated probe: how many lines the typed command prints, and what RTK's output loses. */
  lines?: number;
  losses?: Loss[];
  /** Of an unchecked run: the reason, as in "rg is not installed". */
  why?: string;
}

/** Measured just now, or shipped. */
export type OutputRuns = ReadonlyMap<ProbeLabel, OutputRun>;

/** The subcommand of RTK that a command calls: `read` for `timeout 5 rtk read f`. */
export function handlerOf(rewritten?: SimpleCommand): string | undefined {
  const words = rewritten?.words.map(({ text }) => text) ?? [];
  const at = words[0]?.endsWith("/rtk") ? 0 : words.indexOf("rtk");
  return at < 0 ? undefined : words[at + 1];
}

/**
 * Each simple command of a call, with the handler that RTK runs in its place, whether the hook or the agent put `rtk`
 * there. The handler is undefined if the command runs as typed, and null if it changes in some other way.
 */
export function handlersOf(call: ParsedCommand, rewrite: ParsedCommand): [SimpleCommand, string | null | undefined][] {
  return call.commands.map((command, at) => {
    const after = rewrite.commands.length === call.commands.length ? rewrite.commands[at] : undefined;
    if (spell(command.words) !== spell(after?.words ?? [])) return [command, handlerOf(after) ?? null];
    return [command, bareWords(command)[0] === "rtk" ? handlerOf(command) : undefined];
  });
}

/** What came of running the rewrite of a stub probe. */
export interface ProbeRun {
  /** What reached the stubs while they succeeded: each program, with its arguments. */
  calls: string[][];
  /** RTK's exit code for each of `STUB_EXITS`, or just one if it called no stub. Null if it hung or crashed. */
  exits: (number | null)[];
}

/** A stub probe with RTK's rewrite of it, and what came of running that. Both are null if it is not rewritten. */
export interface ProbedCall {
  probe: CallProbe;
  rewrite: string | null;
  run: ProbeRun | null;
}

/** What one of RTK's handlers does with any tool, as seen with a stub in the tool's place. */
export interface HandlerAnswers {
  /** The command that was asked about, such as `helm list`. */
  command: string;
  handler: string;
  signs: HandlerSign[];
  /** How many lines of a long output get through, if the rest is cut off. */
  cap?: number;
}

export type HandlerSign =
  | `${"word" | "path" | "option"}-lost`
  | "input-lost"
  | "held-back"
  | "false-success"
  | "exit-lost"
  | "error-lost"
  | "cut-silently"
  | "cut-for-good"
  | "pipe-crash";

/** What came of our probes on one binary: of those that call stubs, and of those whose output is read. */
export interface ProbeResults {
  calls: ProbedCall[];
  outputs: OutputRuns;
  /** Each tool's options at several sizes. These two serve only the forecast, so `test` and `gate` do not run them. */
  sizes?: OutputRuns;
  handlers?: HandlerAnswers[];
  /** They come with the package, and were not run on this machine. */
  isShipped?: boolean;
}

/** What the stubs exit with, in turn: success, the usual failure, and the usual code for trouble. */
export const STUB_EXITS = [0, 1, 2];

/** `%` stands for a count of facts, as in "8 of 50 commits". */
const SIGNS: Record<Loss["sign"], [harm: Harm, words: string]> = {
  "exit-code": ["false", "the command fails where the tool succeeds, or the reverse"],
  invented: ["false", "% are shown that the tool does not print"],
  missing: ["loss", "% are missing, and no hint brings them back"],
  misplaced: ["loss", "% no longer lead to their files"],
  unindented: ["detail", "% lose their indentation"],
};

export const describeLoss = ({ sign, facts, count, of }: Loss): string =>
  SIGNS[sign][1].replace(
    "%",
    `${count === undefined ? "some" : sign === "invented" ? count : `${count} of ${of}`} ${facts}`,
  );

/** A loss as a fault, with a cause such as `git-log-commits-missing`. */
export const faultOfLoss = (heading: string, loss: Loss): NamedFault => ({
  cause: `${heading} ${loss.sign === "exit-code" ? "exit-code-changed" : `${loss.facts} ${loss.sign}`}`.replaceAll(
    " ",
    "-",
  ),
  harm: SIGNS[loss.sign][0],
  what: `${upperFirst(describeLoss(loss))}.`,
  when: "with some data, as on our generated probes",
});
