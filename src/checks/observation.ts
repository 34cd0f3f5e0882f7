import type { Permission } from "../agents/rules/host.js";
import type { Location } from "../base/paths.js";
import type { Case, Input } from "../corpus/input.js";
import type { Prediction } from "../model/predict.js";
import type { Miss } from "../model/reasons/obstacles.js";
import type { PossibleReasons } from "../model/reasons/own.js";
import type { Silence } from "../model/silence.js";
import type { ProbeRun } from "../probes/run.js";
import type { Answer, Answers, Expectation, Reply } from "../rtk/reply.js";
import type { Rulings } from "../rtk/rulings.js";
import type { ConstructKind } from "../shell/constructs.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import type { OutputForecast } from "./output-changed/output-forecast.js";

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
  /** What a reader of the handbook line expects. */
  handbook?: Expectation;
  /** For a transcript's command: why segments that RTK rewrites on their own are left alone here. */
  missed?: Miss[];
  reasons?: PossibleReasons[];
  /** With the prediction: the rule that keeps RTK from the whole call, if one does. */
  silence?: Silence;
  /** What the host does with the call, without RTK and with it; null if there are no rules. */
  rulings?: Rulings | null;
  /** What came of running a probe's rewrite; null if this is no probe, or is not rewritten. */
  run?: ProbeRun | null;
  /** What RTK would print, as far as our probes tell. */
  output?: OutputForecast;
}

export type Need = Exclude<keyof Observation, "input" | "parsed" | "actual">;

/** An observation that has what was asked for. */
export type Observed<N extends Need> = Observation & Required<Pick<Observation, N>>;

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
  output?: Pick<OutputForecast, "verdict" | "saved"> & {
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
