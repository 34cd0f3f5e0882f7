import { isDeepStrictEqual } from "node:util";
import { stringify } from "smol-toml";
import { SetupError } from "../base/errors.js";
import { lineAt } from "../base/paths.js";
import { parseToml } from "../base/toml.js";
import { compileRustRegex, type Matcher } from "./rust-regex.js";
import { readForRtk, textDigest } from "./user-file.js";

/** An entry of `exclude_commands`: the first words of a command, or a regular expression that starts with `^`. */
export interface Exclusion {
  pattern: string;
  line: number;
  matches: Matcher;
}

export const matcherFor = (pattern: string): Matcher =>
  pattern.startsWith("^")
    ? (compileRustRegex(pattern) ?? (() => false))
    : (command) => `${command} `.startsWith(`${pattern.trim()} `);

/** RTK's own `config.toml`. */
export interface RtkConfig {
  path: string;
  text: string;
  sha256: string;
  exclusions: Exclusion[];
  /** `transparent_prefixes`: wrappers that RTK is told to look behind. */
  prefixes: string[];
}

type Table = Record<string, unknown>;

const hooksOf = (table: Table): Table => (typeof table.hooks === "object" ? (table.hooks as Table) : {});

function hookList(table: Table, key: string): string[] {
  const list = hooksOf(table)[key];
  return Array.isArray(list) ? list.map(String) : [];
}

const LIST_TOKEN = /\]|#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g;

/** Where each string stands, of the array whose items start at `from`. */
function stringsFrom(text: string, from: number): { start: number; end: number }[] {
  const tokens = [...text.slice(from).matchAll(LIST_TOKEN)];
  return tokens
    .slice(
      0,
      tokens.findIndex(([token]) => token === "]"),
    )
    .filter(([token]) => !token.startsWith("#"))
    .map(({ 0: token, index }) => ({ start: from + index, end: from + index + token.length }));
}

const LIST_START = /^[^#\n]*exclude_commands["']?\s*=\s*\[/gm;

const endsOf = (text: string, pattern: RegExp): number[] =>
  [...text.matchAll(pattern)].map(({ 0: match, index }) => index + match.length);

export function parseRtkConfig(text: string, path: string): RtkConfig {
  const table = parseToml(text, path);
  if (!("hooks" in table) && ("pipeline" in table || ("hook" in table && "schema_version" in table)))
    throw new SetupError(
      `${path}: this is a pipeline.toml, which RTK ignores as a config; give it with --rtk-pipeline`,
    );
  const lines = stringsFrom(text, endsOf(text, LIST_START)[0] ?? text.length).map(({ start }) => lineAt(text, start));
  const exclusions = hookList(table, "exclude_commands").map((pattern, index) => ({
    pattern,
    line: lines[index] ?? 1,
    matches: matcherFor(pattern),
  }));
  const prefixes = hookList(table, "transparent_prefixes");
  return { path, text, sha256: textDigest(text), exclusions, prefixes };
}

export const readRtkConfig = (path: string): RtkConfig => parseRtkConfig(readForRtk(path, "config"), path);

/** The config with other exclusions, written anew. */
export function withExclusions({ text, path }: RtkConfig, patterns: string[]): RtkConfig {
  const table = parseToml(text, path);
  return parseRtkConfig(stringify({ ...table, hooks: { ...hooksOf(table), exclude_commands: patterns } }), path);
}

/** The text with one more exclusion, last in its list, and every other byte as it was. Null if it has no place. */
export function addExclusion(text: string, pattern: string): string | null {
  const listIn = (toml: string): string[] | null => {
    try {
      return hookList(parseToml(toml.replace(/^\ufeff/, ""), ""), "exclude_commands");
    } catch {
      return null;
    }
  };
  const [item, newline] = [JSON.stringify(pattern), text.includes("\r\n") ? "\r\n" : "\n"];
  const insert = (at: number, addition: string): string => text.slice(0, at) + addition + text.slice(at);
  const appended = (from: number): string => {
    const last = stringsFrom(text, from).at(-1);
    if (!last) return insert(from, item);
    const indent = /\n([ \t]*)$/.exec(text.slice(from, last.start))?.[1];
    const [rest, comma] = /^[ \t]*(,?)[ \t]*(?:#.*)?(?=\r?\n)/.exec(text.slice(last.end)) ?? [];
    if (indent === undefined || rest === undefined) return insert(last.end, `, ${item}`);
    const lines = `${comma ? "" : ","}${rest}${newline}${indent}${item}${comma}`;
    return text.slice(0, last.end) + lines + text.slice(last.end + rest.length);
  };
  const entry = `exclude_commands = [${item}]`;
  const gap = text === "" ? "" : newline.repeat(text.endsWith("\n") ? 1 : 2);
  const edits = [
    ...endsOf(text, LIST_START).map(appended),
    ...endsOf(text, /^\s*\[\s*["']?hooks["']?\s*\].*/gm).map((at) => insert(at, newline + entry)),
    ...endsOf(text, /^\s*hooks\s*=\s*\{/gm).map((at) =>
      insert(at, ` ${entry}${/^\s*\}/.test(text.slice(at)) ? "" : ","}`),
    ),
    `${text}${gap}[hooks]${newline}${entry}${newline}`,
    insert(text.startsWith("\ufeff") ? 1 : 0, `hooks.${entry}${newline}`),
  ];
  const wanted = [...(listIn(text) ?? []), pattern];
  return edits.find((edited) => isDeepStrictEqual(listIn(edited), wanted)) ?? null;
}
