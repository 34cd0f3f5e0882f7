import { type ConstructKind, constructRow } from "../../shell/constructs.js";
import { COMMON_FILTERS } from "../programs.js";
import type { Effect } from "../rule.js";
import { ANY, type StructureStatement } from "../statement.js";
import type { Verifier } from "./question.js";
import { holds } from "./try-statement.js";

/** The constructs that a generated RTK paragraph speaks of. */
export const MAIN_CONSTRUCTS: ConstructKind[] = [
  "command-substitution",
  "backticks",
  "process-substitution",
  "heredoc",
  "redirect-to-file",
  "redirect-from-file",
  "and-chain",
  "or-chain",
  "sequence",
  "multi-line",
];

/** Programs that an agent is likely to pipe. The paragraph names the first that is no supported producer. */
const DOUBTFUL_PRODUCERS = ["gh", "find", "docker", "curl"];

/** The candidates that are true, each read together with the statements in `rest`. */
async function thoseThatHold(
  verifier: Verifier,
  candidates: StructureStatement[],
  rest: StructureStatement[] = [],
): Promise<StructureStatement[]> {
  const verdicts = await Promise.all(candidates.map((candidate) => holds(verifier, candidate, [...rest, candidate])));
  return candidates.filter((_, index) => verdicts[index]);
}

/** The strongest true statement on a construct, or on what stands `inside` it. None, if RTK is not consistent. */
export async function measureConstruct(
  verifier: Verifier,
  construct: ConstructKind,
  inside = false,
): Promise<StructureStatement[]> {
  const { operator, fragment } = constructRow(construct);
  const outside: Effect[] = operator ? ["splits", "blocks", "leads", "joins"] : ["blocks", "allows"];
  const effects: Effect[] = inside || !(operator ?? fragment) ? ["enters", "hides"] : outside;
  const candidates = effects.map((effect): StructureStatement => ({ about: "construct", construct, effect }));
  return (await thoseThatHold(verifier, candidates)).slice(0, 1);
}

/** What the binary rewrites in a pipeline, as statements that are true together. */
export async function measurePipelines(verifier: Verifier): Promise<StructureStatement[]> {
  const feeding = (consumer: string): StructureStatement => ({ about: "producer", consumer, rewritten: true });
  const ending = (program: string): StructureStatement => ({ about: "final", program, rewritten: true });
  const [any, some, others] = await Promise.all([
    thoseThatHold(verifier, [feeding(ANY)]),
    thoseThatHold(verifier, COMMON_FILTERS.map(feeding)),
    thoseThatHold(verifier, [{ about: "middle", rewritten: true }, ...COMMON_FILTERS.map(ending)]),
  ]);
  const producers = any.length > 0 ? any : some;
  const affirmed = [...producers, ...others];
  const doubtful = producers.length > 0 ? DOUBTFUL_PRODUCERS : [];
  const denials = doubtful.map((program): StructureStatement => ({ about: "producer", program, rewritten: false }));
  return [
    ...affirmed,
    ...(await thoseThatHold(verifier, denials, affirmed)).slice(0, 1),
    ...(await thoseThatHold(verifier, [{ about: "only", scope: "pipeline" }], affirmed)),
  ];
}
