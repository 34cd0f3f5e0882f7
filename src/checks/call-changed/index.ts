import { abridge } from "../../base/escape.js";
import { rowsOf } from "../../base/rows.js";
import { type ProbeRun, STUB_EXITS } from "../../rtk/probes/results.js";
import { shippedFaults } from "../../rtk/probes/shipped.js";
import { goesThroughRtk } from "../../rtk/reply.js";
import { type CommandCheck, type Fault, isError } from "../check.js";
import { judgeByProbes } from "./resemblance.js";
import { type CallDetails, describeCall, faultsOfRun, SIGNS } from "./signs.js";

export function describeRun(run: ProbeRun | null | undefined): string {
  if (!run) return "not rewritten";
  const exits = run.exits.map((exit) => exit ?? "none").join(", ");
  if (run.calls.length === 0) return `calls no tool, and exits ${exits}`;
  return `calls ${run.calls.map((call) => abridge(describeCall(call), 90)).join("; ")}, and exits ${exits} for the tool's ${STUB_EXITS.join(", ")}`;
}

/** RTK adds a filter, as `--tail` to `docker logs`, and no output probe of that tool tells what comes of it. */
const isUntoldFilter = ({ cause, details }: Fault): boolean =>
  cause.endsWith("-selection-changed") &&
  !shippedFaults().some((one) => one.cause.startsWith(`${(details as CallDetails).tool}-`));

export const callChanged: CommandCheck<"calls"> = {
  needs: ["calls"],
  judge({ classify, probes }) {
    const byResemblance = probes && judgeByProbes(probes.calls, classify);
    // Nothing was run on this machine, and the user did not ask for probes, so a shipped fault changes no exit code.
    const atItsLevel = (fault: Fault): Fault[] => {
      if (!probes?.isShipped) return [fault];
      if (isError(fault)) return [{ ...fault, severity: "warning" }];
      return isUntoldFilter(fault) ? [{ ...fault, harm: "loss" }] : [];
    };
    return ({ input, parsed, actual }) => {
      if (!goesThroughRtk(parsed.text, actual) || input.outputRuns) return [];
      return input.call
        ? faultsOfRun(input.call.probe, input.call.run, classify)
        : (byResemblance?.(parsed, actual).flatMap(atItsLevel) ?? []);
    };
  },
  usedBy: ["test", "check", "doctor", "gate"],
  evidence: ({ subject: { command } }) => rowsOf(command.run && ["its run", describeRun(command.run)]),
  causes: { test: (cause) => Object.keys(SIGNS).some((sign) => cause.endsWith(`-${sign}`)) },
  isMendable: true,
  nextStep: "To find the exclusion for a changed call, give its command to `rtk-conform check --run-probes`.",
};
