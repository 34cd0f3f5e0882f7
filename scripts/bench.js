// Times the product against baselines taken in the same run. Usage: npm run bench -- [--only PART] [--rounds N] [FILES…]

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

const { values, positionals } = parseArgs({
  options: { only: { type: "string", multiple: true }, rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});
const files = positionals.length > 0 ? positionals : [packageFile("../shared/corpora")];
const context = {
  files,
  rounds: Number(values.rounds),
  commands: [...new Set((await readCorpus(files)).inputs.map(({ command }) => command))],
  old: (await findBinary("0.49.0")).path,
  rtk: (await findBinary("0.50.0")).path,
  scratch: makeScratch().path,
};

const rows = [];
for (const [name, part] of Object.entries({ bulk, scale, chain, document, probes, outputs, doctor, latency })) {
  if (!values.only || values.only.includes(name)) rows.push(...(await part(context)));
}
console.log(markdownTable([["Measure", "Result", "Target", "From"], ...rows]).join("\n"));
