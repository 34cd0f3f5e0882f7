import pMap from "p-map";
import { chunks } from "../base/lists.js";
import type { CommandCheck } from "../checks/check.js";
import { examplesIn } from "../checks/groups.js";
import { type FindingKind, kindsFor } from "../checks/index.js";
import { type Examined, mergeResults } from "../checks/result.js";
import { checkSnapshot, commandChecks } from "../checks/run.js";
import type { Need, Observed, Snapshot } from "../checks/snapshot.js";
import { type Rtk, withVariant } from "../rtk/open.js";
import type { ProbeResults } from "../rtk/probes/results.js";
import { type Answer, withEvidence } from "../rtk/reply.js";
import { fits, type Surface } from "../rtk/surfaces.js";
import { loadClassifier } from "../shell/classify.js";
import type { Input } from "../subjects/commands/input.js";
import { askerFor, type BulkAsker, mayBatch, type OnProgress } from "./bulk/asker.js";
import { type DistinctInput, distinct, type ObserveOptions, observe, observeAll } from "./commands.js";
import { asksEachProbe, probeInputs, runProbes } from "./probes.js";

export interface ExamineOptions
  extends Pick<ObserveOptions, "exact" | "rule" | "baseline" | "checkCasesOnly" | "runProbes"> {
  /** The checks to run. By default those of `test`. */
  kinds?: FindingKind[];
  /** What to gather beyond the needs of those checks. */
  also?: Need[];
  /** Causes accepted everywhere, each with its reason. */
  known?: Map<string, string>;
  /** Picks the results that a report shows, which are then confirmed alone. By default each cause's example. */
  shown?: ((results: Examined[]) => Examined[]) | null;
  onProgress?: OnProgress;
}

/** Parsed commands and frames are held for this many commands at a time. */
export const CHUNK = 16_384;
/** Up to this many commands, two chunks fit in memory, so one is computed while RTK works on the other. */
const MOST_OVERLAPPED = 4 * CHUNK;
/** Fewer commands than this are asked alone, which takes no longer than a batch and its confirmation. */
const FEWEST_BATCHED = 12;

/** The second round: it adds to a snapshot the controls that one check asks for. */
async function observeControls(
  rtk: Rtk,
  snapshot: Snapshot,
  [kind, check]: [FindingKind, CommandCheck],
  options: ObserveOptions,
): Promise<void> {
  const [{ commandsFor, setUp } = {}, context] = [check.controls, { ...snapshot, classify: await loadClassifier() }];
  const asked = snapshot.observations.flatMap((seen) => commandsFor?.(seen as Observed<Need>, context) ?? []);
  if (asked.length === 0) return;
  const { exact, rule, baseline } = options;
  const needs = check.needs.filter((need) => need !== "check" && need !== "scripts");
  const ask = (on: Rtk) =>
    observeAll(
      on,
      asked.filter((text) => fits("hook", text)),
      needs,
      { exact, rule, baseline, frames: true },
    );
  const controls = await (setUp ? withVariant(rtk, setUp, ask) : ask(rtk));
  snapshot.controls.set(kind, new Map(controls.map((control) => [control.input.command, control])));
}

async function examineChunk(
  rtk: Rtk,
  entries: DistinctInput[],
  options: ExamineOptions & ObserveOptions,
): Promise<Examined[]> {
  const { kinds = kindsFor("test"), also = [], known } = options;
  const checks = commandChecks(kinds);
  const snapshot = await observe(rtk, entries, [...also, ...checks.flatMap(([, { needs }]) => needs)], options);
  await Promise.all(checks.map((check) => observeControls(rtk, snapshot, check, options)));
  return checkSnapshot(snapshot, kinds, await loadClassifier(), known);
}

/** Asks alone about a result that will be shown. If that contradicts a batch, the asker stops batching. */
async function confirm(result: Examined, asker: BulkAsker, old: BulkAsker | undefined): Promise<void> {
  const { command, actual, check, baseline, findings } = result;
  const confirmed = async (by: BulkAsker, surface: Surface, answer: Answer): Promise<Answer> =>
    (await by.confirm(surface, command, answer)) ? withEvidence(answer, "alone") : answer;
  result.actual = await confirmed(asker, "hook", actual);
  if (check && findings.some(({ kind }) => kind === "surface-mismatch"))
    result.check = await confirmed(asker, "check", check);
  if (old && baseline) baseline.hook = await confirmed(old, "hook", baseline.hook as Answer);
}

/** Confirms the results that a report will show. False if a batch proved wrong, so that any earlier answer may be. */
export async function confirmAlone(
  results: Examined[],
  rtk: Rtk,
  baseline: ExamineOptions["baseline"],
): Promise<boolean> {
  const binaries = baseline && !(baseline instanceof Map) ? [rtk, baseline] : [rtk];
  const trusted = binaries.filter(mayBatch);
  const [asker, old] = await Promise.all(binaries.map(askerFor));
  await Promise.all(results.map((result) => confirm(result, asker as BulkAsker, old)));
  return trusted.every(mayBatch);
}

/** Observes each distinct command, runs the checks on it, and returns the results in input order. */
export async function examine(rtk: Rtk, inputs: readonly Input[], options: ExamineOptions = {}): Promise<Examined[]> {
  const { baseline, onProgress, shown = examplesIn } = options;
  const binaries = baseline && !(baseline instanceof Map) ? [rtk, baseline] : [rtk];

  const entries = distinct(inputs);
  let answered = 0;
  const onAnswered = (count: number): void => {
    answered += count;
    onProgress?.("asking RTK", answered, entries.length);
  };
  const alone = shown !== null && entries.length < FEWEST_BATCHED;
  const examineAndSave = async (chunk: DistinctInput[], index: number): Promise<Examined[]> => {
    const part = entries.length > CHUNK ? index : undefined;
    const examined = await examineChunk(rtk, chunk, { ...options, alone, part, onAnswered });
    await Promise.all(binaries.map(async (one) => (await askerFor(one)).checkpoint()));
    return examined;
  };
  // An unknown binary's sample depends on what earlier chunks have covered.
  const overlaps = entries.length <= MOST_OVERLAPPED && binaries.every(({ pinned }) => pinned);
  const trusted = binaries.filter(mayBatch);
  const results = (await pMap(chunks(entries, CHUNK), examineAndSave, { concurrency: overlaps ? 2 : 1 })).flat();
  await confirmAlone(shown?.(results) ?? [], rtk, baseline);
  // Once a batch has proved wrong, any earlier answer may be.
  return trusted.every(mayBatch) ? results : examine(rtk, inputs, options);
}

/** The findings on our own probes, with the faults of the pinned releases accepted. */
export async function examineProbes(
  rtk: Rtk,
  results: ProbeResults,
  { known, exact }: ExamineOptions = {},
): Promise<Examined[]> {
  const kinds: FindingKind[] = ["call-changed", "output-changed"];
  const lists = probeInputs(results, true).map((inputs) =>
    examine(rtk, inputs, { known, kinds, exact: asksEachProbe(rtk, exact) }),
  );
  return (await Promise.all(lists)).reduce(mergeResults);
}

/** The stub probes of the tools that these commands call, run now. */
export async function probesOfTools(rtk: Rtk, commands: string[], options: ExamineOptions): Promise<Examined[]> {
  const calls = commands.map(await loadClassifier());
  return examineProbes(rtk, await runProbes(rtk, { calls, needs: ["calls"], exact: options.exact }), options);
}
