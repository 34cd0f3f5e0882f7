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
import { argumentsUnder, probesLike } from "../rtk/probes/tool-options.js";
import { loadClassifier } from "../shell/classify.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import type { Input } from "../subjects/commands/input.js";
import type { NotChecked } from "../subjects/project/log.js";
import { askerFor } from "./bulk/asker.js";

interface ProbeOptions {
  /** Only the probes of the tools that these calls use are run. By default all are. */
  calls?: ParsedCommand[];
  needs?: Need[];
  exact?: boolean;
}

/** Asking about each probe alone takes longer than running it. But an unpinned binary might hide a fault in a batch. */
export const asksEachProbe = (rtk: Rtk, exact = false): boolean => exact || !rtk.pinned;

/** RTK with the rewrites of these probes at hand, asked in bulk. */
async function withRewritesOf(rtk: Rtk, probes: { command: string }[]): Promise<Rtk> {
  const commands = [...new Set(probes.map(({ command }) => command))];
  const answers = await (await askerFor(rtk)).hook(commands);
  const known = new Map(commands.map((command, at) => [command, answers[at]]));
  return { ...rtk, hook: async (command) => known.get(command) ?? rtk.hook(command) };
}

/** Runs our own probes. Only `--run-probes` leads here. */
export async function runProbes(
  binary: Rtk,
  { calls, needs = ["calls", "output"], exact }: ProbeOptions = {},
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
  const ofCalls = needs.includes("calls") ? chosen(probeSet().probes) : [];
  const ofOutput = needs.includes("output") ? chosen(outputProbeSet().probes) : [];
  const ofSizes = calls && needs.includes("output") ? chosen(sizeProbes()) : [];
  const rtk = asksEachProbe(binary, exact)
    ? binary
    : await withRewritesOf(binary, [...ofCalls, ...ofOutput, ...ofSizes]);
  const results: ProbeResults = {
    calls: ofCalls.length > 0 ? await runRewritesOf(rtk, ofCalls, classify) : [],
    outputs: ofOutput.length > 0 ? await measureOutputs(rtk, ofOutput, classify) : new Map(),
  };
  if (!calls || !needs.includes("output")) return results;
  const sizes = await measureOutputs(rtk, ofSizes, classify);
  // Where the real tool was tried at every size, a stub has nothing to add.
  const sized = [...new Set([...sizes].flatMap(([{ heading }, { lines }]) => (lines ? heading : [])))];
  const others = calls
    .flatMap(({ commands }) => commands)
    .filter((one) => !sized.some((at) => argumentsUnder(at, one)));
  const isCalled = (tool: string): boolean => others.some((command) => argumentsUnder(tool, command));
  return { ...results, sizes, handlers: await askHandlers(rtk, classify, isCalled) };
}

/** The probes by which a user's calls are judged. Only a report that tells of output uses the shipped ones. */
export async function probesFor(
  rtk: Rtk,
  calls: ParsedCommand[],
  needs: Need[],
  { runProbes: areRun, exact }: { runProbes?: boolean; exact?: boolean },
): Promise<ProbeResults | undefined> {
  if (calls.length === 0 || !(needs.includes("output") || (areRun && needs.includes("calls")))) return undefined;
  // What a handler of RTK's does is the same in any set-up, and an exclusion would only hide the probe.
  return areRun
    ? withVariant(rtk, NO_SET_UP, (plain) => runProbes(plain, { calls, needs, exact }))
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
