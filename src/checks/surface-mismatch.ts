import { agree, describeAnswer, type Reply, textOf } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import type { CommandCheck, Fault } from "./check.js";
import type { Observed } from "./snapshot.js";

function faultOf(hook: Reply, check: Reply): Fault {
  const fault = (cause: string, message: string): Fault => ({ cause, severity: "error", message });
  if (textOf(hook) === null)
    return fault("check-only-rewrite", "`rtk hook check` shows a rewrite that the real hook does not make");
  if (textOf(check) === null)
    return fault("hook-only-rewrite", "the real hook makes a rewrite that `rtk hook check` does not show");
  return fault("different-rewrites", "`rtk hook check` and the real hook give different rewrites");
}

const IGNORES_SET_UP: Fault = {
  cause: "check-ignores-set-up",
  severity: "warning",
  message: "`rtk hook check` ignores a permission rule, pipeline.toml or worktree that changes the real hook's answer",
};

const differs = ({ parsed, actual, check }: Observed<"check">, classify: Classify): boolean =>
  check !== null && !agree(parsed.text, actual, check, classify);

export const surfaceMismatch: CommandCheck<"check"> = {
  needs: ["check"],
  // `hook check` knows nothing of rules, pipelines or worktrees. So the hook is asked again without those, to see
  // whether they explain a mismatch.
  controls: {
    setUp: { pipeline: null, permissions: null, worktree: null },
    commandsFor(seen, { rtk: { environment }, classify }) {
      const hasOthers = environment.pipeline ?? environment.permissions ?? environment.worktree;
      return hasOthers && differs(seen, classify) ? [seen.parsed.text] : [];
    },
  },
  judge:
    ({ classify, controls }) =>
    (seen) => {
      if (!seen.check || !differs(seen, classify)) return [];
      const control = controls.get(seen.parsed.text);
      return [
        control && agree(seen.parsed.text, control.actual, seen.check, classify)
          ? IGNORES_SET_UP
          : faultOf(seen.actual, seen.check),
      ];
    },
  usedBy: ["test", "check", "fuzz"],
  evidence: ({ subject }) => [["hook check", describeAnswer(subject.command.check)]],
  causes: null,
  nextStep: "On this release, test commands with `rtk-conform check` and not with `rtk hook check`.",
};
