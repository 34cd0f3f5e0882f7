// Reads cases/generated.toml, the closed grammar from which output probes are generated.

import { readFileSync } from "node:fs";
import { once } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { parseToml } from "../../base/toml.js";

const FILE = "cases/generated.toml";

/** By the words that count them, such as "commits": a regular expression that finds those facts in an output. */
export type FactPatterns = Record<string, string>;

interface Grammar {
  facts: FactPatterns;
  fixtures: Record<string, { script: string; traits: string[] }>;
  tools: Record<
    string,
    { in: string; run: string[]; unordered?: string[]; options: string[]; crossed?: true; facts?: string[] }
  >;
  project: Record<string, { run: string; facts: FactPatterns }[]>;
}

export const outputGrammar = once(() => parseToml(readFileSync(packageFile(FILE), "utf8"), FILE) as unknown as Grammar);
export const GRAMMAR_SOURCE = { file: FILE, line: 1 };

/**
 * Chooses one generated probe. It holds only numbers, each an index into a list of the grammar, so no other text can
 * get into a command that is run. An index past the end of its list starts again at the front.
 */
export interface Plan {
  tool: number;
  form: number;
  options: number[];
  outlet: number;
  size: number;
  traits: number[];
}

const OUTLETS = ["", " | head -20", " | tail -5"];
export const LARGEST_SIZE = 260;

const pick = <T>(list: T[], index: number): T => list[index % list.length] as T;

/** The chosen items, each once, in the order of the list. */
const pickAll = (list: string[], indexes: number[]): string[] =>
  list.filter((_, at) => indexes.some((index) => index % list.length === at));

/** The command and the fixture's script that a plan stands for. */
export function spellPlan(plan: Plan): { heading: string; command: string; script: string; facts: FactPatterns } {
  const { tools, fixtures, facts } = outputGrammar();
  const [heading, tool] = pick(Object.entries(tools), plan.tool);
  const { script, traits } = fixtures[tool.in] as Grammar["fixtures"][string];
  const options = pickAll(tool.options, plan.options).map((option) => ` ${option}`);
  const kinds = tool.facts ?? Object.keys(facts).filter((kind) => kind !== "numbers");
  const form = pick([...tool.run, ...(tool.unordered ?? [])], plan.form);
  return {
    heading,
    command: form.replace(" %", () => options.join("")) + (tool.run.includes(form) ? pick(OUTLETS, plan.outlet) : ""),
    script: [`n=${Math.min(plan.size, LARGEST_SIZE)}`, script.trimEnd(), ...pickAll(traits, plan.traits)].join("\n"),
    facts: Object.fromEntries(Object.entries(facts).filter(([kind]) => kinds.includes(kind))),
  };
}

const EVERY_TRAIT = [...Array(16).keys()];
const rung = (size: number, traits: number[] = []): Pick<Plan, "size" | "traits"> => ({ size, traits });
const FEW_SIZES = [rung(9), rung(12, EVERY_TRAIT), rung(LARGEST_SIZE, EVERY_TRAIT)];
// A later trait can hide an earlier one, as a further commit hides a message's body from `git show`.
const MORE_SIZES = [...[0, 2, 24, 45, 100].map((size) => rung(size)), rung(2, [1])];

/** The plans by which a forecast learns of a tool: each form at many sizes, and each option and outlet at a few. */
export const sizePlans = (): Plan[] =>
  Object.values(outputGrammar().tools).flatMap(({ run, unordered = [], options, crossed }, tool) => {
    const forms = [...run, ...unordered].map((_, form) => ({ tool, form, options: [], outlet: 0 }));
    const variants = [
      ...forms,
      ...(crossed ? forms : forms.slice(0, 1)).flatMap((form) =>
        options.map((_, option) => ({ ...form, options: [option] })),
      ),
      ...forms.flatMap((form) => [1, 2].map((outlet) => ({ ...form, outlet }))),
    ];
    return [
      ...variants.flatMap((variant) => FEW_SIZES.map((size) => ({ ...variant, ...size }))),
      ...forms.flatMap((form) => MORE_SIZES.map((size) => ({ ...form, ...size }))),
    ];
  });
