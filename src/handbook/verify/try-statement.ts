import { shortestFirst } from "../../base/lists.js";
import { pipelineRuleOf } from "../read/rule-of.js";
import type { StructureStatement } from "../statement.js";
import { type Answered, askAll, type Verifier } from "./question.js";
import { type ParagraphScope, trialOf } from "./trials.js";

export type Verdict = "holds" | "contradicted" | "vacuous" | "unchecked";

export interface TrialResult {
  verdict: Verdict;
  witnesses: Answered[];
  controls: Answered[];
  /** The shortest witness that fails, or the shortest control that does not discriminate. */
  failure?: Answered;
}

export function scopeOf(statements: StructureStatement[], unread: string[] = []): ParagraphScope {
  const affirmed = statements.filter((statement) => "rewritten" in statement && statement.rewritten);
  return {
    ...pipelineRuleOf(statements),
    anyProducer: affirmed.some((statement) => statement.about === "producer" && !statement.program),
    unsettled: unread.flatMap((clause) => clause.match(/\w+/g) ?? []),
  };
}

const shortest = (outcomes: Answered[]): Answered | undefined =>
  outcomes.toSorted((a, b) => shortestFirst(a.command, b.command))[0];

export async function tryStatement(
  verifier: Verifier,
  statement: StructureStatement,
  scope: ParagraphScope,
): Promise<TrialResult> {
  const trial = trialOf(statement, scope, verifier);
  const [premises = [], witnesses = [], ...groups] = await Promise.all(
    [trial.premise ? [trial.premise] : [], trial.witnesses, ...trial.controls].map((questions) =>
      askAll(verifier, questions),
    ),
  );
  if (premises.some(({ passed }) => !passed)) return { verdict: "unchecked", witnesses: [], controls: premises };
  const controls = groups.flatMap((group) => group.find(({ passed }) => passed) ?? group);
  const counterexample = shortest(witnesses.filter(({ passed }) => !passed));
  if (counterexample) return { verdict: "contradicted", witnesses, controls, failure: counterexample };
  const idle = shortest(controls.filter(({ passed }) => !passed));
  return idle ? { verdict: "vacuous", witnesses, controls, failure: idle } : { verdict: "holds", witnesses, controls };
}

/** Whether the statement is true of the binary, when it is read together with the others of its `paragraph`. */
export const holds = async (
  verifier: Verifier,
  statement: StructureStatement,
  paragraph = [statement],
): Promise<boolean> => (await tryStatement(verifier, statement, scopeOf(paragraph))).verdict === "holds";
