import { groupBy, once } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { readText } from "../../base/text-file.js";
import { type NamedFault, type ProbeResults, worstFirst } from "../../rtk/probes/results.js";
import { nameOf, optionsOf, readArguments } from "../../rtk/probes/tool-options.js";
import { textOf } from "../../rtk/reply.js";
import type { Verifier } from "../verify/question.js";

/** A tool or subcommand that misleads through RTK, with the worst fault of its plain use. */
export interface MisleadingTool {
  /** As in `git log`. */
  name: string;
  fault: NamedFault;
  /** The command that shows the fault. */
  probe: string;
}

/**
 * The faults that no output probe shows. A hidden failure is seen in a stub's exit code, and a skipped script in the
 * rewrite itself.
 */
export const OTHER_FAULTS = {
  "failure-hidden": "The exit code is 0 though the tool has failed.",
  "package-script": "RTK runs its own choice of tool in place of this project's script.",
};

const otherFault = (cause: keyof typeof OTHER_FAULTS): NamedFault => ({
  cause,
  harm: "false",
  what: OTHER_FAULTS[cause],
  when: "always",
});

const typedCounts = once(() => JSON.parse(readText(packageFile("grammars/typed-counts.json"))).faults);

/** How many commands of public agent sessions could show a fault, as scripts/count-typed.js counted them. */
const timesTyped = ({ cause }: NamedFault): number => typedCounts()[cause] ?? 0;

/** The guide names only the tool, so it leaves out a fault that needs a pipe, or an option that changes what is done. */
function isPlainUse({ name, probe }: MisleadingTool): boolean {
  const options = optionsOf(name);
  return (
    !/[|;>&]| -- -/.test(probe) &&
    readArguments(probe.split(" ").slice(1), options).every((one) => !one.option || options.scope.includes(nameOf(one)))
  );
}

/**
 * Any tool but git and the file readers is taken to check the agent's work, as tests and linters do. If one reports a
 * false success, the agent stops with the work undone.
 */
const isCheck = ({ name }: MisleadingTool): boolean =>
  !/^(git|grep|rg|find|ls|tree|cat|head|tail|wc|diff)\b/.test(name);

/**
 * Every project has git and grep, and outside a project we know no tools. There a fault is named only if
 * typed-counts.json has at least this many commands that could show it.
 */
const COMMON = 50;

/** One fault for each of the project's tools, false successes first. A tool that the set-up keeps from RTK is left out. */
export async function misleadingTools(
  { hook, tools }: Verifier,
  { calls, outputs }: ProbeResults,
): Promise<MisleadingTool[]> {
  const project = await tools?.();
  const ofOutput = [...outputs].flatMap(([{ heading: name, fault, command: probe }, { verdict }]) =>
    fault && fault.harm !== "detail" && verdict === "misleading" ? { name, fault, probe } : [],
  );
  const ofCalls = calls.flatMap(({ probe: { heading: name, command: probe, row }, run }) =>
    run?.calls.length && run.exits[1] === 0 && !row.onlyFails
      ? { name, fault: otherFault("failure-hidden"), probe }
      : [],
  );
  // `npm run lint` becomes `rtk lint`, in which nothing is left of the package manager.
  const scripts = (project?.scriptCalls ?? []).map(async (probe) => {
    const isSwapped = textOf(await hook(probe))?.includes(probe.split(" ")[0] ?? "") === false;
    return isSwapped ? { name: probe, fault: otherFault("package-script"), probe } : [];
  });
  const isWanted = (one: MisleadingTool): boolean =>
    isPlainUse(one) && (project && isCheck(one) ? project.uses(one.name) : timesTyped(one.fault) >= COMMON);
  const all = [...(await Promise.all(scripts)).flat(), ...[...ofCalls, ...ofOutput].filter(isWanted)];

  // Of a tool's equally harmful faults, the probes list the one that matters most first.
  const worstRewritten = async (faults: MisleadingTool[]): Promise<MisleadingTool | []> => {
    for (const one of faults.toSorted((a, b) => worstFirst(a.fault, b.fault)))
      if ((await hook(one.probe)).kind === "rewritten") return one;
    return [];
  };
  const worst = (await Promise.all([...groupBy(all, ({ name }) => name).values()].map(worstRewritten))).flat();
  const isCertain = ({ fault }: MisleadingTool): boolean => fault.when === "always";
  return worst.sort(
    (a, b) =>
      worstFirst(a.fault, b.fault) ||
      +isCheck(b) - +isCheck(a) ||
      +isCertain(b) - +isCertain(a) ||
      timesTyped(b.fault) - timesTyped(a.fault),
  );
}
