import { groupBy } from "../../base/lists.js";
import { percent, withCommas } from "../../base/words.js";
import { isBreak } from "../../checks/index.js";
import type { AuditedCall, RecordMatch } from "../../observe/calls.js";
import { tally } from "../../report/tally.js";

const MATCHES: Record<RecordMatch, string> = {
  same: "recorded with this RTK's rewrite",
  differs: "recorded with another rewrite",
  absent: "not recorded as rewritten, though this RTK would",
  neither: "rewritten neither then nor now",
  ran: "the hook ran, and its answer is not recorded",
  unknown: "not recorded either way",
};

export function figuresOf(calls: AuditedCall[]) {
  const countOf = (holds: (call: AuditedCall) => boolean): number => calls.filter(holds).length;
  const { rewritten, handbook, evidence } = tally(calls);
  const recorded = Object.keys(MATCHES).map((name) => [name, countOf(({ match }) => match === name)]);
  return {
    calls: calls.length,
    rewritten,
    missed: countOf(({ missed }) => missed.length > 0),
    broken: countOf(({ findings }) => findings.some(isBreak)),
    refused: countOf(({ refused }) => refused),
    handbook,
    evidence,
    recorded: Object.fromEntries(recorded) as Record<RecordMatch, number>,
  };
}

type Figures = ReturnType<typeof figuresOf>;

export const figuresByAgent = (calls: AuditedCall[]): [agent: string, figures: Figures][] =>
  [...groupBy(calls, ({ agent }) => agent)].map(([agent, own]) => [agent, figuresOf(own)]);

/** With several agents, each has a column. */
export function figuresTable(all: Figures, byAgent: [string, Figures][]): string[][] {
  const columns = byAgent.length > 1 ? byAgent : [];
  const row = (name: string, partOf: (figures: Figures) => number, whole = all.calls): string[] => [
    name,
    withCommas(partOf(all)),
    percent(partOf(all), whole),
    ...columns.map(([, own]) => withCommas(partOf(own))),
  ];
  const rare = [
    row("refused by RTK itself", ({ refused }) => refused),
    ...Object.entries(MATCHES).map(([match, name]) => row(name, ({ recorded }) => recorded[match as RecordMatch])),
  ];
  return [
    ["calls", withCommas(all.calls), "", ...columns.map(([agent, { calls }]) => `${agent} ${withCommas(calls)}`)],
    row("rewritten by this RTK", ({ rewritten }) => rewritten),
    row("missed a rewrite", ({ missed }) => missed),
    row("broken by the rewrite", ({ broken }) => broken),
    row(
      "as the RTK paragraph says (compound calls)",
      ({ handbook }) => handbook.right,
      all.handbook.right + all.handbook.wrong,
    ),
    ...rare.filter(([, part]) => part !== "0"),
  ];
}
