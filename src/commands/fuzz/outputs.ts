import type { Row } from "../../base/rows.js";
import { count } from "../../base/words.js";
import { isError } from "../../checks/check.js";
import type { CommandFinding } from "../../checks/index.js";
import type { Examined } from "../../checks/result.js";
import { publicResults, resultFinding } from "../../checks/result.js";
import type { OutputSearch } from "../../fuzz/outputs.js";
import { searchOutputs } from "../../fuzz/outputs.js";
import { examineProbes } from "../../observe/examine.js";
import { findingEntry } from "../../report/findings.js";
import type { Entry } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";
import type { OutputProbe } from "../../rtk/probes/output-probes.js";
import { worstFirst } from "../../rtk/probes/results.js";
import { textOf } from "../../rtk/reply.js";

/** Lines to paste into bash in an empty folder: the fixture, the command, and what RTK makes of it. */
const reproductionOf = ({ fixture, command }: OutputProbe, rewrite: string): string[] => [
  ...fixture.script.split("\n"),
  `${command} # as typed`,
  `${rewrite} # through RTK`,
];

/** What `fuzz --run-probes` adds to the report. With another binary, what only this one does wrong is an error. */
export async function fuzzOutputs(rtk: Rtk, search: OutputSearch, known: Map<string, string>) {
  const { counterexamples, compared } = await searchOutputs(rtk, search);
  const found = counterexamples.map(async ({ probe, loss, isNew, seen }) => {
    const outputs = new Map([[probe, { verdict: "misleading" as const, losses: [loss] }]]);
    const [result] = (await examineProbes(rtk, { calls: [], outputs }, { known })) as [Examined];
    const finding = { ...(result.findings[0] as CommandFinding), severity: isNew ? "error" : "warning" } as const;
    const reproduction = reproductionOf(probe, textOf(result.actual) ?? "");
    const entry: Entry = {
      ...findingEntry(finding, { rtk }),
      word: isNew && !finding.known ? "new error" : undefined,
      source: null,
      rows: [
        ["command", probe.command],
        ["seen in", count(seen, "run"), { prose: true }],
        ...reproduction.map((line, at): Row => [at === 0 ? "reproduce" : "", line, { pasted: true }]),
      ],
    };
    const findings = [{ ...resultFinding(finding), new: isNew, seen, reproduction: reproduction.join("\n") }];
    return { finding, entry, json: { ...[...publicResults([result])][0], findings } };
  });
  return {
    found: (await Promise.all(found)).sort(
      (a, b) => +isError(b.finding) - +isError(a.finding) || worstFirst(a.finding, b.finding),
    ),
    compared,
  };
}
