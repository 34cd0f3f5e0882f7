import { agree, textOf, UNCHANGED } from "../../rtk/reply.js";
import { type Check, type CheckContext, type Fault, isError, type Observation } from "../check.js";
import { findBreaks } from "./find-breaks.js";
import { inLightOfScripts } from "./scripts.js";

export const REWRITTEN_TWICE = "rewritten-twice";

function faultsOf({ parsed, actual, again }: Observation, { rtk, classify }: CheckContext): Fault[] {
  const rewrite = textOf(actual);
  const faults = findBreaks(parsed, rewrite === null ? parsed : classify(rewrite), classify, rtk.environment.config);
  // What RTK makes of text that it has broken says nothing new.
  if (rewrite === null || !again || faults.some(isError) || agree(rewrite, UNCHANGED, again, classify)) return faults;
  const message = `RTK changes its own rewrite again, to ${textOf(again)}`;
  return [...faults, { cause: REWRITTEN_TWICE, severity: "error", message }];
}

export const brokenRewrite: Check<never> = {
  needs: [],
  run: (observations, context) =>
    context.scripts?.length
      ? Promise.all(observations.map((seen) => inLightOfScripts(faultsOf(seen, context), seen.parsed, context)))
      : observations.map((seen) => faultsOf(seen, context)),
  nextStep: "To find the remedy for a broken rewrite, give its command to `rtk-conform check`.",
};
