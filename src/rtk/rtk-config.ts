import { isDeepStrictEqual } from "node:util";
import { stringify } from "smol-toml";
import { SetupError } from "../base/errors.js";
import { lineAt } from "../base/paths.js";
import { parseToml } from "../base/toml.js";
import { readForRtk, textDigest } from "./user-file.js";

/** RTK's own `config.toml`. */
export interface RtkConfig {
  path: string;
  text: string;
  sha256: string;
  exclusions: { pattern: string; line: number }[];
  /** `transparent_prefixes`: wrappers that RTK is told to look behind. */
  prefixes: string[];
}

type Table = Record<string, unknown>;

const hooksOf = (table: Table): Table => (typeof table.hooks === "object" ? (table.hooks as Table) : {});

function listOf(table: Table, key: string): string[] {
  const list = hooksOf(table)[key];
  return Array.isArray(list) ? list.map(String) : [];
}

/** The line of each string in the `exclude_commands` array, in order. */
function exclusionLines(text: string): number[] {
  const start = text.search(/^[^#\n]*exclude_commands["']?\s*=/m);
  const from = text.indexOf("=", text.indexOf("exclude_commands", start));
  let line = lineAt(text, from);
  return [...text.slice(from).matchAll(/\n|#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g)].flatMap(
    ([match]) => {
      const start = line;
      line += match.split("\n").length - 1;
      return /^["']/.test(match) ? [start] : [];
    },
  );
}

export function parseRtkConfig(text: string, path: string): RtkConfig {
  const table = parseToml(text, path);
  if (!("hooks" in table) && ("pipeline" in table || ("hook" in table && "schema_version" in table)))
    throw new SetupError(
      `${path}: this is a pipeline.toml, which RTK ignores as a config; give it with --rtk-pipeline`,
    );
  const lines = exclusionLines(text);
  const exclusions = listOf(table, "exclude_commands").map((pattern, index) => ({ pattern, line: lines[index] ?? 1 }));
  const prefixes = listOf(table, "transparent_prefixes");
  return { path, text, sha256: textDigest(text), exclusions, prefixes };
}

export const readRtkConfig = (path: string): RtkConfig => parseRtkConfig(readForRtk(path, "config"), path);

/** The config with other exclusions, written anew. */
export function withExclusions({ text, path }: RtkConfig, patterns: string[]): RtkConfig {
  const table = parseToml(text, path);
  return parseRtkConfig(stringify({ ...table, hooks: { ...hooksOf(table), exclude_commands: patterns } }), path);
}

/** The config with one more exclusion. The text is edited in place where it can be, so that its faults stay. */
export function withSentinel(config: RtkConfig, program: string): string {
  const { text, path } = config;
  const patterns = [program, ...config.exclusions.map(({ pattern }) => pattern)];
  const insertAfter = (where: RegExp, addition: string): string[] =>
    [...text.matchAll(where)].map(
      ({ 0: match, index }) => text.slice(0, index + match.length) + addition + text.slice(index + match.length),
    );
  const entry = `exclude_commands = ["${program}"]`;
  const edits = [
    ...insertAfter(/exclude_commands["']?\s*=\s*\[/g, `"${program}", `),
    ...insertAfter(/^\s*\[\s*hooks\s*\][^\r\n]*/gm, `\n${entry}`),
    ...insertAfter(/^\s*hooks\s*=\s*\{/gm, ` ${entry},`),
    `${text}\n[hooks]\n${entry}\n`,
    `hooks.${entry}\n${text}`,
  ];
  const works = (edited: string): boolean => {
    try {
      return isDeepStrictEqual(listOf(parseToml(edited, path), "exclude_commands"), patterns);
    } catch {
      return false;
    }
  };
  // With no place for the sentinel, `hooks` or its list has the wrong type, and the proof fails as it should.
  return edits.find(works) ?? text;
}
