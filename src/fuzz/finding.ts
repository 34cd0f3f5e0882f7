import type { Finding, FindingKind, Result } from "../compare/result.js";
import type { Answer } from "../rtk/reply.js";

export interface FuzzFinding extends Omit<Finding, "kind"> {
  kind: FindingKind | "release-changed";
}

export type FuzzFault = Omit<FuzzFinding, "known" | "reason">;

export interface Sighting {
  command: string;
  actual: Answer;
  /** The answer of the release given as `--against`. */
  against?: Answer;
  findings: FuzzFinding[];
}

export type FuzzResult = Omit<Result, "findings"> & Sighting;

/** The shortest command yet that shows one cause. */
export interface Suspect {
  finding: FuzzFinding;
  command: string;
  /** The command as it was generated. */
  generated: string;
  /** How many generated commands showed the cause. */
  seen: number;
  /** No reduction is left that shows it. */
  shrunk: boolean;
}

export const causeKey = ({ kind, cause, severity }: FuzzFinding): string => `${kind} ${cause} ${severity}`;

/** The cause of a voice's error is a guess from the constructs present, so it may change as they are taken out. */
export function familyOf(finding: FuzzFinding): string {
  const { kind, severity, known } = finding;
  const guessed = kind === "model-wrong" || (kind === "handbook-wrong" && severity === "error");
  return guessed && !known ? kind : causeKey(finding);
}
