import { findCompounds } from "./compounds.js";
import { loadParser, type Parse } from "./parser.js";
import { Scanner } from "./scanner.js";
import { type Construct, type ConstructKind, type Shape, ShellError } from "./shape.js";
import { buildStructure } from "./structure.js";
import { MAX_DEPTH, type Source } from "./word.js";

/** Never throws: invalid bash is a shape with an `error`. */
export type Classify = (text: string) => Shape;

const MAX_REMEMBERED_OUTLINES = 10_000;

let loading: Promise<Classify> | undefined;

export function loadClassifier(): Promise<Classify> {
  loading ??= loadParser().then((parse) => {
    const outlines = new Map<string, ReturnType<Parse>>();
    const remembering: Parse = (outline) => {
      if (outlines.size > MAX_REMEMBERED_OUTLINES) outlines.clear();
      const captures = outlines.get(outline) ?? parse(outline);
      outlines.set(outline, captures);
      return captures;
    };
    return (text) => shapeOf(text, remembering);
  });
  return loading;
}

function shapeOf(text: string, parse: Parse): Shape {
  const constructs: Construct[] = [];
  let depth = 0;
  let substitutions = 0;
  const mark: Source["mark"] = (kind, start, end) => {
    constructs.push({ kind, start, end, nested: substitutions > 0 });
  };
  const descend: Source["descend"] = (at, read) => {
    if (depth >= MAX_DEPTH) throw new ShellError(`nested more than ${MAX_DEPTH} deep`, at);
    depth++;
    try {
      return read();
    } finally {
      depth--;
    }
  };
  const readSubstitution = (inner: Scanner): number => {
    substitutions++;
    try {
      const end = inner.scan();
      buildStructure(inner.tokens, findCompounds(inner.tokens, parse), mark);
      return end;
    } finally {
      substitutions--;
    }
  };
  const upTo = (end: number): Source => {
    const script = (at: number): number => descend(at, () => readSubstitution(new Scanner(source, at, true)));
    const source: Source = { text: text.slice(0, end), mark, descend, script, upTo };
    return source;
  };
  const scanner = new Scanner(upTo(text.length), 0, false);
  const { tokens } = scanner;
  const shape: Shape = { text, error: null, incomplete: false, tokens, pipelines: [], commands: [], constructs };
  try {
    scanner.scan();
    Object.assign(shape, buildStructure(tokens, findCompounds(tokens, parse), mark));
    const last = tokens.at(-1);
    const continues = last?.end === text.length && last.kind !== "comment" && last.kind !== "heredoc";
    shape.incomplete =
      scanner.openHeredoc || (continues && last.text.endsWith("\\") && last.text.replace(/\\./gs, "").endsWith("\\"));
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    shape.error = { message: error.message, at: error.at };
    shape.incomplete = error.incomplete;
  }
  constructs.sort((a, b) => a.start - b.start || b.end - a.end);
  return shape;
}

/** Each kind once, in order of first appearance. */
export function constructKinds(shape: Shape): ConstructKind[] {
  return [...new Set(shape.constructs.map((construct) => construct.kind))];
}

/** One program with its arguments, and no operator, substitution or heredoc. */
export function isLoneCommand({ commands, tokens, constructs }: Shape): boolean {
  const [only] = commands;
  return (
    commands.length === 1 &&
    tokens.every((token) => token.kind === "newline" || (only && token.start >= only.start && token.end <= only.end)) &&
    !constructs.some(({ kind }) => /substitution|backticks|here|-file|arithmetic/.test(kind))
  );
}
