import { groupBy } from "../base/lists.js";
import type { Input } from "../corpus/input.js";
import type { Evidence } from "../rtk/reply.js";
import { type FindingKind, needsAction, type Result } from "./result.js";

export interface Agreement {
  right: number;
  wrong: number;
  unsure: number;
}

export interface Tally {
  commands: number;
  rewritten: number;
  /** Over compound commands whose answer was asked of RTK. */
  predicted: Agreement;
  handbook: Agreement;
  /** Over the commands that `hook check` was asked about. */
  check: Agreement;
  evidence: Record<Evidence, number>;
  errors: number;
  warnings: number;
  known: number;
}

export function tally(results: readonly Result[]): Tally {
  const none = (): Agreement => ({ right: 0, wrong: 0, unsure: 0 });
  const evidence = { alone: 0, batch: 0, inferred: 0 };
  const sum: Tally = {
    commands: results.length,
    rewritten: 0,
    predicted: none(),
    handbook: none(),
    check: none(),
    evidence,
    errors: 0,
    warnings: 0,
    known: 0,
  };
  for (const result of results) {
    const { actual, findings } = result;
    const score = (voice: "predicted" | "handbook" | "check", kind: FindingKind): void => {
      const wrong = findings.some((finding) => finding.kind === kind);
      sum[voice][result[voice]?.kind === "unsure" ? "unsure" : wrong ? "wrong" : "right"]++;
    };
    evidence[actual.evidence]++;
    if (actual.kind === "rewritten") sum.rewritten++;
    if (!result.lone && actual.evidence !== "inferred") {
      score("predicted", "model-wrong");
      score("handbook", "handbook-wrong");
    }
    if (result.check) score("check", "surface-mismatch");
    for (const finding of findings) sum[finding.known ? "known" : needsAction(finding) ? "errors" : "warnings"]++;
  }
  return sum;
}

/** A command that appears under several topics counts under its first. */
export function byTopic(inputs: readonly Input[], results: readonly Result[]): Map<string, Result[]> {
  const topics = new Map(inputs.toReversed().map(({ command, topic }) => [command, topic]));
  return groupBy(results, ({ command }) => topics.get(command) ?? "");
}
