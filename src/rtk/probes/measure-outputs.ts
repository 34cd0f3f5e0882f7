import { statSync } from "node:fs";
import { sha256 } from "../../base/digest.js";
import { groupBy, once } from "../../base/lists.js";
import { makeScratch } from "../../base/scratch.js";
import type { Classify } from "../../shell/classify.js";
import type { Rtk } from "../open.js";
import { textOf } from "../reply.js";
import { Store } from "../store.js";
import { factsIn, failedStatements, isSameText, lossesIn } from "./oracles.js";
import { type OutputProbe, outputProbeSet } from "./output-probes.js";
import { recordingOf } from "./recordings.js";
import { describeLoss, handlerOf, type OutputRun } from "./results.js";
import { openWorkbench, realTools, Unchecked, type Workbench } from "./workbench.js";

/** Tells one build of a tool from another without starting it. */
function buildOf(path?: string): unknown {
  const file = path && statSync(path);
  return file && [path, file.size, file.mtimeMs];
}

async function compareWithTyped(bench: Workbench, probe: OutputProbe): Promise<OutputRun> {
  const { row } = probe;
  const typed = await bench.typed(probe);
  const [wrong] = failedStatements({ ...row, capped: false }, typed, typed);
  if (wrong) throw new Unchecked(`the probe is in error, since the typed command ${wrong}`);
  // A generated command may have options that exclude each other, and a project may lack what a command reads.
  if (row.facts && typed.code > 2) throw new Unchecked("the command fails without RTK too");
  const hasFacts = (): boolean => Object.values(row.facts ?? {}).some((one) => factsIn(typed.text, one).length > 0);
  if (probe.fixture.project && (typed.code !== 0 || !hasFacts()))
    throw new Unchecked("the command prints nothing here that could be looked for");
  const got = await bench.throughRtk(probe, typed);
  const losses = row.facts && lossesIn(row, typed, got, got.recalled);
  const failed = losses?.map(describeLoss) ?? failedStatements(row, typed, got, got.recalled);
  const bytes: OutputRun["bytes"] = [Buffer.byteLength(typed.text), Buffer.byteLength(got.text)];
  const sizes = row.facts ? { bytes, lines: typed.text.split("\n").length - 1 } : { bytes };
  if (failed.length > 0) return { verdict: "misleading", ...sizes, ...(losses ? { losses } : { failed }) };
  return { verdict: isSameText(typed, got) ? "same" : "shortened", ...sizes };
}

function asUnchecked(error: unknown): OutputRun {
  if (!(error instanceof Unchecked)) throw error;
  return { verdict: "unchecked", why: error.message };
}

/** Runs a probe as typed and as RTK rewrites it, and compares the two outputs. */
export type Measure = (probe: OutputProbe) => Promise<OutputRun>;

/** Gives `task` a way to measure probes. Without `isCached` each is run anew, as one in the user's project must be. */
export async function withMeasure<T>(
  rtk: Rtk,
  classify: Classify,
  isCached: boolean,
  task: (measure: Measure) => Promise<T>,
): Promise<T> {
  const [tools, scratch] = [realTools(), makeScratch()];
  const setting = [rtk.sha256, rtk.version, [...tools.values()].map(buildOf)];
  const store = new Store("outputs-1", sha256(JSON.stringify(setting)).slice(0, 32));
  const recorded = outputProbeSet().replayed.flatMap((tool) => recordingOf(tool).calls);
  const callsIn = groupBy(recorded, ({ fixture }) => fixture);
  const absent = [...tools].flatMap(([name, path]) => (path ? [] : name));
  // A run that finds everything in the cache needs no workbench.
  const bench = once(() => openWorkbench(rtk, scratch.path, classify));

  const measure: Measure = async (probe) => {
    const { command, row, fixture } = probe;
    const rewrite = textOf(await rtk.hook(command));
    if (rewrite === null) return { verdict: "not-rewritten" };
    const words = `bash ${command} ${fixture.script}`.split(/[^\w.^{}-]+/);
    const missing = absent.find((name) => words.includes(name));
    if (missing) return { verdict: "unchecked", why: `${missing} is not installed` };
    const key = JSON.stringify([rewrite, { ...row, fault: null }, fixture.key, callsIn.get(fixture.key)]);
    const handler = classify(rewrite).commands.map(handlerOf).findLast(Boolean);
    const compare = async (): Promise<OutputRun> => ({ ...(await compareWithTyped(await bench(), probe)), handler });
    return (isCached ? store.remember(key, compare) : compare()).catch(asUnchecked);
  };
  return task(measure).finally(() => {
    scratch.remove();
    store.save();
  });
}

export const measureOutputs = (
  rtk: Rtk,
  probes: OutputProbe[],
  classify: Classify,
): Promise<Map<OutputProbe, OutputRun>> =>
  withMeasure(rtk, classify, !probes.some(({ fixture }) => fixture.project), async (measure) => {
    return new Map(await Promise.all(probes.map(async (probe) => [probe, await measure(probe)] as const)));
  });
