import { groupBy } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { readText } from "../../base/text-file.js";
import type { NamedFault, OutputRuns } from "../../rtk/probes/results.js";
import type { Verifier } from "../verify/question.js";

/** A tool or subcommand whose output misleads through RTK, with the fault that agents are likeliest to meet. */
export interface MisleadingTool {
  /** As in `git log`. */
  name: string;
  fault: NamedFault;
  /** The command of the output probe that shows the fault. */
  probe: string;
}

let counts: Record<string, number> | undefined;

/** How many commands of public agent sessions could show a fault, as scripts/count-typed.js counted them. */
function timesTyped({ cause }: NamedFault): number {
  counts ??= JSON.parse(readText(packageFile("grammars/typed-counts.json"))).faults;
  return counts?.[cause] ?? 0;
}

/** The most often typed first. A tool that the set-up keeps from RTK is left out. */
export async function misleadingTools({ hook }: Verifier, runs: OutputRuns): Promise<MisleadingTool[]> {
  const ranked = [...runs]
    .flatMap(([{ heading: name, fault, command: probe }, { verdict }]) =>
      fault && verdict === "misleading" ? { name, fault, probe } : [],
    )
    .sort((a, b) => timesTyped(b.fault) - timesTyped(a.fault));
  const firstRewritten = async (faults: MisleadingTool[]): Promise<MisleadingTool | []> => {
    for (const one of faults) if ((await hook(one.probe)).kind === "rewritten") return one;
    return [];
  };
  const tools = await Promise.all([...groupBy(ranked, ({ name }) => name).values()].map(firstRewritten));
  return tools.flat().sort((a, b) => timesTyped(b.fault) - timesTyped(a.fault));
}
