import type { Case, Input } from "../corpus/input.js";
import type { Script } from "../corpus/package-scripts.js";
import type { HandbookRule } from "../handbook/rule.js";
import type { Prediction } from "../model/predict.js";
import type { Miss } from "../model/reasons/obstacles.js";
import type { PossibleReasons } from "../model/reasons/own.js";
import type { Silence } from "../model/silence.js";
import type { ProbeRun } from "../probes/run.js";
import type { Rtk } from "../rtk/open.js";
import type { Answer, Answers, Expectation, Reply } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import type { ParsedCommand, Span } from "../shell/parsed-command.js";
import type { Rulings } from "./permission-changed/rulings.js";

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
}

export type Need = Exclude<keyof Observation, "input" | "parsed" | "actual">;

/** An observation that has what was asked for. */
export type Observed<N extends Need> = Observation & Required<Pick<Observation, N>>;

export interface CheckContext {
  rtk: Rtk;
  /** The release that gives the baseline, if one does. */
  against?: Rtk;
  classify: Classify;
  rule: HandbookRule;
  /** The project's package scripts, where they are known. */
  scripts?: Script[];
  /** Probes that were run, by which commands like them are judged. */
  probed?: Pick<Observation, "input" | "actual" | "run">[];
  /** Observes further commands, which serve a check as controls and are not reported. */
  observe<N extends Need>(commands: string[], needs: N[]): Promise<Observed<N>[]>;
}

/** What a check finds. The engine adds its kind, and whether it is accepted. */
export interface Fault {
  /** A stable name, shared by all findings with one root cause. */
  cause: string;
  severity: "error" | "warning";
  message: string;
  /** The sentence of the handbook line that is false. */
  claim?: string;
  /** The part of the command at fault. */
  span?: Span;
  /** Null if one was looked for, and none was found. */
  remedy?: Remedy | null;
  /** Where no file can mend it: the command written another way, which RTK was seen to leave sound. */
  respelling?: { title: string; command: string };
}

/** A line to put into a file, which has been tried on the binary. */
export interface Remedy {
  kind: "exclude" | "rule" | "edit";
  file: string;
  text: string;
  /** The list in that file that it belongs in. */
  list?: string;
  /** The rule that it is the twin of. */
  beside?: string;
}

/** One kind of finding. */
export interface Check<N extends Need = Need> {
  /** The engine gathers these, and a report shows them beside each finding. */
  needs: N[];
  /** The faults of each observation, in order. */
  run(observations: Observed<N>[], context: CheckContext): Fault[][] | Promise<Fault[][]>;
  /** What to do about an error of this kind. */
  nextStep: string;
}

export const isError = ({ severity }: Pick<Fault, "severity">): boolean => severity === "error";
