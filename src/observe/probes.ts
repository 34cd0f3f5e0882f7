import { groupBy } from "../base/lists.js";
import { realPath } from "../base/paths.js";
import { count } from "../base/words.js";
import { causeOf } from "../checks/call-changed/signs.js";
import type { Need } from "../checks/snapshot.js";
import { NO_SET_UP } from "../rtk/environment.js";
import { type Rtk, withoutRules, withVariant } from "../rtk/open.js";
import { probeSet } from "../rtk/probes/probes.js";
import type { OutputRun, OutputRuns, ProbeLabel, ProbeResults } from "../rtk/probes/results.js";
import { measuredRelease, shippedResults } from "../rtk/probes/shipped.js";
import { probesLike } from "../rtk/probes/tool-options.js";
import { loadClassifier } from "../shell/classify.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import type { Input } from "../subjects/commands/input.js";
import type { NotChecked } from "../subjects/project/log.js";

/** Runs our own probes: all of them, or those of the tools that `calls` use. Only `--run-probes` leads here. */
export async function runProbes(
  rtk: Rtk,
  calls?: ParsedCommand[],
  needs: Need[] = ["calls", "output"],
): Promise<ProbeResults> {
  // The runners are loaded only now, so that `check` starts quickly.
  const [{ runRewritesOf }, { measureOutputs }, { outputProbeSet, sizeProbes }, { askHandlers }, classify] =
    await Promise.all([
      import("../rtk/probes/run.js"),
      import("../rtk/probes/measure-outputs.js"),
      import("../rtk/probes/output-probes.js"),
      import("../rtk/probes/handlers.js"),
      loadClassifier(),
    ]);
  const chosen = <Probe extends { heading: string }>(probes: Probe[]): Probe[] =>
    calls ? probesLike(probes, calls) : probes;
  const results: ProbeResults = {
    calls: needs.includes("calls") ? await runRewritesOf(rtk, chosen(probeSet().probes), classify) : [],
    outputs: needs.includes("output")
      ? await measureOutputs(rtk, chosen(outputProbeSet().probes), classify)
      : new Map(),
  };
  if (!calls || !needs.includes("output")) return results;
  const isCalled = (tool: string): boolean => probesLike([{ heading: tool }], calls).length > 0;
  const sizes = await measureOutputs(rtk, chosen(sizeProbes()), classify);
  return { ...results, sizes, handlers: await askHandlers(rtk, classify, isCalled) };
}

/** The probes by which a user's calls are judged. Only a report that tells of output uses the shipped ones. */
export async function probesFor(
  rtk: Rtk,
  calls: ParsedCommand[],
  needs: Need[],
  areRun = false,
): Promise<ProbeResults | undefined> {
  if (calls.length === 0 || !(needs.includes("output") || (areRun && needs.includes("calls")))) return undefined;
  // What a handler of RTK's does is the same in any set-up, and an exclusion would only hide the probe.
  return areRun
    ? withVariant(rtk, NO_SET_UP, (plain) => runProbes(plain, calls, needs))
    : shippedResults(measuredRelease(rtk.version) ?? rtk.version);
}

/** One input for each command of the probes. With `acceptsKnown`, the faults of the pinned releases are accepted. */
export function probeInputs({ calls, outputs }: ProbeResults, acceptsKnown = false): Input[][] {
  const input = (command: string, title: string, causes: string[]) => {
    const known = acceptsKnown ? causes.map((cause) => ({ cause, reason: "a fault of the pinned releases" })) : [];
    return { command, origin: "generated", builtIn: true, case: { title, expected: null, known } } as const;
  };
  const ofCalls = calls.map((call): Input => {
    const { command, heading, row, source } = call.probe;
    const causes = (row.known ?? []).map((sign) => causeOf(call.probe, sign));
    return { ...input(command, heading, causes), source, topic: "probes", call };
  });
  const ofOutputs = [...groupBy(outputs, ([{ command }]) => command)].map(([command, outputRuns]): Input => {
    const causes = outputRuns.flatMap(([{ fault }]) => fault?.cause ?? []);
    const [{ source }] =
      outputRuns.find(([, { verdict }]) => verdict === "misleading") ?? (outputRuns[0] as [ProbeLabel, OutputRun]);
    return { ...input(command, command, causes), source, topic: "output probes", outputRuns };
  });
  return [ofCalls, ofOutputs];
}

/** The output probes that could be given no verdict, by reason, such as a tool that is not installed. */
export const uncheckedProbes = (runs: OutputRuns): NotChecked[] =>
  [
    ...groupBy(
      [...runs].filter(([, { verdict }]) => verdict === "unchecked"),
      ([, { why = "" }]) => why.replace(/ of `.*/, ""),
    ),
  ].map(([why, same]) => ({
    what: `${count(same.length, "output probe")}, such as \`${same[0]?.[0].command}\``,
    why,
  }));

/** Runs our fixed list of read-only commands in the user's project, with and without RTK. */
export async function measureProject(rtk: Rtk, root: string): Promise<OutputRuns> {
  const [{ measureOutputs }, { projectProbes }] = await Promise.all([
    import("../rtk/probes/measure-outputs.js"),
    import("../rtk/probes/output-probes.js"),
  ]);
  return measureOutputs(await withoutRules(rtk), projectProbes(realPath(root)), await loadClassifier());
}
