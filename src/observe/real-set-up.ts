import { unlessFaulty } from "../base/errors.js";
import { needsAction } from "../checks/index.js";
import type { Examined } from "../checks/result.js";
import { type Environment, partsInForce } from "../rtk/environment.js";
import type { Rtk } from "../rtk/open.js";
import { agree, sameDecision } from "../rtk/reply.js";
import { loadClassifier } from "../shell/classify.js";
import type { Input } from "../subjects/commands/input.js";
import { examine } from "./examine.js";

/** What `--here` would add, and the results that it would change. */
export interface RealSetUp {
  environment: Environment;
  changed: Examined[];
}

const ignore = (): void => {};

/** Null if the user's own set-up is in use already, or changes none of these results. */
export async function underRealSetUp(rtk: Rtk, results: Examined[]): Promise<RealSetUp | null> {
  if (rtk.environment.found.length > 0) return null;
  // This is only a hint, so a set-up that cannot be tried gives none.
  const tried = await unlessFaulty(async () => {
    const { withFound } = await import("../rtk/find-environment.js");
    const found = await withFound(rtk.environment, ignore, rtk.path);
    if (!partsInForce(found).some(({ isFound }) => isFound)) return null;
    const [real, classify] = await Promise.all([rtk.variant(found, ignore), loadClassifier()]);
    const before = new Map(results.map((result) => [result.command, result]));
    const inputs = results.map(({ input }): Input => ({ ...input, case: undefined }));
    const changed = (await examine(real, inputs, { kinds: ["permission-changed"], shown: null })).filter(
      ({ command, actual, findings }) => {
        const old = before.get(command) as Examined;
        const isSame = agree(command, old.actual, actual, classify) && sameDecision(old.actual, actual);
        return !isSame || (!old.permission && findings.some(needsAction));
      },
    );
    return changed.length > 0 ? { environment: real.environment, changed } : null;
  });
  return tried ?? null;
}

/** `effect` ends the sentence "with it …". */
export function realSetUpNote({ environment }: RealSetUp, effect: string): string {
  const labels = partsInForce(environment).flatMap(({ label, isFound }) => (isFound ? label : []));
  return `your own set-up (${labels.join(", ")}) is not in use here; with it ${effect}. Add --here to use it`;
}
