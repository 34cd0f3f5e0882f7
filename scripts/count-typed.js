// Counts how many commands of a corpus could show each fault of RTK's output, and writes grammars/typed-counts.json.
// The guide ranks its warnings by these counts. The commands are only parsed and given to RTK's dry run.
// Usage: node scripts/count-typed.js FILE.jsonl…

import { writeFileSync } from "node:fs";
import { packageFile } from "../dist/base/package-file.js";
import { forecastOutputs } from "../dist/model/output/forecast.js";
import { askerFor, askFrames } from "../dist/observe/bulk/asker.js";
import { openRtk } from "../dist/rtk/open.js";
import { shippedResults } from "../dist/rtk/probes/shipped.js";
import { PINNED } from "../dist/rtk/releases.js";
import { readCorpus } from "../dist/subjects/commands/read.js";

const versions = Object.keys(PINNED);
const commands = (await readCorpus(process.argv.slice(2))).inputs.map(({ command }) => command);
// One release's rewrites serve for all, since the counts are of what agents type.
const rtk = await openRtk({ rtk: versions.at(-1) });
const asker = await askerFor(rtk);
const replies = await askFrames(asker, commands);
const forecasts = versions.map((version) => forecastOutputs(shippedResults(version), asker.classify));

const counts = new Map();
for (const [index, command] of commands.entries()) {
  if (replies[index].kind !== "rewritten") continue;
  const call = asker.classify(command);
  const causes = forecasts.flatMap((forecast) => forecast(call, replies[index]).faults.map(({ cause }) => cause));
  for (const cause of new Set(causes)) counts.set(cause, (counts.get(cause) ?? 0) + 1);
}
rtk.close();

const faults = Object.fromEntries([...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)));
const table = { generatedBy: "scripts/count-typed.js", commands: commands.length, faults };
writeFileSync(packageFile("grammars/typed-counts.json"), `${JSON.stringify(table, null, 2)}\n`);
