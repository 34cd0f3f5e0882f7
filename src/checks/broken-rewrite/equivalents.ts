import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { packageFile } from "../../base/package-file.js";
import type { Token } from "../../shell/parsed-command.js";
import { peelWrapper } from "../../shell/wrappers.js";
import type { BreakCause } from "./causes.js";

interface Equivalent {
  pattern: RegExp;
  to: string;
  causes: BreakCause[];
}
type TableName = "runners" | "replacements";
type Written = { words?: string; from?: string; to?: string; cause?: BreakCause };

let table: Record<TableName, Equivalent[]> | undefined;

function loadTable(): Record<TableName, Equivalent[]> {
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
}

const rowsOf = (section: TableName): Equivalent[] => {
  table ??= loadTable();
  return table[section];
};

/** Words as the table's patterns see them: a blank inside a word is spelled out, so that it parts nothing. */
export const spell = (words: Token[]): string =>
  words.map(({ text }) => text.replace(/\s/g, (blank) => `\0${blank.charCodeAt(0)}\0`)).join(" ");

/** What is wrong with `rtk` after these words; null if they do not run what follows them. */
export function wrapperFaults(words: string, trusted: readonly string[]): BreakCause[] | null {
  const causes: BreakCause[] = [];
  for (let rest = words; rest !== ""; ) {
    // Behind a wrapper an assignment is no assignment, with or without `rtk` after it.
    const prefix = trusted.find((text) => `${rest} `.startsWith(`${text} `)) ?? /^\w+=\S*/.exec(rest)?.[0];
    const wrapper = prefix ? { rest: rest.slice(prefix.length + 1), replacesPath: false } : peelWrapper(rest);
    if (!wrapper) return null;
    if (wrapper.replacesPath) causes.push("path-prefix");
    rest = wrapper.rest;
  }
  return causes;
}

/** What is wrong with `rtk AFTER` for `BEFORE`; null if the table does not hold the change. */
export function replacementFaults(before: string, after: string): BreakCause[] | null {
  const causes: BreakCause[] = [];
  for (let rest = before; rest !== after; ) {
    const replacement = rowsOf("replacements").find(
      ({ pattern, to }) => pattern.test(rest) && rest.replace(pattern, to) === after,
    );
    if (replacement) return [...causes, ...replacement.causes];
    const runner = rowsOf("runners").find(({ pattern }) => pattern.test(rest));
    if (!runner) return null;
    causes.push(...runner.causes);
    rest = rest.replace(runner.pattern, "");
  }
  return causes;
}

/** The words from the tool on: `biome check` of `npx biome check`. */
export function withoutRunners(words: string): string {
  const runner = rowsOf("runners").find(({ pattern }) => pattern.test(words));
  return runner ? withoutRunners(words.replace(runner.pattern, "")) : words;
}
