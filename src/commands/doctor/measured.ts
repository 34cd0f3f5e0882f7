// With `--run-probes`, `doctor` measures what RTK does to the output of our own read-only commands in this project.

import { abridge } from "../../base/escape.js";
import type { Row } from "../../base/rows.js";
import type { Finding } from "../../checks/index.js";
import type { Examined } from "../../checks/result.js";
import { type OutputForecast, shareSaved } from "../../model/output/forecast.js";
import { type ExamineOptions, examineProbes } from "../../observe/examine.js";
import type { Section } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";
import { type OutputRun, type OutputRuns, type ProbeLabel, worstFirst } from "../../rtk/probes/results.js";

const isMeasured = ([, { bytes }]: [ProbeLabel, OutputRun]): boolean => Boolean(bytes?.[0]);

/** A result for each command that printed something here. Its findings and its saving are this project's own. */
export async function measuredResults(rtk: Rtk, runs: OutputRuns, { known }: ExamineOptions): Promise<Examined[]> {
  const results = await examineProbes(rtk, { calls: [], outputs: new Map([...runs].filter(isMeasured)) }, { known });
  return results.map((result) => {
    const [[, { verdict, bytes }]] = result.input.outputRuns as [[ProbeLabel, OutputRun]];
    return { ...result, output: { verdict: verdict as OutputForecast["verdict"], saved: shareSaved(bytes) } };
  });
}

/** Only counts are shown, and nothing of what the project's files hold. */
export function measuredSection(results: Examined[]): Section {
  const rows = results.flatMap(({ command, findings, output }): Row[] => {
    const saving = `RTK saves ${Math.round(100 * (output?.saved ?? 0))}%`;
    const losses = findings.toSorted(worstFirst).map(({ message }) => message);
    const text =
      output?.verdict === "same"
        ? "the same"
        : `${losses.join("; ") || "none of what we looked for is missing"}. ${saving}`;
    return [[abridge(command, 36), text, { prose: true, tone: losses.length > 0 ? "warn" : undefined }]];
  });
  return {
    title: "Measured in this project, by looking in RTK's output for each commit, name or line that the tool prints:",
    rows,
  };
}

/** Whether a warning from the shipped probes is about a tool that has been measured here, which says more. */
export const isSuperseded = ({ kind, cause }: Finding, measured: Examined[]): boolean =>
  kind === "output-changed" &&
  measured.some(({ input }) => cause.startsWith(`${input.outputRuns?.[0]?.[0].heading.replace(" ", "-")}-`));
