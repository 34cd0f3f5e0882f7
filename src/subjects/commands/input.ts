import type { Location } from "../../base/paths.js";
import type { OutputRun, ProbedCall, ProbeLabel } from "../../rtk/probes/results.js";
import type { Reply } from "../../rtk/reply.js";

/** What a case file states about its command. */
export interface Case {
  title: string;
  /** Without `text`, any rewrite will do. */
  expected: { kind: Reply["kind"]; text?: string } | null;
  /** Findings accepted for this case alone. */
  known: { cause: string; reason: string }[];
}

/** One command to look at, and where it came from. */
export interface Input {
  command: string;
  source: Location | null;
  /** The heading under which the command is reported. */
  topic: string;
  origin: "case" | "list" | "history" | "transcript" | "generated";
  case?: Case;
  /** Whether the command comes from a file in this package, and not from one of the user's. */
  builtIn?: boolean;
  /**
   * Whether the command was made up to show what an allow rule permits. Unless it gets past a rule, its finding is a warning.
   */
  isIllustration?: boolean;
  /**
   * It comes from a document, where it may be only an example. So it gets no exclusion, which would hold for the whole
   * machine.
   */
  isExample?: boolean;
  /** It is the command of this stub probe, which has been run. */
  call?: ProbedCall;
  /** It is the command of these output probes, which have been run. One command may serve several fixtures. */
  outputRuns?: [ProbeLabel, OutputRun][];
  /**
   * Whether a transcript records that the command was rewritten. If so, RTK is asked, and the answer is never inferred.
   */
  seenRewritten?: boolean;
}

/** A command from a history or a transcript may hold a secret, so it is never stored in the lock or shown on GitHub. */
export const isPrivate = ({ origin }: Pick<Input, "origin">): boolean =>
  origin === "history" || origin === "transcript";

export const generatedInput = (command: string): Input => ({ command, source: null, topic: "", origin: "generated" });

export const isOfProbe = ({ call, outputRuns }: Input): boolean => call !== undefined || outputRuns !== undefined;
