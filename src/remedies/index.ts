import { shortestFirst } from "../base/lists.js";
import { type FindingKind, needsAction } from "../checks/index.js";
import { rulingsUnder } from "../checks/permission-changed/rulings.js";
import type { Result } from "../engine/result.js";
import type { Rtk } from "../rtk/open.js";
import { type Classify, loadClassifier } from "../shell/classify.js";
import type { Mendable } from "./mendable.js";

type Mend = (rtk: Rtk, findings: Mendable[], classify: Classify) => Promise<void>;

/** Each is loaded only when there is something to mend. */
const MENDERS: Partial<Record<FindingKind, () => Promise<Mend>>> = {
  "broken-rewrite": async () => (await import("./breaks.js")).mendBreaks,
  "call-changed": async () => (await import("./breaks.js")).mendCalls,
  "permission-changed": async () => (await import("./gaps.js")).mendGaps,
};

/** Puts a remedy, which the binary has confirmed, on each error of these kinds that has one. */
export async function addRemedies(
  rtk: Rtk,
  results: Pick<Result, "command" | "actual" | "findings">[],
  kinds = Object.keys(MENDERS) as FindingKind[],
): Promise<void> {
  const classify = await loadClassifier();
  for (const kind of kinds) {
    const open = results
      .flatMap((result) =>
        result.findings.flatMap((finding) =>
          finding.kind === kind && needsAction(finding) ? { result, finding } : [],
        ),
      )
      .sort((a, b) => shortestFirst(a.result.command, b.result.command));
    if (open.length === 0) continue;
    const rulingsOf = rulingsUnder(rtk.environment, classify);
    const mendable = open.map(({ finding, result: { command, actual } }): Mendable => {
      const parsed = classify(command);
      return { finding, parsed, actual, rulings: rulingsOf?.(parsed, actual) ?? null };
    });
    await (await MENDERS[kind]?.())?.(rtk, mendable, classify);
  }
}
