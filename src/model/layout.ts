import type { ParsedCommand, Span, Token } from "../shell/parsed-command.js";

/** A parsed command seen as flat text, which is how RTK has to see it. */
export interface Layout {
  parsed: ParsedCommand;
  /** The text with all that is quoted or escaped, and each heredoc's body, turned to `_`. Offsets are kept. */
  bare: string;
  /** Logical lines: one goes on after `&&`, `||`, `|` or a backslash. */
  lines: (Span & { tokens: Token[] })[];
  /** An unquoted newline stands between two pieces of text, comments included. */
  isBlock: boolean;
}

const QUOTED = /\\[\s\S]?|'[^']*'?|"(?:[^"\\]+|\\[\s\S]?)*"?/g;

export const isPipe = ({ kind, text }: Token): boolean => kind === "operator" && (text === "|" || text === "|&");

export const continuesLine = (token: Token | undefined): boolean =>
  token?.kind === "operator" && (isPipe(token) || token.text === "&&" || token.text === "||");

function bareText({ text, tokens }: ParsedCommand): string {
  if (!/['"\\]|<</.test(text)) return text;
  const blank = (part: string): string => "_".repeat(part.length);
  let bare = "";
  for (const { kind, start, end } of tokens) {
    const source = text.slice(start, end);
    bare += text.slice(bare.length, start).replaceAll("\\\n", "  ");
    bare += kind === "heredoc" ? blank(source) : source.replace(QUOTED, blank);
  }
  return bare.padEnd(text.length);
}

// Kept on the parsed command, since a WeakMap of this many entries slows every collection.
const LAYOUT = Symbol("layout");

export function layoutOf(parsed: ParsedCommand & { [LAYOUT]?: Layout }): Layout {
  parsed[LAYOUT] ??= layOut(parsed);
  return parsed[LAYOUT];
}

function layOut(parsed: ParsedCommand): Layout {
  const lines: Layout["lines"] = [];
  let line: Layout["lines"][number] | undefined;
  for (const token of parsed.tokens) {
    if (token.kind === "newline") {
      if (!continuesLine(line?.tokens.at(-1))) line = undefined;
      continue;
    }
    if (!line) {
      line = { start: token.start, end: token.end, tokens: [] };
      lines.push(line);
    }
    line.tokens.push(token);
    line.end = token.end;
  }
  const bare = bareText(parsed);
  return { parsed, bare, lines, isBlock: bare.trim().includes("\n") };
}
