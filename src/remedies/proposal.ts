import type { Draft, Respelled } from "../checks/remedy.js";
import type { Examined } from "../checks/result.js";
import type { Rtk } from "../rtk/open.js";
import type { Classify } from "../shell/classify.js";

/** The ways in which a finding might be mended. The first that mends it and does no harm is taken. */
export interface Proposal {
  /** Each is a set of drafts that go in together. Findings with the same cause and options are tried as one. */
  options: Draft[][];
  /** Puts the options into a better order, where that takes calls to RTK. */
  rank?(): Promise<Draft[][]>;
  /** Other ways to write the command, for when no option works. */
  respellings?(): Promise<Respelled[]>;
}

export interface RemedyContext {
  rtk: Rtk;
  classify: Classify;
  /** Runs the finding's check again on some commands, with the drafts applied. Undefined if RTK refuses that set-up. */
  retry(commands: string[], drafts?: Draft[]): Promise<Examined[] | undefined>;
  /** The subcommands that RTK's hook writes. */
  handlers(): Promise<Set<string>>;
}

/** A finding with several parts has a proposal for each. */
export type Proposed = Proposal | Proposal[] | undefined;
