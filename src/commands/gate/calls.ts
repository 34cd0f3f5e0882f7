import { isDeepStrictEqual } from "node:util";
import { abridge } from "../../base/escape.js";
import { groupBy } from "../../base/lists.js";
import { count } from "../../base/numbers.js";
import { faultsOfRun } from "../../checks/call-changed/signs.js";
import { isError } from "../../checks/check.js";
import type { Finding } from "../../checks/index.js";
import { type ExamineOptions, examine } from "../../engine/examine.js";
import type { Occurrence } from "../../engine/groups.js";
import { examineProbes } from "../../engine/probes.js";
import { accept, type Examined } from "../../engine/result.js";
import type { CallProbe } from "../../probes/probes.js";
import type { ProbeRun } from "../../probes/run.js";
import { addRemedies } from "../../remedies/index.js";
import { describeRun, findingEntry } from "../../report/findings.js";
import { type Entry, type Row, rowsOf } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";
import { loadClassifier } from "../../shell/classify.js";

/** By each probe's command. Null where it is not rewritten. */
export type RecordedRuns = Map<string, ProbeRun | null>;

/** A fault that only one of the two releases has on a probe. */
export interface CallFault extends Occurrence {
  change: "new" | "mended";
  before: ProbeRun | null;
}

export interface CallComparison {
  results: Examined[];
  faults: CallFault[];
  /** The probes whose calls or exit codes differ at all. */
  changed: { command: string; before: ProbeRun | null; after: ProbeRun | null }[];
}

export const runsIn = (probed: Examined[]): RecordedRuns =>
  new Map(probed.map(({ command, run }) => [command, run ?? null]));

/** Each new fault gets the remedy that `check` would offer for the probe's command. */
async function addExclusions(rtk: Rtk, faults: CallFault[], probed: Examined[]): Promise<void> {
  const inputs = faults.map(({ result: { input } }) => ({ ...input, probe: undefined, case: undefined }));
  const asTyped = inputs.length > 0 ? await examine(rtk, inputs, { kinds: ["call-changed"], probed }) : [];
  await addRemedies(rtk, asTyped);
  for (const { command, finding } of faults) {
    const same = asTyped.find((one) => one.command === command)?.findings.find(({ cause }) => cause === finding.cause);
    finding.remedy = same?.remedy ?? undefined;
  }
}

/** Judges both sides by today's signs. A fault that is known of other releases is new all the same. */
export async function compareCalls(rtk: Rtk, old: RecordedRuns, options: ExamineOptions): Promise<CallComparison> {
  const [results, classify] = [await examineProbes(rtk, options), await loadClassifier()];
  const changed = results.flatMap((result) => {
    const [before, after] = [old.get(result.command), result.run ?? null];
    return before === undefined || isDeepStrictEqual(before, after) ? [] : { result, before, after };
  });
  const faults = changed.flatMap(({ result, before, after }) => {
    const findingsOf = (run: ProbeRun | null): Finding[] =>
      faultsOfRun(result.input.probe as CallProbe, run, classify).map((one) =>
        accept("call-changed", one, [], options.known),
      );
    const only = (change: CallFault["change"], own: Finding[], others: Finding[]): CallFault[] =>
      own
        .filter(({ cause }) => !others.some((other) => other.cause === cause))
        .map((finding) => ({ command: result.command, result, finding, change, before }));
    const [then, now] = [findingsOf(before), findingsOf(after)];
    return [...only("new", now, then), ...only("mended", then, now)];
  });
  const fresh = faults.filter(({ change, finding }) => change === "new" && isError(finding));
  await addExclusions(rtk, fresh, results);
  return { results, faults, changed: changed.map(({ result: { command }, ...sides }) => ({ command, ...sides })) };
}

/** `isAccepted`: the lock is being updated, so a new fault asks for nothing. */
export const callEntries = (faults: CallFault[], rtk: Rtk, isAccepted = false): Entry[] =>
  [...groupBy(faults, ({ finding }) => finding.cause).values()].map((members) => {
    const [first, ...rest] = members as [CallFault, ...CallFault[]];
    const { change, command, result, finding, before } = first;
    const then: Row = ["before", describeRun(before)];
    const also = rowsOf(rest.length > 0 && ["also", abridge(rest.map((one) => one.command).join("; "), 160)]);
    const entry = findingEntry(first, { rtk }, then, ...also);
    if (change === "new") return { ...entry, level: isAccepted ? "notice" : entry.level, word: "new fault" };
    const rows: Row[] = [["command", command], then, ["now", describeRun(result.run)], ...also];
    return { ...entry, level: "notice", word: change, message: `before this release, ${finding.message}`, rows };
  });

export const describeCalls = ({ results, changed }: CallComparison): string =>
  `Ran ${count(results.filter(({ run }) => run).length, "probe")}; the calls or exit codes of ${changed.length} changed.`;
