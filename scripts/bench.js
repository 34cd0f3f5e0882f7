// Times the product against baselines taken in the same run. Each part measures one round, as rows of a measure and a number.
// Usage: npm run bench -- [--only PART] [--rounds N] [--against OTHER/dist/cli/main.js] [FILES…]

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { packageFile } from "../dist/base/package-file.js";
import { makeScratch } from "../dist/base/scratch.js";
import { markdownTable } from "../dist/report/markdown.js";
import { findBinary } from "../dist/rtk/binary.js";
import { readCorpus } from "../dist/subjects/commands/read.js";
import { bulk, chain, document, probes, scale } from "./bench/bulk.js";
import { doctor } from "./bench/doctor.js";
import { latency } from "./bench/latency.js";
import { outputs } from "./bench/outputs.js";
import { median } from "./bench/timing.js";

const { values, positionals } = parseArgs({
  options: {
    only: { type: "string", multiple: true },
    rounds: { type: "string", default: "3" },
    against: { type: "string" },
  },
  allowPositionals: true,
});
const files = positionals.length > 0 ? positionals : [packageFile("../shared/corpora")];
const context = {
  files,
  commands: [...new Set((await readCorpus(files)).inputs.map(({ command }) => command))],
  old: (await findBinary("0.49.0")).path,
  rtk: (await findBinary("0.50.0")).path,
  scratch: makeScratch().path,
};

const bins = [packageFile("dist/cli/main.js"), ...(values.against ? [resolve(values.against)] : [])];
const parts = { bulk, scale, chain, document, probes, outputs, doctor, rules: (one) => doctor(one, 10), latency };
const rows = [];
for (const [name, part] of Object.entries(parts)) {
  if (values.only && !values.only.includes(name)) continue;
  // The builds take turns, so that a busy minute slows both. `outputs` calls this build's own code.
  const measured = (name === "outputs" ? bins.slice(0, 1) : bins).map((bin) => ({ bin, rounds: [] }));
  for (let round = 0; round < Number(values.rounds); round++)
    for (const { bin, rounds } of measured) rounds.push(await part({ ...context, bin }));
  const figuresAt = (at) => measured.map(({ rounds }) => median(rounds.map((one) => one[at][1])));
  const show = (figure) => `${Number(figure.toPrecision(3))}`;
  rows.push(...measured[0].rounds[0].map(([measure], at) => [measure, ...figuresAt(at).map(show)]));
}
console.log(markdownTable([["Measure", "This build", "The other"].slice(0, bins.length + 1), ...rows]).join("\n"));
