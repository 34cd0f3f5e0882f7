import { shippedOutputs } from "../../../src/rtk/probes/shipped.js";
import { PINNED } from "../../../src/rtk/releases.js";

export const versions = Object.keys(PINNED);
export const runsOn = (version) => shippedOutputs(version).runs;
export const misleadingOn = (version) =>
  [...runsOn(version)].flatMap(([probe, run]) => (run.verdict === "misleading" ? probe : []));
