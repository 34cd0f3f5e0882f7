import { byText, groupBy } from "../../base/lists.js";
import type { LogEntry } from "./log-entry.js";

/** Summed over the audited subagents. */
export const CALL_COUNTS = ["calls", "rewritten", "missed", "broken", "unknown"] as const;

export type Totals = Record<"started" | "delivered" | "audited" | (typeof CALL_COUNTS)[number], number>;

/** `block` is null for the subagents that got none, or got it from a hook that logs no digest. */
export type BlockTotals = Totals & { block: string | null; rtk: string | null; since: string };

export interface LogTotals {
  firings: number;
  byAgentType: (Totals & { agentType: string })[];
  /** The subagents that got the block, and those that did not. */
  withBlock: Totals;
  withoutBlock: Totals;
  /** This project's audited subagents, by the block that they got and the RTK that judged them, oldest first. */
  byBlock: BlockTotals[];
  causes: Record<string, number>;
  skipped: Record<string, number>;
  failed: Record<string, number>;
}

/** A subagent that is resumed fires again, and each audit covers its whole transcript: only the last counts. */
const lastAudit = (firings: LogEntry[]): LogEntry["counts"] =>
  firings.findLast(({ outcome }) => outcome === "audited")?.counts;

const gotBlock = (firings: LogEntry[]): boolean => firings.some(({ outcome }) => outcome === "delivered");

function totalsOf(subagents: LogEntry[][]): Totals {
  const audits = subagents.flatMap((firings) => lastAudit(firings) ?? []);
  const sums = CALL_COUNTS.map((key) => [key, audits.reduce((total, counts) => total + (counts[key] ?? 0), 0)]);
  return {
    started: subagents.filter((firings) => firings.some(({ event }) => event === "SubagentStart")).length,
    delivered: subagents.filter(gotBlock).length,
    audited: audits.length,
    ...Object.fromEntries(sums),
  };
}

/** The largest first. */
function addUp(pairs: [name: string, count: number][]): Record<string, number> {
  const sums = [...groupBy(pairs, ([name]) => name)].map(
    ([name, group]) => [name, group.reduce((sum, [, n]) => sum + n, 0)] as const,
  );
  return Object.fromEntries(sums.sort((a, b) => b[1] - a[1]));
}

function totalsByBlock(subagents: LogEntry[][]): BlockTotals[] {
  const settingOf = (firings: LogEntry[]): Pick<BlockTotals, "block" | "rtk"> => ({
    block: firings.findLast(({ block }) => block)?.block ?? null,
    rtk: firings.findLast(({ rtk }) => rtk)?.rtk ?? null,
  });
  // A subagent that made no call has not asked RTK, and says nothing about the block.
  const active = subagents.filter((firings) => lastAudit(firings)?.calls);
  return [...groupBy(active, (firings) => JSON.stringify(settingOf(firings))).values()].map((group) => {
    const [first = []] = group;
    return { ...settingOf(first), since: first[0]?.time ?? "", ...totalsOf(group) };
  });
}

/** The log is shared by all of a user's projects. `isHere` tells whether a logged folder is this one. */
export function logTotals(entries: LogEntry[], isHere: (project: string) => boolean): LogTotals {
  const real = entries.filter(({ agent_type, reason }) => agent_type && reason !== "internal");
  const subagents = [...groupBy(real, (entry) => entry.agent_id ?? entry).values()];
  const reasons = (wanted: LogEntry["outcome"]) =>
    addUp(entries.filter(({ outcome }) => outcome === wanted).map(({ reason = "" }) => [reason, 1]));
  return {
    firings: entries.length,
    byAgentType: [...groupBy(subagents, ([first]) => first?.agent_type ?? "")]
      .sort(([a], [b]) => byText(a, b))
      .map(([agentType, group]) => ({ agentType, ...totalsOf(group) })),
    withBlock: totalsOf(subagents.filter(gotBlock)),
    withoutBlock: totalsOf(subagents.filter((firings) => !gotBlock(firings))),
    byBlock: totalsByBlock(subagents.filter((firings) => firings.some(({ project }) => project && isHere(project)))),
    causes: addUp(subagents.flatMap((firings) => Object.entries(lastAudit(firings)?.causes ?? {}))),
    skipped: reasons("skipped"),
    failed: reasons("failed"),
  };
}
