import { brokenRewrite } from "./broken-rewrite/index.js";
import { callChanged } from "./call-changed/index.js";
import { caseFailed } from "./case-failed.js";
import { type Check, type Fault, isError } from "./check.js";
import { handbookWrong } from "./handbook-wrong/index.js";
import { modelWrong } from "./model-wrong.js";
import { permissionChanged } from "./permission-changed/index.js";
import { releaseChanged } from "./release-changed/index.js";
import { surfaceMismatch } from "./surface-mismatch.js";

/** Every kind of finding, in the order in which a result lists them. Each has its page in docs/findings. */
export const CHECKS = {
  "case-failed": caseFailed,
  "model-wrong": modelWrong,
  "handbook-wrong": handbookWrong,
  "surface-mismatch": surfaceMismatch,
  "broken-rewrite": brokenRewrite,
  "release-changed": releaseChanged,
  "permission-changed": permissionChanged,
  "call-changed": callChanged,
} satisfies Record<string, Check>;

export type FindingKind = keyof typeof CHECKS;

export const FINDING_KINDS = Object.keys(CHECKS) as FindingKind[];

export interface Finding extends Fault {
  kind: FindingKind;
  /** Its case or the config file accepts it. */
  known: boolean;
  /** Why it is accepted. */
  reason?: string;
}

export const needsAction = (finding: Finding): boolean => isError(finding) && !finding.known;

/** An error-level broken rewrite, whether or not it is accepted. */
export const isBreak = (finding: Finding): boolean => finding.kind === "broken-rewrite" && isError(finding);
