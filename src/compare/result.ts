import type { Answer, Expectation } from "../rtk/reply.js";
import type { ConstructKind, Span } from "../shell/shape.js";

export type FindingKind = "case-failed" | "model-wrong" | "handbook-wrong" | "surface-mismatch" | "broken-rewrite";

export interface Finding {
  kind: FindingKind;
  /** A stable name, shared by all findings with one root cause. */
  cause: string;
  severity: "error" | "warning";
  known: boolean;
  message: string;
  /** Why it is accepted, when it is known. */
  reason?: string;
  /** The sentence of the handbook line that is false. */
  claim?: string;
  /** The part of the command at fault. */
  span?: Span;
}

/** A finding before the case and the config file have said whether it is known. */
export type Fault = Omit<Finding, "known" | "reason">;

export interface Result {
  command: string;
  source: { file: string; line: number } | null;
  constructs: ConstructKind[];
  predicted: Expectation;
  handbook: Expectation;
  actual: Answer;
  check: Answer | null;
  findings: Finding[];
  /** The prediction is RTK's own answer to a lone command, so it counts in no accuracy figure. */
  lone: boolean;
  /** For a transcript's command: why segments that RTK rewrites on their own are left alone here, each cause once. */
  missed: string[];
}

export const needsAction = ({ severity, known }: Pick<Finding, "severity" | "known">): boolean =>
  severity === "error" && !known;

/** An error-level broken rewrite, whether or not it is accepted. */
export const isBreak = ({ kind, severity }: Fault): boolean => kind === "broken-rewrite" && severity === "error";
