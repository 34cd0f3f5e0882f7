import { uniqueBy } from "../../base/lists.js";
import { rowsOf } from "../../base/rows.js";
import { shippedFaults } from "../../rtk/probes/shipped.js";
import type { CommandCheck, Fault } from "../check.js";
import type { OutputFault } from "./forecast.js";
import { faultsOfOutput } from "./forecast.js";

/** The condition under which the output misleads, and the command of the probe that showed it. */
type Details = Pick<OutputFault, "condition" | "probe">;

export const outputChanged: CommandCheck<"output", Details> = {
  needs: ["output"],
  judge:
    () =>
    ({ input: { outputRuns }, output, actual }): Fault<Details>[] => {
      // A fault that a probe has shown is an error. A user's command shows it only with the right data, so that is a warning.
      if (outputRuns)
        return actual.kind === "rewritten"
          ? (uniqueBy(
              outputRuns.flatMap(([probe, run]) => faultsOfOutput(probe, run)),
              ({ cause }) => cause,
            ) as Fault<Details>[])
          : [];
      return (output?.faults ?? []).map(({ cause, message, span, ...details }) => ({
        cause,
        severity: "warning",
        message: details.condition === "always" ? message : `${message} This happens ${details.condition}.`,
        span,
        details,
      }));
    },
  usedBy: ["check", "doctor", "audit", "gate"],
  evidence: ({ details }) => rowsOf(details && ["seen on", details.probe]),
  causes: { test: (cause) => cause.endsWith("-output-wrong") || shippedFaults().some((one) => one.cause === cause) },
  isMendable: true,
  nextStep: "Exclude the command from RTK, or stay on the older release.",
};
