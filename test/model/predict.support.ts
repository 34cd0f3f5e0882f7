import { loadClassifier } from "../../src/shell/classify.js";

/** Why the predictor is known to be unsure of some commands. */
export const KNOWN_DOUBTS = [
  "an operator inside an expansion or a sum",
  "an escaped quote in $'…'",
  "the `;;` of a case fits no pattern",
  "a `|&`, which this release splits in two",
];
export const unlistedDoubts = (results) =>
  results.flatMap(({ predicted: { reason } }) =>
    reason && !KNOWN_DOUBTS.some((doubt) => reason.includes(doubt)) ? reason : [],
  );
export const classify = await loadClassifier();
