import type { ConstructKind } from "./constructs.js";

/** Offsets are UTF-16 units, and `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export type TokenKind =
  | "word" // a simple command's program or argument
  | "assignment" // NAME=value ahead of the program
  | "redirect" // the operator with its descriptor, as in `2>&`
  | "target" // the word after a redirect
  | "keyword"
  | "operator"
  | "newline"
  | "comment"
  | "name" // of a function, a loop variable or a coprocess
  | "operand" // in a `for` list, after `case`, or inside `[[ ]]`
  | "pattern" // of a `case` arm, with its `(`, `|` and `)`
  | "arithmetic" // a whole `(( ))`
  | "heredoc"; // the body with its closing line

export interface Token extends Span {
  kind: TokenKind;
  /** What bash reads: the source, quotes and all, less its line continuations. */
  text: string;
  /** Of valid arithmetic: its operators and operands, evenly spaced. */
  reading?: string;
}

export type CompoundKind =
  "subshell" | "group" | "for-loop" | "while-loop" | "if" | "case" | "function" | "test" | "arithmetic-command";

export type RedirectKind =
  "redirect-to-file" | "redirect-from-file" | "redirect-null" | "redirect-descriptor" | "heredoc" | "here-string";

export interface Construct extends Span {
  kind: ConstructKind;
  /** It stands inside a substitution. */
  nested: boolean;
}

export interface Redirect extends Span {
  kind: RedirectKind;
  operator: Token;
  target: Token;
}

export interface SimpleCommand extends Span {
  kind: "simple";
  assignments: Token[];
  words: Token[];
  redirects: Redirect[];
  pipeline: Pipeline;
}

export interface Compound extends Span {
  kind: CompoundKind;
  /** A function's name. */
  name: string | null;
  redirects: Redirect[];
  pipeline: Pipeline;
}

export type Stage = SimpleCommand | Compound;

/** One or more stages joined by `|`: a segment of a chain or block. Its span leaves out a leading `!` or `time`. */
export interface Pipeline extends Span {
  stages: Stage[];
  parent: Compound | null;
}

export interface ParsedCommand {
  text: string;
  /** Why bash would refuse the text, or why it was not read. With an error, there are no pipelines or commands. */
  error: { message: string; at: number } | null;
  /** More input could mend the error: a quote, heredoc or loop is open, or the text ends in an operator. */
  incomplete: boolean;
  /** The top level. A substitution stays inside its word. After an error in a word, the tokens before it. */
  tokens: Token[];
  /** In source order, those inside compound commands too. */
  pipelines: Pipeline[];
  commands: SimpleCommand[];
  /** In source order. */
  constructs: Construct[];
}

export class ShellError extends Error {
  constructor(
    message: string,
    readonly at: number,
    readonly incomplete = false,
  ) {
    super(message);
  }
}

/** Bash reads a heredoc's body and the inside of backticks only when they run, so a fault there is no syntax error. */
export function ignoringSyntaxErrors(read: () => unknown): void {
  try {
    read();
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
  }
}
