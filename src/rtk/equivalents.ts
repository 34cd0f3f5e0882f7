import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { once } from "../base/lists.js";
import { packageFile } from "../base/package-file.js";
import type { Token } from "../shell/parsed-command.js";
import { peelWrapper } from "../shell/wrappers.js";

// Checks a rewrite's words against grammars/equivalents.toml, the table of known replacements, such as `rtk read` for
// `cat`.

/** The faults that a known replacement can have. checks/broken-rewrite/causes.ts describes each. */
type ReplacementCause =
  | "biome"
  | "cat-late-option"
  | "gradle-wrapper"
  | "jest-run"
  | "line-count-dropped"
  | "other-install"
  | "package-script"
  | "path-prefix"
  | "rails-as-rake"
  | "read-without-file"
  | "script-or-tool"
  | "yadm";

interface Equivalent {
  pattern: RegExp;
  to: string;
  causes: ReplacementCause[];
}
type TableName = "runners" | "replacements";
type Written = { words?: string; from?: string; to?: string; cause?: ReplacementCause };

const tables = once((): Record<TableName, Equivalent[]> => {
  const file = parse(readFileSync(packageFile("grammars/equivalents.toml"), "utf8"));
  const rows = (section: TableName, frame: (source: string) => string): Equivalent[] =>
    (file[section] as Written[]).map(({ words, from, to = "", cause }) => ({
      pattern: new RegExp(frame(words ?? from ?? "")),
      to,
      causes: cause ? [cause] : [],
    }));
  return {
    runners: rows("runners", (source) => `^(?:${source})`),
    replacements: rows("replacements", (source) => `^(?:${source})(?= |$)`),
  };
});

/**
 * Joins words with spaces for the table's patterns. Whitespace inside a word is encoded, so that `'a b'` stays one
 * word.
 */
export const spell = (words: Token[]): string =>
  words.map(({ text }) => text.replace(/\s/g, (blank) => `\0${blank.charCodeAt(0)}\0`)).join(" ");

/** The faults of putting `rtk` after these words, as in `sudo rtk ls`. Null if the words are not wrappers. */
export function wrapperFaults(words: string, trusted: readonly string[]): ReplacementCause[] | null {
  const causes: ReplacementCause[] = [];
  for (let rest = words; rest !== ""; ) {
    // A `NAME=value` word is skipped. Whether it acts as an assignment depends on the wrapper, and `rtk` does not
    // change that.
    const prefix = trusted.find((text) => `${rest} `.startsWith(`${text} `)) ?? /^\w+=\S*/.exec(rest)?.[0];
    const wrapper = prefix ? { rest: rest.slice(prefix.length + 1), replacesPath: false } : peelWrapper(rest);
    if (!wrapper) return null;
    if (wrapper.replacesPath) causes.push("path-prefix");
    rest = wrapper.rest;
  }
  return causes;
}

/** The faults of rewriting the words `before` to `rtk` plus the words `after`. Null if the table has no such change. */
export function replacementFaults(before: string, after: string): ReplacementCause[] | null {
  const causes: ReplacementCause[] = [];
  for (let rest = before; rest !== after; ) {
    const replacement = tables().replacements.find(
      ({ pattern, to }) => pattern.test(rest) && rest.replace(pattern, to) === after,
    );
    if (replacement) return [...causes, ...replacement.causes];
    const runner = tables().runners.find(({ pattern }) => pattern.test(rest));
    if (!runner) return null;
    causes.push(...runner.causes);
    rest = rest.replace(runner.pattern, "");
  }
  return causes;
}

/** Removes any leading runners: `npx biome check` becomes `biome check`. */
export function withoutRunners(words: string): string {
  const runner = tables().runners.find(({ pattern }) => pattern.test(words));
  return runner ? withoutRunners(words.replace(runner.pattern, "")) : words;
}

/** Whether RTK has a handler of another name for a tool, as it has `lint` for eslint. */
export const isRenamedTo = (tool: string, handler: string): boolean =>
  replacementFaults(`${tool} a`, `${handler} a`)?.length === 0;
