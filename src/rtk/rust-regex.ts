import { RE2JS } from "re2js";
import { memoize } from "../base/lists.js";

/** Whether a pattern is found in a text. */
export type Matcher = (text: string) => boolean;

/**
 * A regular expression from one of RTK's files, or null if it does not compile. RE2 has the syntax of Rust's regex,
 * and like it runs in linear time, so a pattern such as `^(a+)+$` cannot hang this tool.
 */
export const compileRustRegex = memoize((source: string): Matcher | null => {
  try {
    const pattern = RE2JS.compile(source);
    return (text) => pattern.test(text);
  } catch {
    return null;
  }
});
