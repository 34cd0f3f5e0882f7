import { statSync } from "node:fs";
import { sha256 } from "../../base/digest.js";
import { groupBy } from "../../base/lists.js";
import { makeScratch } from "../../base/scratch.js";
import type { Classify } from "../../shell/classify.js";
import type { Rtk } from "../open.js";
import { textOf } from "../reply.js";
import { Store } from "../store.js";
import type { OutputProbe } from "./output-probes.js";
import { outputProbeSet } from "./output-probes.js";
import { recordingOf } from "./recordings.js";
import type { OutputRun } from "./results.js";
import { handlerOf } from "./results.js";
import { failedStatements, isSameText } from "./statements.js";
import { openWorkbench, realTools, Unchecked, type Workbench } from "./workbench.js";

/** Tells one build of a tool from another without starting it. */
function buildOf(path?: string): unknown {
  const file = path && statSync(path);
  return file && [path, file.size, file.mtimeMs];
}

/** Gives `task` a way to open the workbench, which a run that finds all in the cache never needs. */
function withWorkbench<T>(
  rtk: Rtk,
  classify: Classify,
  task: (open: () => Promise<Workbench>) => Promise<T>,
): Promise<T> {
  const scratch = makeScratch();
  let opening: Promise<Workbench> | undefined;
  return task(() => (opening ??= openWorkbench(rtk, scratch.path, classify))).finally(scratch.remove);
}

async function compareWithTyped(bench: Workbench, probe: OutputProbe): Promise<OutputRun> {
  const typed = await bench.typed(probe);
  const [wrong] = failedStatements({ ...probe.row, capped: false }, typed, typed);
  if (wrong) throw new Unchecked(`the probe is in error, since the typed command ${wrong}`);
  const got = await bench.throughRtk(probe);
  const failed = failedStatements(probe.row, typed, got, got.recalled);
  const bytes: OutputRun["bytes"] = [Buffer.byteLength(typed.text), Buffer.byteLength(got.text)];
  if (failed.length > 0) return { verdict: "misleading", bytes, failed };
  return { verdict: isSameText(typed, got) ? "same" : "shortened", bytes };
}

function asUnchecked(error: unknown): OutputRun {
  if (!(error instanceof Unchecked)) throw error;
  return { verdict: "unchecked", why: error.message };
}

/** Runs each probe as typed and as RTK rewrites it, and holds both outputs to the probe's statements. */
export async function measureOutputs(
  rtk: Rtk,
  probes: OutputProbe[],
  classify: Classify,
): Promise<Map<OutputProbe, OutputRun>> {
  const tools = realTools();
  const setting = [rtk.sha256, rtk.version, [...tools.values()].map(buildOf)];
  const store = new Store("outputs-1", sha256(JSON.stringify(setting)).slice(0, 32));
  const recorded = outputProbeSet().replayed.flatMap((tool) => recordingOf(tool).calls);
  const callsIn = groupBy(recorded, ({ fixture }) => fixture);
  const absent = [...tools].flatMap(([name, path]) => (path ? [] : name));

  const measure = async (probe: OutputProbe, open: () => Promise<Workbench>): Promise<OutputRun> => {
    const { command, row, fixture } = probe;
    const rewrite = textOf(await rtk.hook(command));
    if (rewrite === null) return { verdict: "not-rewritten" };
    const words = `bash ${command} ${fixture.script}`.split(/[^\w.-]+/);
    const missing = absent.find((name) => words.includes(name));
    if (missing) return { verdict: "unchecked", why: `${missing} is not installed` };
    const key = JSON.stringify([rewrite, { ...row, fault: null }, fixture.key, callsIn.get(fixture.key)]);
    const handler = classify(rewrite).commands.map(handlerOf).findLast(Boolean);
    const compare = async (): Promise<OutputRun> => ({ ...(await compareWithTyped(await open(), probe)), handler });
    return store.remember(key, compare).catch(asUnchecked);
  };
  const runs = await withWorkbench(rtk, classify, (open) =>
    Promise.all(probes.map(async (probe) => [probe, await measure(probe, open)] as const)),
  ).finally(() => store.save());
  return new Map(runs);
}
