import { agree, type Reply, textOf } from "../rtk/reply.js";
import type { Check, Fault } from "./check.js";

function faultOf(hook: Reply, check: Reply): Fault {
  const fault = (cause: string, message: string): Fault => ({ cause, severity: "error", message });
  if (textOf(hook) === null)
    return fault("check-only-rewrite", "`hook check` shows a rewrite that the real hook does not make");
  if (textOf(check) === null)
    return fault("hook-only-rewrite", "the real hook makes a rewrite that `hook check` does not show");
  return fault("different-rewrites", "`hook check` and the real hook give different rewrites");
}

export const surfaceMismatch: Check<"check"> = {
  needs: ["check"],
  run: (observations, { classify }) =>
    observations.map(({ parsed, actual, check }) =>
      !check || agree(parsed.text, actual, check, classify) ? [] : [faultOf(actual, check)],
    ),
  nextStep: "On this release, test commands with `rtk-conform check` and not with `rtk hook check`.",
};
