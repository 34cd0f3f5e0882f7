import type { Location } from "../base/paths.js";
import type { Row } from "../base/rows.js";
import type { PlacedClaim } from "../handbook/check-files.js";
import type { HandbookRule } from "../handbook/rule.js";
import type { ProbedCall } from "../probes/shipped.js";
import type { Script } from "../project/sources/package-scripts.js";
import type { Draft } from "../remedies/remedy.js";
import type { Rtk } from "../rtk/open.js";
import type { Reply } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import type { ParsedCommand, Span } from "../shell/parsed-command.js";
import type { CommandRecord, Need, Observed } from "./observation.js";
import type { Survey } from "./survey.js";

/** The commands of the command line that run checks. */
export type CommandName = "test" | "check" | "fuzz" | "audit" | "doctor" | "gate" | "handbook";

export type AboutCommand = { command: CommandRecord };
export type AboutStatement = { statement: PlacedClaim };
/** Null if the fault is that no file says something, as with a hook that is registered nowhere. */
export type AboutFile = { file: Location | null };

/** What a finding is about. */
export type Subject = AboutCommand | AboutStatement | AboutFile;

/** What a check finds. The engine adds its kind, and whether it is accepted. */
export interface Fault<Details = unknown> {
  /** A stable name, shared by all findings with one root cause. */
  cause: string;
  severity: "error" | "warning";
  message: string;
  /** Where to look, if that is not the subject's own place. */
  source?: Location;
  /** The sentence of the handbook line that is false. */
  claim?: string;
  /** The part of the command at fault. */
  span?: Span;
  /** What the check wants back for its evidence and its remedy. It is in no JSON. */
  details?: Details;
}

export type FaultOf<S extends Subject, Details = unknown> = Fault<Details> & { subject: S };

/** What the engine gives every check of commands. */
export interface CheckContext {
  rtk: Rtk;
  /** The release that gives the baseline, if one does. */
  against?: Rtk;
  classify: Classify;
  rule: HandbookRule;
  /** The project's package scripts. Undefined unless the user's real set-up is in use, as with `--here`. */
  scripts(): Promise<Script[] | undefined>;
  /** Our own probes, by which these calls are judged: run just now, or as shipped. Undefined if this run uses neither. */
  probedCalls(calls: ParsedCommand[]): Promise<{ calls: ProbedCall[]; areShipped: boolean } | undefined>;
  /** Observes further commands, which serve a check as controls and are not reported. */
  observe<N extends Need>(commands: string[], needs: N[]): Promise<Observed<N>[]>;
}

/** RTK's answer to a command in a trial, and the faults that the check finds in it. */
export interface Retried {
  command: string;
  actual: Reply;
  faults: Fault[];
}

/** What the engine gives a check that looks for a remedy. */
export interface RemedyContext extends Pick<CheckContext, "rtk" | "classify"> {
  /** Runs this check again on some commands, with the drafts applied. Undefined if RTK refuses that set-up. */
  retry(commands: string[], drafts?: Draft[]): Promise<Retried[] | undefined>;
  /** The subcommands that RTK's hook writes. */
  handlers(): Promise<Set<string>>;
}

/** The ways in which a finding might be mended. The engine takes the first that mends it and does no harm. */
export interface Proposal {
  /** Each is a set of drafts that go in together. Findings with the same cause and options are tried as one. */
  options: Draft[][];
  /** Puts the options into a better order, where that takes calls to RTK. */
  rank?(): Promise<Draft[][]>;
  /** Other ways to write the command, for when no option works. */
  respellings?(): Promise<Respelled[]>;
}

/** A finding with several parts has a proposal for each. */
export type Proposed = Proposal | Proposal[] | undefined;

export interface Respelled {
  title: string;
  command: string;
}

/** What every kind of finding declares. */
interface Declaration<S extends Subject, Details> {
  usedBy: CommandName[];
  /** The rows that a report shows under a finding. */
  evidence(fault: FaultOf<S, Details>): Row[];
  /** How to look for a remedy. Null if no edit of a file can mend this kind. */
  remedy: { propose(fault: FaultOf<S, Details>, context: RemedyContext): Proposed | Promise<Proposed> } | null;
  /** What to do about an error that has no remedy. */
  nextStep: string;
  /**
   * The form of its causes, if a run of `test` may lack what it takes to find them. Such a run does not call them
   * fixed. Null if `test` can always find them.
   */
  causes: Pick<RegExp, "test"> | null;
}

/** A kind of finding about commands. */
export interface CommandCheck<N extends Need = Need, Details = unknown> extends Declaration<AboutCommand, Details> {
  /** The engine gathers these for each command. */
  needs: N[];
  /** The faults of each observation, in order. */
  run(observations: Observed<N>[], context: CheckContext): Fault<Details>[][] | Promise<Fault<Details>[][]>;
}

/** A kind of finding about a project's statements or files. */
export interface ProjectCheck<S extends Subject = Subject, Details = unknown> extends Declaration<S, Details> {
  needs: "survey";
  run(survey: Survey): FaultOf<S, Details>[];
}

export const isError = ({ severity }: Pick<Fault, "severity">): boolean => severity === "error";
