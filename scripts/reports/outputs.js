// The output probes' results: outputs.json for the package, and output.md for people.

import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { byText, groupBy } from "../../dist/base/lists.js";
import { faultsShownBy } from "../../dist/model/output/forecast.js";
import { markdownTable } from "../../dist/report/markdown.js";
import { measureOutputs } from "../../dist/rtk/probes/measure-outputs.js";
import { outputProbeSet } from "../../dist/rtk/probes/output-probes.js";
import { recordingOf } from "../../dist/rtk/probes/recordings.js";
import { shippedOutputs } from "../../dist/rtk/probes/shipped.js";
import { STEADY_ENV } from "../../dist/rtk/probes/workbench.js";
import { PLATFORM } from "../../dist/rtk/releases.js";
import { loadClassifier } from "../../dist/shell/classify.js";
import { plainQuote } from "../../dist/shell/edit.js";
import { changesIn, code, examplesCovering, GENERATED, kept, marksOf, shippedFile, versions } from "./common.js";

const { probes, real, replayed } = outputProbeSet();
const classify = await loadClassifier();

const versionOf = (tool) => /\d+(\.\d+)+/.exec(execFileSync(tool, ["--version"], { encoding: "utf8" }))[0];

/** Each probe's run: measured if the release is open, and otherwise as shipped. */
async function resultsOf(version, rtk) {
  if (!rtk) {
    const { runs } = kept(version, shippedOutputs(version));
    const byId = new Map([...runs].map(([{ id }, run]) => [id, run]));
    return { version, runs: probes.map(({ id }) => kept(version, byId.get(id))) };
  }
  const runs = [...(await measureOutputs(rtk, probes, classify)).values()];
  const unchecked = runs.flatMap(({ why }, at) => (why ? `${probes[at].id}: ${why}` : []));
  if (unchecked.length > 0) throw new Error(`probes are unchecked on ${version}:\n${unchecked.join("\n")}`);
  return { version, runs };
}

function dataFile(releases, tools) {
  const faults = Object.fromEntries(
    probes.flatMap(({ fault }) => (fault ? [[fault.cause, { ...fault, cause: undefined }]] : [])),
  );
  const rows = probes.map(({ heading, fixture, command, source, fault }, at) => [
    ...[heading, fixture.name, command, source.file, source.line, fault?.cause ?? null],
    changesIn(releases.map(({ runs }) => runs[at])),
  ]);

  return shippedFile({ platform: PLATFORM, tools, faults }, rows);
}

/** A fixture as lines to paste into bash, in an empty folder. */
function recipeOf({ name, files, script }) {
  const folders = [...new Set(Object.keys(files).map(dirname))].filter((folder) => folder !== ".");
  const writes = Object.entries(files).map(([path, text]) => `printf %s ${plainQuote(text)} > ${plainQuote(path)}`);
  const lines = [...(folders.length > 0 ? [`mkdir -p ${folders.join(" ")}`] : []), ...writes, script.trimEnd()];
  return [`### ${name}`, "", "```sh", ...lines.filter(Boolean), "```", ""];
}

function page(releases, tools) {
  const found = releases.flatMap(({ version, runs }) =>
    probes.flatMap((probe, at) =>
      runs[at].verdict === "misleading"
        ? { ...faultsShownBy(probe, runs[at])[0], command: probe.id, probe, version }
        : [],
    ),
  );
  const examples = [...groupBy(found, ({ cause }) => cause)]
    .sort(([a], [b]) => byText(a, b))
    .flatMap(([, group]) => examplesCovering(group));
  const rows = examples.map((same) => {
    const { cause, harm, what, when, probe } = same[0];
    const fixture = `[${probe.fixture.name}](#${probe.fixture.name})`;
    return [code(cause), harm, what.replaceAll("|", "\\|"), when, code(probe.command), fixture, ...marksOf(same)];
  });
  const count = (verdict) => releases.map(({ runs }) => String(runs.filter((run) => run.verdict === verdict).length));
  const fixtures = new Map(examples.map(([{ probe }]) => [probe.fixture.name, probe.fixture]));
  const listOf = (names) => names.map((name) => `${name} ${tools[name]}`).join(", ");
  return [
    "# What RTK prints, by release",
    "",
    `${GENERATED} Each of ${probes.length} [output probes](../docs/findings/output-changed.md) is run as typed, and as the hook rewrites it under RTK's default config, on ${PLATFORM}. The fixtures are made to provoke faults, so the counts are no rates in the field. The outputs are measured; what each must hold, and the sentences on the faults, are model-labelled.`,
    "",
    `Run for real: ${listOf(real)}. Replayed from recordings: ${listOf(replayed)}.`,
    "",
    ...markdownTable([
      ["Probes", ...versions],
      ["Not rewritten", ...count("not-rewritten")],
      ["The same output", ...count("same")],
      ["Shortened, with the facts kept or the cut announced", ...count("shortened")],
      ["Misleading", ...count("misleading")],
      [
        "Faults that these show",
        ...versions.map((one) =>
          String(new Set(found.flatMap(({ version, cause }) => (version === one ? cause : []))).size),
        ),
      ],
    ]),
    "",
    "## Faults",
    "",
    "\"yes\" means that the release has the fault on that very command. To reproduce one, paste its fixture into bash in an empty folder. Run the command there, and then what `rtk rewrite 'COMMAND'` prints. If the command changes the folder, make the fixture anew between the two.",
    "",
    ...markdownTable([["Cause", "Harm", "What is wrong", "When", "Command", "Fixture", ...versions], ...rows]),
    "",
    "## Fixtures",
    "",
    "All are made and run with these variables:",
    "",
    "```sh",
    ...Object.entries(STEADY_ENV).map(([name, value]) => `export ${name}=${plainQuote(value)}`),
    "```",
    "",
    ...[...fixtures].sort(([a], [b]) => byText(a, b)).flatMap(([, fixture]) => recipeOf(fixture)),
  ];
}

export async function outputReports(opened) {
  const releases = [];
  for (const version of versions) releases.push(await resultsOf(version, opened.get(version)));
  const tools = Object.fromEntries([
    ...real.map((tool) => [tool, versionOf(tool)]),
    ...replayed.map((tool) => [tool, recordingOf(tool).version]),
  ]);
  return [
    ["outputs.json", dataFile(releases, tools)],
    ["output.md", page(releases, tools).join("\n")],
  ];
}
