import { uniqueBy } from "../base/lists.js";
import { rowsOf } from "../base/rows.js";
import { faultsShownBy, type OutputFault } from "../model/output/forecast.js";
import { isHandlerCause } from "../model/output/handler-faults.js";
import { describeLoss, type OutputRun, type ProbeLabel } from "../rtk/probes/results.js";
import { shippedFaults } from "../rtk/probes/shipped.js";
import type { CommandCheck, Fault } from "./check.js";

/** The condition under which the output misleads, and the command of the probe that showed it. */
type Details = Pick<OutputFault, "condition" | "probe">;

/**
 * What is wrong with a probe's own run. A probe of cases/output has a named fault, which is an error. A generated
 * probe's losses are warnings.
 */
export function faultsOfOutput(probe: ProbeLabel, run?: OutputRun): Fault<Details>[] {
  if (run?.verdict !== "misleading") return [];
  return faultsShownBy(probe, run).map(({ cause, harm, what }, at) => {
    const loss = run.losses?.[at];
    const message = loss ? describeLoss(loss) : `${what} Through RTK, the probe ${run.failed?.join(", and ")}`;
    return { cause, harm, severity: loss ? "warning" : "error", message };
  });
}

export const outputChanged: CommandCheck<"output", Details> = {
  needs: ["output"],
  judge:
    () =>
    ({ input: { outputRuns }, output, actual }): Fault<Details>[] => {
      if (outputRuns) {
        const faults = actual.kind === "rewritten" ? outputRuns.flatMap((pair) => faultsOfOutput(...pair)) : [];
        return uniqueBy(faults, ({ cause }) => cause);
      }
      // A user's command shows a fault only with the right data, so that is a warning, unless the command cannot work at all.
      return (output?.faults ?? []).map(({ cause, harm, fails, message, span, ...details }) => ({
        cause,
        severity: fails ? "error" : "warning",
        harm,
        message: details.condition === "always" ? message : `${message} This happens ${details.condition}.`,
        span,
        details,
      }));
    },
  usedBy: ["check", "doctor", "audit", "gate"],
  evidence: ({ details }) => rowsOf(details && ["seen on", details.probe]),
  causes: {
    test: (cause) =>
      /-(output-wrong|missing|unindented|misplaced|invented|exit-code-changed)$/.test(cause) ||
      isHandlerCause(cause) ||
      shippedFaults().some((one) => one.cause === cause),
  },
  isMendable: true,
  nextStep: "Exclude the command from RTK, or stay on the older release.",
};
