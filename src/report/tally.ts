import { withCommas } from "../base/words.js";
import { type Finding, type FindingKind, needsAction } from "../checks/index.js";
import { countEvidence, type Result } from "../checks/result.js";
import type { Evidence } from "../rtk/reply.js";

export interface Agreement {
  right: number;
  wrong: number;
  unsure: number;
}

export interface FindingCounts {
  errors: number;
  warnings: number;
  known: number;
}

export function countFindings(findings: Pick<Finding, "severity" | "known">[]): FindingCounts {
  const [errors, known] = [findings.filter(needsAction).length, findings.filter((one) => one.known).length];
  return { errors, warnings: findings.length - errors - known, known };
}

export interface Tally extends FindingCounts {
  commands: number;
  rewritten: number;
  /** Over compound commands whose answer was asked of RTK. */
  predicted: Agreement;
  handbook: Agreement;
  /** Over the commands that `hook check` was asked about. */
  check: Agreement;
  evidence: Record<Evidence, number>;
}

export function tally(results: readonly Result[]): Tally {
  const countOf = (some: readonly Result[], holds: (result: Result) => boolean): number => some.filter(holds).length;
  const agreement = (some: Result[], key: "predicted" | "handbook" | "check", kind: FindingKind): Agreement => {
    const sure = some.filter((result) => result[key]?.kind !== "unsure");
    const wrong = countOf(sure, ({ findings }) => findings.some((finding) => finding.kind === kind));
    return { right: sure.length - wrong, wrong, unsure: some.length - sure.length };
  };
  const compound = results.filter(({ lone, actual }) => !lone && actual.evidence !== "inferred");
  const checked = results.filter(({ check }) => check);

  return {
    commands: results.length,
    rewritten: countOf(results, ({ actual }) => actual.kind === "rewritten"),
    predicted: agreement(compound, "predicted", "model-wrong"),
    handbook: agreement(compound, "handbook", "handbook-wrong"),
    check: agreement(checked, "check", "surface-mismatch"),
    evidence: countEvidence(results),
    ...countFindings(results.flatMap(({ findings }) => findings)),
  };
}

export const describeEvidence = ({ alone, batch, inferred }: Tally["evidence"]): string =>
  `Answers: ${withCommas(alone)} asked alone, ${withCommas(batch)} in batches, ${withCommas(inferred)} inferred.`;
