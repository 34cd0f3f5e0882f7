import { type Finding, needsAction } from "../../checks/index.js";
import type { Input } from "../../corpus/input.js";
import { type ExamineOptions, examine } from "../../engine/examine.js";
import { groupByCause, type Occurrence } from "../../engine/groups.js";
import type { Examined } from "../../engine/result.js";
import { witnessesOf } from "../../engine/witnesses.js";
import { addRemedies } from "../../remedies/index.js";
import { alsoRows, findingEntry } from "../../report/findings.js";
import type { Entry } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";

/** A call that gets past a rule: with the new release only, with the old one only, or with both. */
export interface GapChange extends Occurrence {
  change: "opened" | "closed" | "open";
  before: Examined["permission"] | null;
  after: Examined["permission"];
}

const LEVELS = { opened: "error", open: "warning", closed: "notice" } as const;

const gapIn = (result?: Examined): Finding | undefined => result?.findings.find(needsAction);

/** Tries the user's commands under the rules, or else the rules' witnesses. With no old release, a gap is just open. */
export async function compareGaps(rtk: Rtk, old: Rtk | null, inputs: Input[], options: ExamineOptions) {
  if (!rtk.environment.permissions?.host) return { results: [], gaps: [] };
  const tried = inputs.length > 0 ? inputs : [...(await witnessesOf(rtk)), ...(old ? await witnessesOf(old) : [])];
  const on = (one: Rtk): Promise<Examined[]> => examine(one, tried, { ...options, kinds: ["permission-changed"] });
  const [results, earlier] = [await on(rtk), old && (await on(old))];
  await addRemedies(rtk, results);
  const gaps = results.flatMap((now, index): GapChange[] => {
    const then = earlier?.[index];
    const finding = gapIn(now) ?? gapIn(then);
    const change = !gapIn(now) ? "closed" : then && !gapIn(then) ? "opened" : "open";
    const sides = { before: then?.permission ?? null, after: now.permission };
    return finding ? [{ command: now.command, result: now, finding, change, ...sides }] : [];
  });
  return { results: inputs.length > 0 ? [] : results, gaps };
}

export const gapEntries = (gaps: GapChange[], rtk: Rtk): Entry[] =>
  groupByCause(gaps, ({ change, finding }) => [`${change} ${finding.cause}`]).map(({ members: [first, ...rest] }) => {
    const { change, finding } = first;
    const mended = { ...finding, message: `before this release, ${finding.message}`, remedy: undefined };
    const entry = findingEntry(
      change === "closed" ? { ...first, finding: mended } : first,
      { rtk },
      ...alsoRows(first, rest),
    );
    return { ...entry, level: LEVELS[change], word: change };
  });
