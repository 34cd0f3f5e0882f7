import type { Location } from "../base/paths.js";
import type { HandbookRule } from "../handbook/rule.js";
import type { Permission } from "../hosts/rules/host.js";
import type { OutputForecast } from "../model/output/forecast.js";
import type { Prediction } from "../model/predict.js";
import type { Miss } from "../model/reasons/obstacles.js";
import type { PossibleReasons } from "../model/reasons/own.js";
import type { Silence } from "../model/silence.js";
import type { RtkFacts } from "../rtk/describe.js";
import type { ProbeResults, ProbeRun } from "../rtk/probes/results.js";
import type { Answer, Answers, Expectation, Reply } from "../rtk/reply.js";
import type { Rulings } from "../rtk/rulings.js";
import type { ConstructKind } from "../shell/constructs.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import type { Case, Input } from "../subjects/commands/input.js";
import type { Script } from "../subjects/project/sources/package-scripts.js";

/** All that is known of one command. What is optional is gathered only if it is needed. */
export interface Observation {
  input: Input;
  /** Every case that states something about the command. */
  cases: Case[];
  parsed: ParsedCommand;
  /** The hook's answer. */
  actual: Answer;
  /** The answer of `hook check`; null where it was not asked. */
  check?: Answer | null;
  /** The hook's answer to its own rewrite. */
  again?: Reply;
  /** What another release or the lock answers; null if there is none, or the lock lacks the command. */
  baseline?: Answers | null;
  prediction?: Prediction;
  /** What a reader of the RTK paragraph expects. */
  handbook?: Expectation;
  /** For a transcript's command: why segments that RTK rewrites on their own are left alone here. */
  missed?: Miss[];
  /** For each simple command: why RTK might leave it alone. */
  reasons?: PossibleReasons[];
  /** Comes with the prediction: the deny or pipeline rule because of which RTK rewrites no part of the call. */
  silence?: Silence;
  /** What the host does with the call, without RTK and with it; null if there are no rules. */
  rulings?: Rulings | null;

  /** What RTK would print, as far as our probes tell. */
  output?: OutputForecast;
}

/** What a check can ask for: a part of each observation, or of the snapshot. */
export type Need = Exclude<keyof Observation, "input" | "parsed" | "actual"> | "scripts" | "calls";

/** An observation that has what was asked for. */
export type Observed<N extends Need> = Observation & Required<Pick<Observation, N & keyof Observation>>;

/** All that was observed of some commands. It is a value: nothing in it can ask RTK, or read a file. */
export interface Snapshot {
  rtk: RtkFacts;
  /** The release that gives the baseline, if one does. */
  against?: RtkFacts;
  /** What the RTK paragraph says. */
  rule: HandbookRule;
  observations: Observation[];
  /** By each check that asked for them, and then by command: observations that serve as its controls, and are not reported. */
  controls: Map<string, Map<string, Observation>>;
  /** The project's package scripts. Missing unless the user's real set-up is in use, as with `--here`. */
  scripts?: Script[];
  /** Our own probes of the tools that these commands call. Missing if this run uses none. */
  probes?: ProbeResults;
}

/** What `--json` and the library tell of one distinct command, apart from its findings. */
export interface CommandAnswers {
  command: string;
  source: Location | null;
  constructs: ConstructKind[];
  predicted: Expectation;
  handbook: Expectation;
  actual: Answer;
  check: Answer | null;
  /** It is one simple command. Its prediction is RTK's own answer, so it counts in no accuracy figure. */
  lone: boolean;
  /** For a transcript's command: why segments that RTK rewrites on their own are left alone here, each cause once. */
  missed: string[];
  /** With rules: what the host does with the call, without RTK and with it, and the rule or guard behind each. */
  permission?: { typed: Permission; rewritten: Permission; why: { typed: string; rewritten: string } };
  /** Of a probe whose rewrite was run. */
  run?: ProbeRun;
  /** What becomes of its output, and the share of bytes that RTK saves on commands like it. */
  output?: Omit<OutputForecast, "faults"> & {
    /** The whole command, respelled so that RTK leaves it alone. Null if RTK already does, or if no safe spelling was found. */
    exact?: string | null;
  };
}

/** What is kept of an observation once it has been checked. A large run could not hold them all whole. */
export interface CommandRecord extends CommandAnswers {
  input: Input;
  baseline: Answers | null;
  misses?: Observation["missed"];
  /** Kept only with the need `reasons`. */
  observation?: Observation;
}
