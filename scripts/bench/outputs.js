import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { openRtk } from "../../dist/rtk/open.js";
import { measureOutputs } from "../../dist/rtk/probes/measure-outputs.js";
import { outputProbeSet } from "../../dist/rtk/probes/output-probes.js";
import { openWorkbench } from "../../dist/rtk/probes/workbench.js";
import { loadClassifier } from "../../dist/shell/classify.js";

async function elapsed(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** Each probe as typed and as rewritten, one after another. Asking the hook and making the fixtures are not counted. */
async function inTurn(rtk, probes, folder, classify) {
  const bench = await openWorkbench(rtk, folder, classify);
  for (const probe of new Map(probes.map((one) => [one.fixture.key, one])).values()) await bench.typed(probe);
  return elapsed(async () => {
    for (const probe of probes) {
      await bench.typed(probe);
      await bench.throughRtk(probe);
    }
  });
}

/** A pass of all the output probes with an empty cache, from opening the binary on. */
export async function outputs(context) {
  const [{ probes }, classify, cache] = [outputProbeSet(), await loadClassifier(), process.env.XDG_CACHE_HOME];
  const folder = () => mkdtempSync(join(context.scratch, "outputs-"));
  process.env.XDG_CACHE_HOME = folder();
  let [rtk, runs] = [];
  const cold = await elapsed(async () => {
    rtk = await openRtk({ rtk: context.rtk });
    runs = await measureOutputs(rtk, probes, classify);
  });
  const alone = await inTurn(
    rtk,
    probes.filter((probe) => runs.get(probe).bytes),
    folder(),
    classify,
  );
  rtk.close();
  if (cache === undefined) delete process.env.XDG_CACHE_HOME;
  else process.env.XDG_CACHE_HOME = cache;
  return [[`All ${probes.length} output probes, cold, times their commands one after another`, cold / alone]];
}
