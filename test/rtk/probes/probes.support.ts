import { probeSet } from "../../../src/rtk/probes/probes.js";
import { loadClassifier } from "../../../src/shell/classify.js";

export const { probes, files } = probeSet();
export const classify = await loadClassifier();
