import { REFERENCE_RULE } from "../handbook/rule.js";
import type { RtkFacts } from "../rtk/describe.js";
import { type Reply, withEvidence } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import type { Input } from "../subjects/commands/input.js";
import type { CommandCheck, CommandName } from "./check.js";
import { checkOf, type Finding, type FindingKind, kindsFor } from "./index.js";
import type { ProjectSnapshot } from "./project-snapshot.js";
import { accept, type Examined, resultOf } from "./result.js";
import type { Need, Observed, Snapshot } from "./snapshot.js";

/** The checks of commands among these kinds. */
export const commandChecks = (kinds: FindingKind[]): [FindingKind, CommandCheck][] =>
  kinds.flatMap((kind) => {
    const check = checkOf(kind);
    return check.needs === "project" ? [] : [[kind, check]];
  });

/** Runs checks on a snapshot of commands. `known` are the causes that are accepted everywhere, each with its reason. */
export function checkSnapshot(
  { observations, controls, ...snapshot }: Snapshot,
  kinds: FindingKind[],
  classify: Classify,
  known?: Map<string, string>,
): Examined[] {
  const judges = commandChecks(kinds).map(([kind, check]) => ({
    kind,
    faultsOf: check.judge({ ...snapshot, classify, controls: controls.get(kind) ?? new Map() }),
  }));
  const lists = new Map<string, string[]>();
  return observations.map((seen) => {
    const result = resultOf(seen, lists);
    result.findings = judges.flatMap(({ kind, faultsOf }) =>
      faultsOf(seen as Observed<Need>).map((fault) =>
        accept(kind, { ...fault, subject: { command: result } }, known, seen.cases),
      ),
    );
    return result;
  });
}

/** Runs the checks of a project's statements and files that this command of ours uses. */
export const checkProject = (project: ProjectSnapshot, command: CommandName): Finding[] =>
  kindsFor(command).flatMap((kind) => {
    const check = checkOf(kind);
    return check.needs === "project"
      ? check.judge(project).map((fault) => accept(kind, fault, project.settings.known))
      : [];
  });

/** A snapshot of answers that were given before, by this binary or by another, so that an old release need not be at hand. */
export const storedSnapshot = (rtk: RtkFacts, answers: [Input, Reply][], classify: Classify): Snapshot => ({
  rtk,
  rule: REFERENCE_RULE,
  controls: new Map(),
  observations: answers.map(([input, reply]) => ({
    input,
    cases: input.case ? [input.case] : [],
    parsed: classify(input.command),
    actual: withEvidence(reply, "alone"),
  })),
});
