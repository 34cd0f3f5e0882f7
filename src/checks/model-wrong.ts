import { agree, describeAnswer } from "../rtk/reply.js";
import { constructKinds } from "../shell/classify.js";
import type { CommandCheck } from "./check.js";
import type { Observed } from "./snapshot.js";

/** Constructs that are too common to be the reason for a wrong prediction. */
const COMMON = /^(and-chain|sequence|multi-line|pipeline|redirect-descriptor|redirect-null|assignment)$/;

function likeliestCause({ parsed, prediction }: Observed<"prediction">): string {
  const kinds = constructKinds(parsed);
  const rarest = kinds.find((kind) => !COMMON.test(kind)) ?? kinds.find((kind) => kind === "pipeline") ?? kinds[0];
  return `mispredicted-${prediction.blocks[0]?.blocker.trait.name ?? rarest ?? "command"}`;
}

export const modelWrong: CommandCheck<"prediction"> = {
  needs: ["prediction"],
  judge:
    ({ classify }) =>
    (seen) =>
      agree(seen.parsed.text, seen.prediction.expectation, seen.actual, classify)
        ? []
        : [{ cause: likeliestCause(seen), severity: "error", message: "RTK did not do what rtk-conform predicted" }],
  usedBy: ["test", "check", "fuzz"],
  evidence: ({ subject }) => [["predicted", describeAnswer(subject.command.predicted)]],
  causes: null,
  nextStep:
    "The `actual` row is what RTK does. Please report the command: either RTK is inconsistent, or rtk-conform's prediction is wrong.",
};
