// The stub probes' results: calls.json for the package, and calls.md for people.

import { byText, groupBy } from "../../dist/base/lists.js";
import { faultsOfRun } from "../../dist/checks/call-changed/signs.js";
import { isError } from "../../dist/checks/check.js";
import { markdownTable } from "../../dist/report/markdown.js";
import { probeSet } from "../../dist/rtk/probes/probes.js";
import { runRewritesOf } from "../../dist/rtk/probes/run.js";
import { shippedResults } from "../../dist/rtk/probes/shipped.js";
import { loadClassifier } from "../../dist/shell/classify.js";
import { changesIn, code, examplesCovering, GENERATED, kept, marksOf, shippedFile, versions } from "./common.js";

const { probes } = probeSet();
const classify = await loadClassifier();

/** Each probe's rewrite and run: measured if the release is open, and otherwise as shipped. */
async function resultsOf(version, rtk) {
  if (rtk) return runRewritesOf(rtk, probes, classify);
  const shipped = shippedResults(version)?.calls;
  return probes.map((probe) =>
    kept(
      version,
      shipped?.find((call) => call.probe === probe),
    ),
  );
}

/** A row for each probe and fault, with the releases that have it. */
function page(byRelease) {
  const probed = byRelease.map((results) =>
    results.map(({ run }, at) => ({
      run,
      command: probes[at].command,
      faults: faultsOfRun(probes[at], run, classify),
    })),
  );
  const found = probed.flatMap((results, nth) =>
    results.flatMap(({ command, faults }) => faults.map((one) => ({ ...one, command, version: versions[nth] }))),
  );
  const rowsOf = (severity) =>
    [
      ...groupBy(
        found.filter((one) => one.severity === severity),
        ({ cause }) => cause,
      ),
    ]
      .sort(([a], [b]) => byText(a, b))
      .flatMap(([, group]) => examplesCovering(group))
      .map((same) => [
        code(same[0].cause),
        severity,
        code(same[0].command),
        same.at(-1).message.replaceAll("|", "\\|"),
        ...marksOf(same),
      ]);
  const total = (name, holds) => [name, "", "", "", ...probed.map((results) => String(results.filter(holds).length))];
  return [
    "# What reaches the tool, by release",
    "",
    `${GENERATED} Each row is a cause of [changed calls](../docs/findings/call-changed.md) among the ${probed[0].length} probes, with a probe that shows it. "yes" means that the release has that fault on that very probe; the words are of the last such release. Calls and exit codes are measured; what the tools' options mean is model-labelled.`,
    "",
    ...markdownTable([
      ["Cause", "Severity", "Probe", "What happens", ...versions],
      total("Probes that are rewritten", ({ run }) => run),
      total("Of these, with an error", ({ faults }) => faults.some(isError)),
      ...rowsOf("error"),
      ...rowsOf("warning"),
    ]),
  ];
}

export async function callReports(opened) {
  const byRelease = [];
  for (const version of versions) byRelease.push(await resultsOf(version, opened.get(version)));
  const rows = probes.map(({ command }, at) => [
    command,
    changesIn(byRelease.map((results) => [results[at].rewrite, results[at].run])),
  ]);
  return [
    ["calls.json", shippedFile({}, rows)],
    ["calls.md", `${page(byRelease).join("\n")}\n`],
  ];
}
