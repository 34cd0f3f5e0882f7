import type { Location } from "../base/paths.js";
import type { Row } from "../base/rows.js";
import type { PlacedStatement } from "../handbook/result.js";
import type { Environment } from "../rtk/environment.js";
import type { Harm } from "../rtk/probes/results.js";
import type { Classify } from "../shell/classify.js";
import type { Span } from "../shell/parsed-command.js";
import type { ProjectSnapshot } from "./project-snapshot.js";
import type { CommandRecord, Need, Observation, Observed, Snapshot } from "./snapshot.js";

/** The commands of the command line that run checks. */
export type CommandName = "test" | "check" | "fuzz" | "audit" | "doctor" | "gate" | "handbook";

export type AboutCommand = { command: CommandRecord };
export type AboutStatement = { statement: PlacedStatement };
/** Null if the fault is that no file says something, as with a hook that is registered nowhere. */
export type AboutFile = { file: Location | null };

/** What a finding is about. */
export type Subject = AboutCommand | AboutStatement | AboutFile;

/** What a check finds. A finding is a fault with its kind, and whether it is accepted. */
export interface Fault<Details = unknown> {
  /** A stable name, shared by all findings with one root cause. */
  cause: string;
  severity: "error" | "warning";
  message: string;
  /** Where to look, if that is not the subject's own place. */
  source?: Location;
  /** The sentence of the RTK paragraph that is false. The key has its name from the released JSON. */
  claim?: string;
  /** Of a fault in what RTK prints: how much it matters. */
  harm?: Harm;
  /** The part of the command at fault. */
  span?: Span;
  /**
   * What the fault bears on. A report puts faults of the hook and of rules first, and those of mere naming last. It is
   * in no JSON.
   */
  concern?: "hook" | "rules" | "naming";
  /** What the check wants back for its evidence and its remedy. It is in no JSON. */
  details?: Details;
}

export type FaultOf<S extends Subject, Details = unknown> = Fault<Details> & { subject: S };

/** What a check sees besides the observation that it judges. */
export interface CheckContext extends Omit<Snapshot, "observations" | "controls"> {
  classify: Classify;
  /** Its own controls, by command. */
  controls: Map<string, Observation>;
}

/** What every kind of finding declares. */
interface Declaration<S extends Subject, Details> {
  usedBy: CommandName[];
  /** The rows that a report shows under a finding. */
  evidence(fault: FaultOf<S, Details>): Row[];

  /** An edit of a file may mend it, so remedies/ has a proposer for it. */
  isMendable?: true;
  /** What to do about an error that has no remedy. */
  nextStep: string;
  /**
   * Recognises this check's causes. `test` says when an accepted cause no longer occurs, and must not say so of a check
   * that it did not run. Null if `test` always runs this check.
   */
  causes: Pick<RegExp, "test"> | null;
}

/** A kind of finding about commands. */
export interface CommandCheck<N extends Need = Need, Details = unknown> extends Declaration<AboutCommand, Details> {
  needs: N[];
  /** Further commands that must be observed, in a second round, before this one can be judged. */
  controls?: {
    commandsFor(seen: Observed<N>, context: Omit<CheckContext, "controls">): string[];
    /** Changes to the set-up in which the controls are asked, such as leaving out the rules. */
    setUp?: Partial<Environment>;
  };
  /** Prepares for one snapshot, and gives the function that judges each of its observations. */
  judge(context: CheckContext): (seen: Observed<N>) => Fault<Details>[];
}

/** A kind of finding about a project's statements or files. */
export interface ProjectCheck<S extends Subject = Subject, Details = unknown> extends Declaration<S, Details> {
  needs: "project";
  judge(project: ProjectSnapshot): FaultOf<S, Details>[];
}

export const isError = ({ severity }: Pick<Fault, "severity">): boolean => severity === "error";
