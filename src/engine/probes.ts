import { probesLike } from "../checks/call-changed/resemblance.js";
import { causeOf } from "../checks/call-changed/signs.js";
import type { Input } from "../corpus/input.js";
import { type CallProbe, probeSet } from "../probes/probes.js";
import type { Rtk } from "../rtk/open.js";
import { loadClassifier } from "../shell/classify.js";
import { type ExamineOptions, examine } from "./examine.js";
import type { Examined } from "./result.js";

const REASON = "a fault of the pinned releases";

const inputOf = (probe: CallProbe): Input => ({
  command: probe.command,
  source: probe.source,
  topic: "probes",
  origin: "generated",
  builtIn: true,
  probe,
  case: {
    title: probe.heading,
    expected: null,
    known: (probe.row.known ?? []).map((sign) => ({ cause: causeOf(probe, sign), reason: REASON })),
  },
});

/** Runs the rewrites of all our probes, or of those for the tools that `commands` call. Only `--run-probes` leads here. */
export async function examineProbes(
  rtk: Rtk,
  { known, onProgress }: ExamineOptions = {},
  commands?: string[],
): Promise<Examined[]> {
  const probes = commands ? probesLike(commands.map(await loadClassifier())) : probeSet().probes;
  return examine(rtk, probes.map(inputOf), { known, onProgress, kinds: ["call-changed"], exact: true });
}

/** The results, and then the probes. A command that is both stands once, with what each found. */
export function withProbes(results: Examined[], probed: Examined[] = []): Examined[] {
  const left = new Map(probed.map((one) => [one.command, one]));
  const merged = results.map((result) => {
    const probe = left.get(result.command);
    left.delete(result.command);
    const added = probe?.findings.filter(({ cause }) => !result.findings.some((own) => own.cause === cause));
    return probe && added ? { ...result, run: probe.run, findings: [...result.findings, ...added] } : result;
  });
  return [...merged, ...left.values()];
}
