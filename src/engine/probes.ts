import { groupBy } from "../base/lists.js";
import { count } from "../base/numbers.js";
import { probesLike } from "../checks/call-changed/resemblance.js";
import { type Finding, isGap } from "../checks/index.js";
import type { Input } from "../corpus/input.js";
import type { OutputRuns } from "../probes/output-run.js";
import { probeSet } from "../probes/probes.js";
import type { ProbeRun } from "../probes/run.js";
import { shippedCalls, shippedOutputs } from "../probes/shipped.js";
import type { NotChecked } from "../project/problem.js";
import type { Rtk } from "../rtk/open.js";
import { loadClassifier } from "../shell/classify.js";
import { inputOfProbe, PINNED_FAULT } from "./context.js";
import { type ExamineOptions, examine } from "./examine.js";
import type { Examined } from "./result.js";

/** Runs the rewrites of all our probes, or of those for the tools that `commands` call. Only `--run-probes` leads here. */
export async function examineProbes(
  rtk: Rtk,
  { known, onProgress }: ExamineOptions = {},
  commands?: string[],
): Promise<Examined[]> {
  const probes = commands ? probesLike(commands.map(await loadClassifier())) : probeSet().probes;
  return examine(rtk, probes.map(inputOfProbe), { known, onProgress, kinds: ["call-changed"], exact: true });
}

/** What came of our probes on one binary. */
export interface ProbeRuns {
  /** By each stub probe's command. Null where it is not rewritten. */
  calls?: Map<string, ProbeRun | null>;
  outputs?: OutputRuns;
}

/** What the package ships of a pinned release, on whichever platform it was built. Undefined for any other release. */
export function shippedRuns(version: string): ProbeRuns | undefined {
  const known = { version, pinned: true };
  const [calls, outputs] = [shippedCalls(known), shippedOutputs(known)];
  return (
    calls && outputs && { calls: new Map(calls.map(({ input, run }) => [input.command, run])), outputs: outputs.runs }
  );
}

/** One input for each command of the output probes. With `acceptsNamed`, the faults of the pinned releases are known. */
export const outputInputs = (runs: OutputRuns, acceptsNamed = false): Input[] =>
  [...groupBy(runs, ([{ command }]) => command)].map(([command, outputRuns]) => {
    const known = outputRuns.flatMap(([{ fault }]) =>
      fault && acceptsNamed ? { cause: fault.cause, reason: PINNED_FAULT } : [],
    );
    const source =
      (outputRuns.find(([, { verdict }]) => verdict === "misleading") ?? outputRuns[0])?.[0].source ?? null;
    return {
      command,
      source,
      topic: "output probes",
      origin: "generated",
      builtIn: true,
      outputRuns,
      case: { title: command, expected: null, known },
    };
  });

/** Checks runs that were made before, by this binary or by another. It runs nothing, and accepts no fault as a pinned release's. */
export async function checkRuns(
  rtk: Rtk,
  { calls, outputs }: ProbeRuns,
  { known }: ExamineOptions,
): Promise<Examined[][]> {
  const stubs = probeSet()
    .probes.filter(({ command }) => calls?.has(command))
    .map((probe): Input => ({ ...inputOfProbe(probe), case: undefined }));
  const lists = [
    [stubs, "call-changed"],
    [outputInputs(outputs ?? new Map()), "output-changed"],
  ] as const;
  return Promise.all(
    lists.map(([inputs, kind]) => {
      // The old side's rewrite is not stored. The checks need only know that there was one.
      const recorded = new Map(
        inputs.map(({ command }) => [
          command,
          { hook: { kind: "rewritten", text: "through RTK" } as const, run: calls?.get(command) },
        ]),
      );
      return examine(rtk, inputs, { known, kinds: [kind], recorded, shown: null });
    }),
  );
}

/** The results, and then the others. A command that is in both stands once, with what each found. */
export function mergeResults(results: Examined[], others: Examined[] = []): Examined[] {
  const left = new Map(others.map((one) => [one.command, one]));
  const merged = results.map((result) => {
    const other = left.get(result.command);
    left.delete(result.command);
    const isNew = (one: Finding): boolean => isGap(one) || !result.findings.some(({ cause }) => cause === one.cause);
    return other
      ? { ...result, run: other.run ?? result.run, findings: [...result.findings, ...other.findings.filter(isNew)] }
      : result;
  });
  return [...merged, ...left.values()];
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
