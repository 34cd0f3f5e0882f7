import { type CommandFinding, type Finding, isGap } from "../../checks/index.js";
import type { FindingChange } from "../../engine/diff.js";
import { findingsIn } from "../../engine/groups.js";
import { accept } from "../../engine/result.js";
import type { Upgrade } from "./upgrade.js";

/** A fault that is new, and is not merely another way past a rule that was open before. */
export const isWorse = ({ change, isSwap, finding }: FindingChange): boolean =>
  change === "new" && !(isSwap && isGap(finding));

/** A fault that is gone, with no other in its place. */
export const isBetter = ({ change, isSwap }: FindingChange): boolean => change === "mended" && !isSwap;

export const remains = (one: FindingChange): boolean => one.change !== "mended" && !isWorse(one);

/** How far the changes are accepted: not yet, by `--update` in this run, or by a lock that is committed already. */
export type Acceptance = "open" | "updated" | "committed";

const REASONS = { updated: "gate --update has put it into the lock", committed: "it is in the lock" };

const acceptedAs = <F extends Finding>(finding: F, acceptance: Acceptance): F =>
  acceptance === "open" || finding.known ? finding : { ...finding, known: true, reason: REASONS[acceptance] };

/**
 * A finding at the gate's own level. What the upgrade did not bring is only a warning. The lock holds no rules, so
 * it accepts no new gap: only a remedy or `[known]` does.
 */
export function atTheGate(one: FindingChange, acceptance: Acceptance): CommandFinding {
  if (!isWorse(one)) return { ...one.finding, severity: "warning" };
  return isGap(one.finding) ? one.finding : acceptedAs(one.finding, acceptance);
}

const CHECK_CHANGED = {
  cause: "changed-hook-check",
  severity: "error",
  message: "`hook check` changed its answer, and not just along with the hook",
} as const;

/** Every finding of an upgrade that concerns the team. RTK's standing faults on our own commands do not. */
export function upgradeFindings({ answers, changes }: Upgrade, acceptance: Acceptance): Finding[] {
  const ofCheck = answers.checkChanges.map(({ result }) =>
    accept("release-changed", { ...CHECK_CHANGED, subject: { command: result } }),
  );
  // A case may accept a cause for itself, but only the lock accepts a change.
  const changed = [...findingsIn(answers.results), ...ofCheck].map((one) => ({
    ...one,
    known: false,
    reason: undefined,
  }));
  return [
    ...changes
      .filter((one) => isWorse(one) || (remains(one) && isGap(one.finding)))
      .map((one) => atTheGate(one, acceptance)),
    ...changed.map((finding) => acceptedAs(finding, acceptance)),
  ];
}
