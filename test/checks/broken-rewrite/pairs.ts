import { findBreaks } from "../../../src/checks/broken-rewrite/find-breaks.js";
import { loadClassifier } from "../../../src/shell/classify.js";

export const classify = await loadClassifier();

export const breaks = (command, rewrite, wrappers) =>
  findBreaks(classify(command), classify(rewrite ?? command), classify, { prefixes: wrappers, exclusions: [] });

export const causes = (command, rewrite, wrappers) => breaks(command, rewrite, wrappers).map(({ cause }) => cause);

/** For a rewrite that only adds `rtk`, written as `@` where it goes. */
export const causesOfWrapping = (marked) => causes(marked.replaceAll("@", ""), marked.replaceAll("@", "rtk "));
