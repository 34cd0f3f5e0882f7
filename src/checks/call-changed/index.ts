import type { Check } from "../check.js";
import { judgeByProbes } from "./resemblance.js";
import { faultsOfRun } from "./signs.js";

export const callChanged: Check<"run"> = {
  needs: ["run"],
  run(observations, { classify, probed }) {
    const judge = probed && judgeByProbes(probed, classify);
    return observations.map(({ input: { probe }, run, parsed, actual }) =>
      probe ? faultsOfRun(probe, run, classify) : (judge?.(parsed, actual) ?? []),
    );
  },
  nextStep: "To find the exclusion for a changed call, give its command to `rtk-conform check --run-probes`.",
};
