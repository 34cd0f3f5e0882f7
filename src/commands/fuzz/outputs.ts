import type { Row } from "../../base/rows.js";
import { count } from "../../base/words.js";
import { isError } from "../../checks/check.js";
import type { CommandFinding } from "../../checks/index.js";
import { type Examined, publicResults, resultFinding } from "../../checks/result.js";
import { type OutputSearch, searchOutputs } from "../../fuzz/outputs.js";
import { examineProbes } from "../../observe/examine.js";
import { findingEntry } from "../../report/findings.js";
import type { Entry } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";
import type { OutputProbe } from "../../rtk/probes/output-probes.js";
import { faultOfLoss, worstFirst } from "../../rtk/probes/results.js";
import { measuredRelease, shippedResults } from "../../rtk/probes/shipped.js";
import { textOf } from "../../rtk/reply.js";

/** Lines to paste into bash in an empty folder: the fixture, the command, and what RTK makes of it. */
const reproductionOf = ({ fixture, command }: OutputProbe, rewrite: string): string[] => [
  ...fixture.script.split("\n"),
  `${command} # as typed`,
  `${rewrite} # through RTK`,
];

/** The causes that the shipped results already show for this release. */
function familiarCauses({ version }: Rtk): Set<string> {
  const runs = [...(shippedResults(measuredRelease(version) ?? version)?.sizes ?? [])];
  return new Set(
    runs.flatMap(([{ heading }, { losses = [] }]) => losses.map((loss) => faultOfLoss(heading, loss).cause)),
  );
}

/** What `fuzz --run-probes` adds to the report. With another binary, what only this one does wrong is an error. */
export async function fuzzOutputs(rtk: Rtk, search: OutputSearch, known: Map<string, string>) {
  const { counterexamples, compared } = await searchOutputs(rtk, search);
  const familiar = familiarCauses(rtk);
  const found = counterexamples.map(async ({ probe, loss, isNew: isOwn, seen }) => {
    const outputs = new Map([[probe, { verdict: "misleading" as const, losses: [loss] }]]);
    const [result] = (await examineProbes(rtk, { calls: [], outputs }, { known })) as [Examined];
    const finding = { ...(result.findings[0] as CommandFinding), severity: isOwn ? "error" : "warning" } as const;
    const isNew = isOwn || !familiar.has(finding.cause);
    const reproduction = reproductionOf(probe, textOf(result.actual) ?? "");
    const entry: Entry = {
      ...findingEntry(finding, { rtk }),
      word: isNew && !finding.known ? `new ${finding.severity}` : undefined,
      source: null,
      rows: [
        ["command", probe.command],
        ["seen in", count(seen, "run"), { prose: true }],
        ...reproduction.map((line, at): Row => [at === 0 ? "reproduce" : "", line, { pasted: true }]),
      ],
    };
    const findings = [{ ...resultFinding(finding), new: isNew, seen, reproduction: reproduction.join("\n") }];
    return { finding, isNew, entry, json: { ...[...publicResults([result])][0], findings } };
  });
  return {
    found: (await Promise.all(found)).sort(
      (a, b) => +isError(b.finding) - +isError(a.finding) || +b.isNew - +a.isNew || worstFirst(a.finding, b.finding),
    ),
    compared,
  };
}
