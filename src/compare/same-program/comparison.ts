import type { Classify } from "../../shell/classify.js";
import type { Shape, SimpleCommand } from "../../shell/shape.js";
import type { Break } from "./causes.js";

export interface Verdict {
  breaks: Break[];
  /** Filtered output leaves the script. */
  filtered: boolean;
}

export interface Context {
  classify: Classify;
  /** Words that the user says run the command after them. */
  wrappers: readonly string[];
  /** The patterns of what the user has told RTK to leave alone. */
  exclusions: readonly string[];
  /** Compares a script that stands inside a word. */
  judge(before: Shape, after: Shape): Verdict;
}

/** One command beside its rewrite, and what has been seen so far. Spans are in `before`. */
export interface Comparison extends Context {
  before: Shape;
  after: Shape;
  /** Changes whose cause is plain from the words. */
  breaks: Break[];
  /** Places where bash reads something else, which a deeper cause may explain. */
  differences: Break[];
  /** The commands whose output RTK now filters. */
  wrapped: SimpleCommand[];
}
