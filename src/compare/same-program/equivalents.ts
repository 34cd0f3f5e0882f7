import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { packageFile } from "../../base/package-file.js";
import type { Token } from "../../shell/shape.js";
import { peelWrapper } from "../../shell/wrappers.js";
import type { Cause } from "./causes.js";

interface Row {
  pattern: RegExp;
  to: string;
  causes: Cause[];
}
type Section = "runners" | "replacements";
type Written = { words?: string; from?: string; to?: string; cause?: Cause };

let table: Record<Section, Row[]> | undefined;

function loadTable(): Record<Section, Row[]> {
  const file = parse(readFileSync(packageFile("grammars/equivalents.toml"), "utf8"));
  const rows = (section: Section, frame: (source: string) => string): Row[] =>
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

const rowsOf = (section: Section): Row[] => {
  table ??= loadTable();
  return table[section];
};

/** Words as the table's patterns see them: a blank inside a word is spelled out, so that it parts nothing. */
export const spell = (words: Token[]): string =>
  words.map(({ text }) => text.replace(/\s/g, (blank) => `\0${blank.charCodeAt(0)}\0`)).join(" ");

/** What is wrong with `rtk` after these words; null if they do not run what follows them. */
export function judgeWrappers(words: string, trusted: readonly string[]): Cause[] | null {
  const causes: Cause[] = [];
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
export function judgeReplacement(before: string, after: string): Cause[] | null {
  const causes: Cause[] = [];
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
