import { abridge } from "../../base/escape.js";
import { count, withCommas } from "../../base/numbers.js";
import { needsAction } from "../../checks/index.js";
import type { Settings } from "../../config/settings.js";
import { withProbes } from "../../engine/probes.js";
import { type Examined, publicResults } from "../../engine/result.js";
import { describeEvidence } from "../../engine/tally.js";
import type { HandbookRule } from "../../handbook/rule.js";
import { editsOf } from "../../remedies/edits.js";
import { mendingSteps, nextSteps, remediesOf } from "../../report/findings.js";
import type { Entry, Report } from "../../report/report.js";
import { describeRtk, rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import type { Subcommands } from "../../rtk/subcommands.js";
import { handbookReport, mendCommand } from "../handbook/handbook-report.js";
import { type CallComparison, type CallFault, callEntries, describeCalls, type RecordedRuns } from "./calls.js";
import { changeEntries, claimOf, mendedEntries } from "./change-entries.js";
import type { Change, Changed } from "./changes.js";
import type { Comparison } from "./compare.js";
import { type ExclusionReport, exclusionEntries } from "./escapes.js";
import { type GapChange, gapEntries } from "./gaps.js";
import { editsByHand, type Leftovers, strayCopySteps } from "./steps.js";
import { subcommandEntries } from "./subcommand-changes.js";
import { strayEntries } from "./team-files.js";

/** The old side of a comparison. */
interface OldSide {
  /** Its words in a report. */
  name: string;
  rtk: { version: string; sha256: string };
  open(): Promise<Rtk | null>;
  subcommands(): Promise<Subcommands | undefined>;
  /** If it is a lock that holds them. */
  probes?: RecordedRuns;
}

/** A comparison, and how it came about. */
export interface GateOutcome extends Comparison {
  /** Null for a first lock. */
  from: OldSide | null;
  /** The lock that was written. */
  updated: string | null;
  notes: string[];
  /** What to do about a change. */
  next: string[];
}

interface GateFindings extends GateOutcome {
  rtk: Rtk;
  settings: Settings;
  rule: HandbookRule;
  newlyBroken: Examined[];
  exclusions: ExclusionReport[];
  leftovers: Leftovers;
  permissions: { results: Examined[]; gaps: GapChange[] };
  calls: CallComparison | null;
}

export function gateReport(found: GateFindings): Report {
  const { rtk, settings, from, results, evidence, changes, behaviours, checkChanges, breaks, newlyBroken } = found;
  const { exclusions, leftovers, updated, notes, rule } = found;
  // With no files in the config file, `handbook` must be told of the installed blocks.
  const mendWith = mendCommand(
    settings.handbook.files.length > 0 ? [] : (leftovers.handbook?.files.map(({ path }) => path) ?? []),
    {},
    rtk,
  );
  const handbook = leftovers.handbook && handbookReport(leftovers.handbook, rtk, mendWith);
  const { gaps } = found.permissions;
  const gapsThatAre = (change: GapChange["change"]): GapChange[] => gaps.filter((gap) => gap.change === change);
  const [opened, closed, open] = [gapsThatAre("opened"), gapsThatAre("closed"), gapsThatAre("open")];
  const unclosed = [...opened, ...open].map(({ finding }) => finding);
  const versions: [string, string] = [from?.rtk.version ?? "", rtk.version];
  const stale = leftovers.stale.map(
    ({ text, ...source }): Entry => ({
      level: "warning",
      title: `this still names ${versions[0]}: ${abridge(text, 70)}`,
      source,
      rows: [],
    }),
  );
  const { calls } = found;
  const callsThatAre = (change: CallFault["change"]): CallFault[] =>
    calls?.faults.filter((one) => one.change === change) ?? [];
  const newFaults = callsThatAre("new").flatMap(({ finding }) => (needsAction(finding) ? finding : []));
  const isOpen = updated === null && changes.length + checkChanges.length + newFaults.length > 0;
  const ok = !isOpen && opened.length === 0 && handbook?.ok !== false;
  const compared = count(results.length, "command");
  const verdict = [
    changes.length > 0 &&
      `${withCommas(changes.length)} of ${compared} changed, in ${count(behaviours.length, "behaviour")}`,
    changes.length === 0 && from && `no change in the hook's answers to ${compared}`,
    checkChanges.length > 0 && `hook check changed on ${withCommas(checkChanges.length)}`,
    newFaults.length > 0 && `${count(newFaults.length, "new fault")} on the probes`,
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
      {
        entries: [
          ...gapEntries([...opened, ...open], rtk),
          ...callEntries(callsThatAre("new"), rtk, updated !== null),
          ...changeEntries(found, newlyBroken, rule, updated === null ? "error" : "notice"),
        ],
      },
      ...(handbook?.ok === false ? handbook.sections : []),
      {
        entries: [
          ...subcommandEntries(leftovers.subcommands),
          ...stale,
          ...strayEntries(leftovers.strays, settings.file),
          ...exclusionEntries(exclusions, rtk),
        ],
      },
      { entries: [...gapEntries(closed, rtk), ...mendedEntries(found), ...callEntries(callsThatAre("mended"), rtk)] },
      { lines: [...notes, ...(calls ? [describeCalls(calls)] : []), describeEvidence(evidence)] },
    ],
    stepsFirst: true,
    next: [
      ...nextSteps(unclosed),
      ...mendingSteps(newlyBroken.flatMap(({ command, findings }) => (found.isOwn(command) ? findings : []))),
      ...mendingSteps(isOpen ? newFaults : []),
      ...editsByHand(leftovers, versions, settings),
      ...(handbook?.next ?? []),
      ...strayCopySteps(leftovers, settings),
      ...(isOpen ? found.next : []),
    ],
    verdict: `${ok ? "OK" : "FAIL"}: ${verdict.filter(Boolean).join("; ")}`,
    ok,
    json: {
      rtk: rtkJson(rtk),
      from: from?.rtk ?? null,
      summary: { commands: results.length, changed: changes.length, evidence, updated, notes },
      results: publicResults(withProbes(found.permissions.results, calls?.results)),
      calls: calls && {
        changed: calls.changed,
        faults: calls.faults.map(({ command, change, finding: { cause, severity, message } }) => ({
          command,
          change,
          cause,
          severity,
          message,
        })),
      },
      permissions: gaps.map(({ command, change, finding: { cause }, before, after }) => ({
        command,
        change,
        cause,
        before,
        after,
      })),
      remedies: [
        ...remediesOf([...unclosed, ...newFaults, ...newlyBroken.flatMap(({ findings }) => findings)]),
        ...editsOf(leftovers.handbook),
      ],
      subcommands: leftovers.subcommands,
      staleMentions: leftovers.stale,
      unlistedCopies: leftovers.strays,
      behaviours: behaviours.map((behaviour) => {
        const { cause, kind, title, changes: all } = behaviour;
        return {
          cause,
          kind,
          title,
          count: all.length,
          example: all[0]?.change,
          claim: claimOf(behaviour, rule),
          mended: behaviour.isMended,
        };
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
