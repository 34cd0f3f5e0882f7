import { agree } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import type { Case } from "../subjects/commands/input.js";
import type { CommandCheck, Fault } from "./check.js";
import type { Observation } from "./snapshot.js";

function faultsOf({ title, expected }: Case, { parsed, actual }: Observation, classify: Classify): Fault[] {
  if (!expected) return [];
  const { kind, text } = expected;
  const sameKind = kind === actual.kind;
  if (sameKind && (text === undefined || agree(parsed.text, { kind: "rewritten", text }, actual, classify))) return [];
  const message = `"${title}" expects ${text === undefined ? kind : `the rewrite ${text}`}`;
  return [{ cause: sameKind ? "other-rewrite" : `not-${kind}`, severity: "error", message }];
}

export const caseFailed: CommandCheck<"cases"> = {
  needs: ["cases"],
  judge:
    ({ classify }) =>
    (seen) =>
      seen.cases.flatMap((stated) => faultsOf(stated, seen, classify)),
  usedBy: ["test", "check", "fuzz"],
  evidence: () => [],
  causes: null,
  nextStep: "If RTK's new answer is right, update the case to expect it.",
};
