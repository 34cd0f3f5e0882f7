import { isDeepStrictEqual } from "node:util";
import { SetupError } from "../../base/errors.js";
import { diffFindings, type FindingChange } from "../../engine/diff.js";
import type { ExamineOptions } from "../../engine/examine.js";
import { runOutputProbes } from "../../engine/forecasts.js";
import { checkRuns, examineProbes, type ProbeRuns, shippedRuns, uncheckedProbes } from "../../engine/probes.js";
import type { Examined } from "../../engine/result.js";
import type { RecordedRuns } from "../../lock/lock.js";
import type { OutputRun, OutputRuns } from "../../probes/output-run.js";
import type { ProbeRun } from "../../probes/run.js";
import { type Rtk, withoutRules } from "../../rtk/open.js";
import type { GateRun, OldSide } from "./old-side.js";

export interface ProbeComparison extends Required<ProbeRuns> {
  /** Of the stub probes. */
  results: Examined[];
  /** The stub probes whose calls or exit codes differ at all. */
  changed: { command: string; before: ProbeRun | null; after: ProbeRun | null }[];
}

const callsIn = (probed: Examined[]): RecordedRuns => new Map(probed.map(({ command, run }) => [command, run ?? null]));

/** What the probes gave on the old side: as the lock has it, or else run now. */
async function oldRuns(side: OldSide | null, now: OutputRuns, options: ExamineOptions): Promise<ProbeRuns> {
  const { probes, outputs } = side?.lock ?? {};
  const opened = probes && outputs ? null : await side?.open();
  const old = opened && (await withoutRules(opened));
  const stored =
    outputs &&
    new Map(
      [...now.keys()].flatMap((probe) => (outputs.has(probe.id) ? [[probe, outputs.get(probe.id) as OutputRun]] : [])),
    );
  return {
    calls: probes ?? (old ? callsIn(await examineProbes(old, options)) : undefined),
    outputs: stored ?? (old ? await runOutputProbes(old) : undefined),
  };
}

/** Judges both sides by today's checks. A probe that one side could not check shows no change. */
async function diffRuns({ rtk, options }: GateRun, before: ProbeRuns, now: ProbeRuns): Promise<FindingChange[]> {
  const oldById = new Map([...(before.outputs ?? [])].map(([{ id }, run]) => [id, run]));
  const outputs = new Map(
    [...(now.outputs ?? [])].map(([probe, run]) => {
      const old = oldById.get(probe.id);
      return [probe, old && old.verdict !== "unchecked" && run.verdict !== "unchecked" ? old : run];
    }),
  );
  const [old, fresh] = await Promise.all([
    checkRuns(rtk, { calls: before.calls, outputs }, options),
    checkRuns(rtk, now, options),
  ]);
  return fresh.flatMap((results, index) => diffFindings(old[index], results));
}

/** Runs our probes on both sides. A fault that is known of other releases is new all the same. */
export async function diffProbes(
  run: GateRun,
  rtk: Rtk,
  side: OldSide | null,
  isUpdate: boolean,
): Promise<[ProbeComparison, FindingChange[]]> {
  const [results, outputs] = [await examineProbes(rtk, run.options), await runOutputProbes(rtk)];
  const [calls, before] = [callsIn(results), await oldRuns(side, outputs, run.options)];
  const isUpgrade = side !== null && !side.isSameRelease;
  if (isUpgrade && !before.calls && !isUpdate)
    throw new SetupError(
      "the lock holds no probes, and its release cannot be had; name that with --from, or store them with --update",
    );
  if (isUpgrade && !before.outputs)
    run.log.push({
      what: "changes in what RTK prints",
      why: "the lock holds no output probes, and its release cannot be had",
    });
  run.log.push(...uncheckedProbes(outputs));
  const changed = [...calls].flatMap(([command, after]) => {
    const then = before.calls?.get(command);
    return then === undefined || isDeepStrictEqual(then, after) ? [] : { command, before: then, after };
  });
  // Within one release, a difference in output comes of this machine's tools, so it is no new fault.
  return [
    { results, changed, calls, outputs },
    await diffRuns(run, { ...before, outputs: isUpgrade ? before.outputs : undefined }, { calls, outputs }),
  ];
}

export async function diffShipped(run: GateRun, side: OldSide | null): Promise<FindingChange[] | undefined> {
  const before = side && side.rtk.version !== run.rtk.version ? shippedRuns(side.rtk.version) : undefined;
  const now = before && shippedRuns(run.rtk.version);
  return before && now && diffRuns(run, before, now);
}
