import { unlessFaulty } from "../../base/errors.js";
import { rowsOf } from "../../base/rows.js";
import { kindsFor } from "../../checks/index.js";
import type { Counterexample } from "../../fuzz/suspect.js";
import { type ExamineOptions, examine } from "../../observe/examine.js";
import { titleOf } from "../../report/findings.js";
import type { Section } from "../../report/report.js";
import { partsInForce } from "../../rtk/environment.js";
import type { Rtk } from "../../rtk/open.js";
import { isOlder, PINNED } from "../../rtk/releases.js";
import { describeAnswer } from "../../rtk/reply.js";
import { fits } from "../../rtk/surfaces.js";
import { quote } from "../../shell/edit.js";
import { generatedInput } from "../../subjects/commands/input.js";
import { runsOf } from "../release-runs.js";
import type { Session } from "../session.js";

/** Dry runs, which need only RTK. */
function reproducerOf({ command, finding }: Counterexample, { environment: { agent } }: Rtk): string {
  const hook = agent.payload
    ? `printf '%s' ${quote(JSON.stringify(agent.payload(command)))} | rtk hook ${agent.name}`
    : `rtk hook ${agent.name} ${quote(command)}`;
  const needsCheck = finding.kind === "surface-mismatch" && fits("check", command);
  return needsCheck ? `${hook}\nrtk hook check -- ${quote(command)}` : hook;
}

/** For each finding, what RTK's maintainers need: what is wrong, on which releases, and how to see it. */
export async function bugReports(
  counterexamples: Counterexample[],
  rtk: Rtk,
  session: Session,
  options: ExamineOptions,
): Promise<Section[]> {
  if (counterexamples.length === 0) return [];
  const opened = await Promise.all(Object.keys(PINNED).map((version) => unlessFaulty(() => session.open(version))));
  const rtks = opened.filter((one) => one !== undefined);
  const all = [...rtks.filter(({ sha256 }) => sha256 !== rtk.sha256), rtk].sort(
    (a, b) => +isOlder(b.version, a.version) - +isOlder(a.version, b.version),
  );
  const inputs = counterexamples.map(({ command }) => generatedInput(command));
  const found = await Promise.all(
    all.map((one) => examine(one, inputs, { ...options, kinds: kindsFor("fuzz"), also: ["again"], exact: true })),
  );
  const untried = Object.keys(PINNED).filter((version) => !all.some((one) => one.version === version));
  const setUp = partsInForce(rtk.environment).map(({ label }) => label);
  return counterexamples.flatMap((counterexample): Section[] => {
    const { command, finding, result } = counterexample;
    const tried = all.map((one, index) => {
      const there = found[index]?.find((other) => other.command === command)?.findings;
      return {
        rtk: one,
        has: one === rtk || there?.some(({ kind, cause }) => kind === finding.kind && cause === finding.cause) === true,
      };
    });
    const runs = runsOf(tried, (a, b) => a.has === b.has, false);
    const those = (has: boolean): string =>
      runs.flatMap(({ first, label }) => (first.has === has ? label : [])).join(", ");
    const rows = rowsOf(
      ["what is wrong", finding.message, { prose: true }],
      ["command", command, { pasted: true }],
      [`RTK ${rtk.version} answers`, describeAnswer(result.actual), { pasted: true }],
      ["releases affected", those(true), { prose: true }],
      those(false) && ["not affected", those(false), { prose: true }],
      untried.length > 0 && ["could not be tried", untried.join(", "), { prose: true }],
      setUp.length > 0 && ["set-up", setUp.join(", "), { prose: true }],
    );
    return [
      { title: `Report: ${titleOf(finding)}`, private: true, rows },
      { private: true, snippet: reproducerOf(counterexample, rtk), marks: [] },
    ];
  });
}
