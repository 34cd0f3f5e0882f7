import { abridge } from "../../base/escape.js";
import { count, withCommas } from "../../base/numbers.js";
import { isPrivate } from "../../corpus/input.js";
import { type Examined, publicResults } from "../../engine/result.js";
import { describeEvidence } from "../../engine/tally.js";
import { claimAbout, type HandbookRule } from "../../handbook/rule.js";
import { nextSteps, remediesOf, withheld } from "../../report/findings.js";
import { type Entry, type Report, type Row, rowsOf } from "../../report/report.js";
import { describeRtk, rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import type { Behaviour } from "./behaviours.js";
import type { BreakGroup, Change, Changed } from "./changes.js";
import type { Comparison } from "./compare.js";
import { type ExclusionReport, exclusionEntries } from "./escapes.js";
import { type GapChange, gapEntries } from "./gaps.js";

/** A comparison, and how it came about. */
export interface GateOutcome extends Comparison {
  /** The old side: its words in a report, its JSON, and its binary. Null for a first lock. */
  from: { name: string; rtk: object; open(): Promise<Rtk | null> } | null;
  /** The lock that was written. */
  updated: string | null;
  notes: string[];
  /** What to do about a change. */
  next: string[];
}

interface GateFindings extends GateOutcome {
  rtk: Rtk;
  rule: HandbookRule;
  breaks: BreakGroup[];
  exclusions: ExclusionReport[];
  handbook: Report | null;
  permissions: { results: Examined[]; gaps: GapChange[] };
}

function changeEntry(
  level: Entry["level"],
  word: string,
  titles: [own: string, shared: string],
  changes: Changed[],
  also: Changed[] = [],
  ...more: Row[]
): Entry {
  const describe = (title: string, isShown: (changed: Changed) => boolean) => {
    const example = changes.find(isShown);
    const side = (name: "before" | "after"): Row => [
      name,
      example?.change.denied === name ? "denied" : (example?.change[name] ?? "unchanged"),
    ];
    const others = also
      .filter((one) => one !== example && isShown(one))
      .map(({ command }): Row => ["also", abridge(command, 100)]);
    const counted = `${title} (${count(changes.length, "command")})`;
    if (!example) return withheld(counted);
    const rows: Row[] = [["example", example.command], side("before"), side("after"), ...others, ...more];
    // Of the built-in commands, only the lock's line is worth a look.
    return { title: counted, source: example.result.input.builtIn ? null : example.result.source, rows };
  };
  return {
    level,
    word,
    ...describe(titles[0], () => true),
    shared: describe(titles[1], ({ result }) => !isPrivate(result.input)),
  };
}

export function gateReport(found: GateFindings): Report {
  const {
    rtk,
    from,
    results,
    evidence,
    changes,
    behaviours,
    checkChanges,
    breaks,
    exclusions,
    handbook,
    updated,
    notes,
  } = found;
  const level = updated === null ? "error" : "notice";
  const claimOf = ({ construct }: Behaviour): string | null => construct && claimAbout(found.rule, construct);
  const checkTitle = "its answers changed, and not just with the hook's";
  const { gaps } = found.permissions;
  const gapsThatAre = (change: GapChange["change"]): GapChange[] => gaps.filter((gap) => gap.change === change);
  const [opened, closed, open] = [gapsThatAre("opened"), gapsThatAre("closed"), gapsThatAre("open")];
  const unclosed = [...opened, ...open].map(({ finding }) => finding);
  const entries = [
    ...gapEntries([...opened, ...open, ...closed], rtk),
    ...behaviours.map((behaviour) => {
      const { kind, title, sharedTitle, examples } = behaviour;
      const claim = claimOf(behaviour);
      return changeEntry(
        level,
        kind,
        [title, sharedTitle],
        behaviour.changes,
        examples,
        ...rowsOf(claim && ["handbook", claim, { prose: true }]),
      );
    }),
    ...(checkChanges.length > 0 ? [changeEntry(level, "hook check", [checkTitle, checkTitle], checkChanges)] : []),
    ...breaks.map(({ kind, cause, members }) =>
      changeEntry(kind === "mended" ? "notice" : level, kind, [cause, cause], members),
    ),
    ...exclusionEntries(exclusions, rtk),
  ];
  const isOpen = updated === null && changes.length + checkChanges.length > 0;
  const ok = !isOpen && opened.length === 0 && handbook?.ok !== false;
  const compared = count(results.length, "command");
  const verdict = [
    changes.length > 0 &&
      `${withCommas(changes.length)} of ${compared} changed, in ${count(behaviours.length, "behaviour")}`,
    changes.length === 0 && from && `no change in the hook's answers to ${compared}`,
    checkChanges.length > 0 && `hook check changed on ${withCommas(checkChanges.length)}`,
    updated && `wrote ${count(results.length, "answer")} to ${updated}`,
    opened.length > 0 && `${count(opened.length, "call")} newly past your rules`,
    open.length > 0 && `${count(open.length, "call")} past your rules`,
    closed.length > 0 && `${count(closed.length, "call")} no longer past your rules`,
    handbook && (handbook.ok ? "the handbook holds" : "the handbook does not hold"),
  ];
  const listOf = (some: Changed[]): Change[] => some.map(({ change }) => change);
  return {
    heading: from ? [`from ${from.name}`, `to   ${describeRtk(rtk)}`] : [describeRtk(rtk)],
    sections: [
      { entries },
      ...(handbook?.ok === false ? handbook.sections : []),
      { lines: [...notes, describeEvidence(evidence)] },
    ],
    next: [...nextSteps(unclosed), ...(handbook?.next ?? []), ...(isOpen ? found.next : [])],
    verdict: `${ok ? "OK" : "FAIL"}: ${verdict.filter(Boolean).join("; ")}`,
    ok,
    json: {
      rtk: rtkJson(rtk),
      from: from?.rtk ?? null,
      summary: { commands: results.length, changed: changes.length, evidence, updated, notes },
      results: publicResults(found.permissions.results),
      permissions: gaps.map(({ command, change, finding: { cause }, before, after }) => ({
        command,
        change,
        cause,
        before,
        after,
      })),
      remedies: remediesOf(unclosed),
      behaviours: behaviours.map((behaviour) => {
        const { cause, kind, title, changes: all } = behaviour;
        return { cause, kind, title, count: all.length, example: all[0]?.change, claim: claimOf(behaviour) };
      }),
      breaks: breaks.map(({ kind, cause, members }) => ({
        kind,
        cause,
        count: members.length,
        example: members[0].change,
      })),
      checkChanges: listOf(checkChanges),
      exclusions,
      handbook: handbook?.json ?? null,
      changes: listOf(changes),
    },
  };
}
