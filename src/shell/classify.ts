import { once } from "../base/lists.js";
import { findCompounds } from "./compounds.js";
import type { ConstructKind } from "./constructs.js";
import { readArithmetic } from "./expressions.js";
import { type Construct, ignoringSyntaxErrors, type ParsedCommand, ShellError, type Span } from "./parsed-command.js";
import { loadParser, type Parse } from "./parser.js";
import { Scanner } from "./scanner.js";
import { buildStructure } from "./structure.js";
import { MAX_DEPTH, type Source } from "./word.js";

// The entry point of this folder: it turns the text of a command into a `ParsedCommand`.

/** Never throws: invalid bash gives a result with an `error`. */
export type Classify = (text: string) => ParsedCommand;

const MAX_CACHED_OUTLINES = 10_000;

export const loadClassifier = once(async (): Promise<Classify> => {
  const parse = await loadParser();
  const outlines = new Map<string, ReturnType<Parse>>();
  const cachedParse: Parse = (outline) => {
    if (outlines.size > MAX_CACHED_OUTLINES) outlines.clear();
    const captures = outlines.get(outline) ?? parse(outline);
    outlines.set(outline, captures);
    return captures;
  };
  return (text) => parseCommand(text, cachedParse);
});

/**
 * Removes the backslashes that bash removes between two backticks. `offsets` maps each character of the resulting
 * script back to its offset in `text`.
 */
function unescapeBackticks(text: string, { start, end }: Span): { script: string; offsets: number[] } {
  const characters = [...text.slice(start, end).matchAll(/\\([\\`$])|[\s\S]/g)];
  return {
    script: characters.map(([all, escaped]) => escaped ?? all).join(""),
    offsets: [...characters.map(({ index }) => start + index), end],
  };
}

/** What all the scripts nested in one command share. */
interface Nesting {
  depth: number;
  substitutions: number;
  options: Source["options"];
  parse: Parse;
}

function sourceOf(text: string, mark: Source["mark"], nesting: Nesting): Source {
  const descend: Source["descend"] = (at, read) => {
    if (nesting.depth >= MAX_DEPTH) throw new ShellError(`nested more than ${MAX_DEPTH} deep`, at);
    nesting.depth++;
    try {
      return read();
    } finally {
      nesting.depth--;
    }
  };
  const readSubstitution = (inner: Source, at: number, bracketed: boolean): number => {
    nesting.substitutions++;
    try {
      const scanner = new Scanner(inner, at, bracketed);
      const end = descend(at, () => scanner.scan());
      buildStructure(scanner.tokens, findCompounds(scanner.tokens, nesting.parse), inner.mark);
      return end;
    } finally {
      nesting.substitutions--;
    }
  };
  const source: Source = {
    text,
    mark,
    descend,
    options: nesting.options,
    upTo: (end) => sourceOf(text.slice(0, end), mark, nesting),
    script: (at) => readSubstitution(source, at, true),
    backticks(inside) {
      const { script, offsets } = unescapeBackticks(text, inside);
      const markOutside: Source["mark"] = (kind, start, end) => mark(kind, offsets[start] ?? 0, offsets[end] ?? 0);
      ignoringSyntaxErrors(() => readSubstitution(sourceOf(script, markOutside, nesting), 0, false));
    },
  };
  return source;
}

function parseCommand(text: string, parse: Parse): ParsedCommand {
  const constructs: Construct[] = [];
  const nesting: Nesting = { depth: 0, substitutions: 0, options: { extglob: false }, parse };
  const mark: Source["mark"] = (kind, start, end) => {
    constructs.push({ kind, start, end, nested: nesting.substitutions > 0 });
  };
  const scanner = new Scanner(sourceOf(text, mark, nesting), 0, false);
  const { tokens } = scanner;
  const parsed: ParsedCommand = {
    text,
    error: null,
    incomplete: false,
    tokens,
    pipelines: [],
    commands: [],
    constructs,
  };
  try {
    scanner.scan();
    Object.assign(parsed, buildStructure(tokens, findCompounds(tokens, parse), mark));
    for (const token of tokens) if (token.kind === "arithmetic") token.reading = readArithmetic(token.text, parse);
    const last = tokens.at(-1);
    const continues = last?.end === text.length && last.kind !== "comment" && last.kind !== "heredoc";
    parsed.incomplete =
      scanner.openHeredoc || (continues && last.text.endsWith("\\") && last.text.replace(/\\./gs, "").endsWith("\\"));
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    parsed.error = { message: error.message, at: error.at };
    parsed.incomplete = error.incomplete;
  }
  constructs.sort((a, b) => a.start - b.start || b.end - a.end);
  return parsed;
}

/** The kinds of construct in the command, each once, in order of first appearance. */
export function constructKinds(parsed: ParsedCommand): ConstructKind[] {
  return [...new Set(parsed.constructs.map((construct) => construct.kind))];
}

/**
 * Whether the command is one program with its arguments, and has no operator, substitution, heredoc or redirect of a
 * file.
 */
export function isLoneCommand({ commands, tokens, constructs }: ParsedCommand): boolean {
  const [only] = commands;
  return (
    commands.length === 1 &&
    tokens.every((token) => token.kind === "newline" || (only && token.start >= only.start && token.end <= only.end)) &&
    !constructs.some(({ kind }) => /substitution|backticks|here|-file|arithmetic/.test(kind))
  );
}
