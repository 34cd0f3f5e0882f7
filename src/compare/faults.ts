import type { Case } from "../corpus/input.js";
import { type Reply, textOf } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import type { Fault } from "./result.js";
import { agree, type Voices } from "./voices.js";

const COMMON = new Set([
  "and-chain",
  "sequence",
  "multi-line",
  "pipeline",
  "redirect-descriptor",
  "redirect-null",
  "assignment",
]);

export function caseFault(command: string, { title, expected }: Case, actual: Reply, classify: Classify): Fault[] {
  if (!expected) return [];
  const text = expected.text;
  const sameKind = expected.kind === actual.kind;
  if (sameKind && (text === undefined || agree(command, { kind: "rewritten", text }, actual, classify))) return [];
  const message = `"${title}" expects ${text === undefined ? expected.kind : `the rewrite ${text}`}`;
  return [
    { kind: "case-failed", cause: sameKind ? "other-rewrite" : `not-${expected.kind}`, severity: "error", message },
  ];
}

export function modelFault({ shape, prediction }: Voices, actual: Reply, classify: Classify): Fault[] {
  if (agree(shape.text, prediction.expectation, actual, classify)) return [];
  const kinds = shape.constructs.map(({ kind }) => kind);
  const suspect =
    prediction.blocks[0]?.blocker.trait.name ??
    kinds.find((kind) => !COMMON.has(kind)) ??
    kinds.find((kind) => kind === "pipeline") ??
    kinds[0];
  return [
    {
      kind: "model-wrong",
      cause: `mispredicted-${suspect ?? "command"}`,
      severity: "error",
      message: "RTK did not do what was predicted",
    },
  ];
}

export function surfaceFault(command: string, actual: Reply, check: Reply | null, classify: Classify): Fault[] {
  if (!check || agree(command, actual, check, classify)) return [];
  const [cause, message] =
    textOf(actual) === null
      ? ["check-only-rewrite", "`hook check` shows a rewrite that the real hook does not make"]
      : textOf(check) === null
        ? ["hook-only-rewrite", "the real hook makes a rewrite that `hook check` does not show"]
        : ["different-rewrites", "`hook check` and the real hook give different rewrites"];
  return [{ kind: "surface-mismatch", cause, severity: "error", message }];
}
