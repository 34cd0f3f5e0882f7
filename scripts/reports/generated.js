// The results of the generated probes and of the questions to each handler: sizes.json and handlers.json for the
// package, and handlers.md for people.

import { markdownTable } from "../../dist/report/markdown.js";
import { askHandlers } from "../../dist/rtk/probes/handlers.js";
import { measureOutputs } from "../../dist/rtk/probes/measure-outputs.js";
import { sizeProbes } from "../../dist/rtk/probes/output-probes.js";
import { shippedResults } from "../../dist/rtk/probes/shipped.js";
import { loadClassifier } from "../../dist/shell/classify.js";
import { changesIn, code, GENERATED, kept, shippedFile, versions } from "./common.js";

const classify = await loadClassifier();
const shipped = (version) => shippedResults(version);

export async function sizeReports(opened) {
  const [probes, byRelease] = [sizeProbes(), []];
  for (const version of versions) {
    const runs = opened.has(version)
      ? await measureOutputs(opened.get(version), probes, classify)
      : shipped(version).sizes;
    const uncounted = (run) => ({ ...run, losses: run.losses?.map(({ sign, facts }) => ({ sign, facts })) });
    const byId = new Map([...runs].map(([{ id }, run]) => [id, uncounted(run)]));
    byRelease.push(probes.map(({ id }) => kept(version, byId.get(id))));
  }
  const rows = probes.map(({ heading, fixture, command }, at) => [
    ...[heading, fixture.name, command],
    changesIn(byRelease.map((runs) => runs[at])),
  ]);
  return [["sizes.json", shippedFile({}, rows)]];
}

export async function handlerReports(opened) {
  const byRelease = [];
  for (const version of versions) {
    const answers = opened.has(version) ? await askHandlers(opened.get(version), classify) : shipped(version).handlers;
    byRelease.push(new Map(answers.map(({ command, ...rest }) => [command, rest])));
  }
  const commands = [...new Set(byRelease.flatMap((answers) => [...answers.keys()]))].sort();
  const rows = commands.map((command) => [
    command,
    changesIn(byRelease.map((answers) => answers.get(command) ?? null)),
  ]);
  const describe = ([version, answers]) =>
    `from ${version}: ${answers ? [...answers.signs, ...(answers.cap ? [`${answers.cap} lines`] : [])].join(", ") || "none" : "no handler"}`;
  const page = [
    "# What each handler does with any tool",
    "",
    `${GENERATED} Each command was run through RTK with a stub in the tool's place. [output-changed](../docs/findings/output-changed.md#handlers) explains the signs.`,
    "",
    ...markdownTable([
      ["Command", "Signs, and where long output is cut"],
      ...rows.map(([command, changes]) => [code(command), Object.entries(changes).map(describe).join("; ")]),
    ]),
  ];
  return [
    ["handlers.json", shippedFile({}, rows)],
    ["handlers.md", `${page.join("\n")}\n`],
  ];
}
