import { shortestFirst } from "../base/lists.js";
import { type Bench, type Outcome, runProbes } from "./probe.js";
import { pipelineRuleOf } from "./rule-of.js";
import type { Statement } from "./statement.js";
import { type Scope, trialOf } from "./trials.js";

export type Verdict = "holds" | "contradicted" | "vacuous" | "unchecked";

export interface Judgement {
  verdict: Verdict;
  witnesses: Outcome[];
  controls: Outcome[];
  /** The shortest witness that fails, or the shortest control that does not discriminate. */
  failure?: Outcome;
}

export function scopeOf(statements: Statement[], unread: string[] = []): Scope {
  const affirmed = statements.filter((statement) => "rewritten" in statement && statement.rewritten);
  return {
    ...pipelineRuleOf(statements),
    anyProducer: affirmed.some((statement) => statement.about === "producer" && !statement.program),
    middle: affirmed.some(({ about }) => about === "middle"),
    unsettled: unread.flatMap((clause) => clause.match(/\w+/g) ?? []),
  };
}

const shortest = (outcomes: Outcome[]): Outcome | undefined =>
  outcomes.toSorted((a, b) => shortestFirst(a.command, b.command))[0];

export async function judge(bench: Bench, statement: Statement, scope: Scope): Promise<Judgement> {
  const trial = trialOf(statement, scope, bench);
  const [premises = [], witnesses = [], ...groups] = await Promise.all(
    [trial.premise ? [trial.premise] : [], trial.witnesses, ...trial.controls].map((probes) =>
      runProbes(bench, probes),
    ),
  );
  if (premises.some(({ passed }) => !passed)) return { verdict: "unchecked", witnesses: [], controls: premises };
  const controls = groups.flatMap((group) => group.find(({ passed }) => passed) ?? group);
  const counterexample = shortest(witnesses.filter(({ passed }) => !passed));
  if (counterexample) return { verdict: "contradicted", witnesses, controls, failure: counterexample };
  const idle = shortest(controls.filter(({ passed }) => !passed));
  return idle ? { verdict: "vacuous", witnesses, controls, failure: idle } : { verdict: "holds", witnesses, controls };
}

/** Whether the statement is true of the binary, as one of `line`. */
export const holds = async (bench: Bench, statement: Statement, line = [statement]): Promise<boolean> =>
  (await judge(bench, statement, scopeOf(line))).verdict === "holds";
