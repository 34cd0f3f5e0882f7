import type { ProbeResults, ProbeRun } from "../../rtk/probes/results.js";
import type { Evidence } from "../../rtk/reply.js";
import type { Lock } from "../../subjects/lock/lock.js";
import { findingsIn } from "../groups.js";
import { type CommandFinding, type Finding, isGap } from "../index.js";
import { accept, type Examined } from "../result.js";
import type { Behaviour } from "./behaviours.js";
import type { Changed } from "./changes.js";
import type { FindingChange } from "./diff.js";

/** How two releases answer the same commands. */
export interface Comparison {
  results: Examined[];
  /** Of the new binary's answers, before any was confirmed. */
  evidence: Record<Evidence, number>;
  changes: Changed[];
  behaviours: Behaviour[];
  /** What became of the broken rewrites, the best example first. */
  faults: FindingChange[];
  /** It is one of the user's commands, and no built-in one. */
  isOwn(command: string): boolean;
  /** Where `hook check` changed other than with the hook. */
  checkChanges: Changed[];
}

export interface OldRelease {
  /** Its words in a report. */
  name: string;
  rtk: { version: string; sha256: string };
  lock?: Lock;
  /** It is the release under test, if perhaps the build for another platform. */
  isSameRelease: boolean;
}

/** All that differs between the old side and the binary. */
export interface Upgrade {
  /** Null for a first lock. */
  old: OldRelease | null;
  answers: Comparison;
  /** What became of each finding: of broken rewrites, of gaps in the rules, and of faults on the probes. */
  changes: FindingChange[];
  /** The new release's results for the commands that were made from the rules, and for the stub probes. */
  results: Examined[];
  /** With `--run-probes`. `changed` are the stub probes whose calls or exit codes differ at all. */
  probes?: ProbeResults & { changed: { command: string; before: ProbeRun | null; after: ProbeRun | null }[] };
  /** Without `--run-probes`, between pinned releases: what the shipped results say. It changes no exit code. */
  shipped?: FindingChange[];
}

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
