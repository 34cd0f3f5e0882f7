import type { Location } from "../../base/paths.js";
import type { SimpleCommand } from "../../shell/parsed-command.js";
import type { CallProbe } from "./probes.js";

/** A fault that a probe is known to show on some release. */
export interface NamedFault {
  cause: string;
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
  /** Of an unchecked run: the reason, as in "rg is not installed". */
  why?: string;
}

/** Measured just now, or shipped. */
export type OutputRuns = ReadonlyMap<ProbeLabel, OutputRun>;

/** The subcommand of RTK that a rewritten command calls: `read` for `timeout 5 rtk read f`. */
export function handlerOf(rewritten?: SimpleCommand): string | undefined {
  const words = rewritten?.words.map(({ text }) => text) ?? [];
  return words.includes("rtk") ? words[words.indexOf("rtk") + 1] : undefined;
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

/** What came of our probes on one binary: of those that call stubs, and of those whose output is read. */
export interface ProbeResults {
  calls: ProbedCall[];
  outputs: OutputRuns;
  /** They come with the package, and were not run on this machine. */
  isShipped?: boolean;
}

/** What the stubs exit with, in turn: success, the usual failure, and the usual code for trouble. */
export const STUB_EXITS = [0, 1, 2];
