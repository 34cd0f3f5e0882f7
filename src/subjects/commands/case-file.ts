import { basename, extname } from "node:path";
import { SetupError } from "../../base/errors.js";
import type { Case, Input } from "./input.js";

// Reads and writes case files. A case is a `### title` line, a command, and directives such as `#> unchanged`.

const TITLE = /^###(?:[ \t]+(.*))?$/s;
const DIRECTIVE = /^\s*#>[ \t]*(\S*)[ \t]*(.*)$/s;
const EXPECTATION = /^#>[ \t]*(rewritten|unchanged|denied)\b/;
const INDENTED_DIRECTIVE = /^\s+#>[ \t]*((rewritten|unchanged|denied|known|command)\b|[a-z]+\s*$)/i;
const KNOWN = /^([^\s:]+):?\s+(\S.*)$/s;

export const isTitle = (line: string): boolean => TITLE.test(line);

export const topicOf = (file: string): string => basename(file, extname(file));

/** Joins the lines, dropping blank lines at both ends, and trailing whitespace unless a backslash escapes it. */
function joinRaw(lines: string[]): string {
  const isText = (line: string): boolean => /[^ \t]/.test(line);
  const text = lines.slice(Math.max(0, lines.findIndex(isText)), lines.findLastIndex(isText) + 1).join("\n");
  let end = text.length;
  while ((text[end - 1] === " " || text[end - 1] === "\t") && text[end - 2] !== "\\") end--;
  return text.slice(0, end);
}

/**
 * Whether a line is a `#>` directive. An unindented one always is. An indented one may be part of the command, as in a
 * heredoc. It counts as part of the command if it does not look like a directive, or if more of the command follows and
 * the case also has an unindented expectation.
 */
function isDirective(lines: string[], index: number): boolean {
  const line = lines[index] ?? "";
  if (!INDENTED_DIRECTIVE.test(line)) return line.startsWith("#>");
  const next = lines.slice(index + 1).find((later) => later.trim() !== "");
  return next === undefined || DIRECTIVE.test(next) || !lines.some((other) => EXPECTATION.test(other));
}

function parseCase(lines: string[], file: string, firstLine: number): Input {
  const fail = (index: number, message: string): never => {
    throw new SetupError(`${file}:${firstLine + index}: ${message}`);
  };
  const jsonString = (index: number, text: string): string => {
    try {
      if (text.startsWith('"')) return JSON.parse(text);
    } catch {}
    return fail(index, "expected a JSON string here; raw text starts on the next line");
  };
  const stated: Case = { title: TITLE.exec(lines[0] ?? "")?.[1]?.trim() ?? "", expected: null, known: [] };
  const commandLines: string[] = [];
  const rewriteLines: string[] = [];
  let exactCommand: string | undefined;
  let raw: string[] | null = commandLines;
  for (const [index, line] of lines.entries()) {
    if (index === 0) continue;
    const [, name, rest = ""] = ((!raw || isDirective(lines, index)) && DIRECTIVE.exec(line)) || [];
    const argument = rest.trim();
    if (name === undefined) {
      if (raw) raw.push(line);
      else if (!/^\s*(#|$)/.test(line)) fail(index, 'text after a "#>" line; start a new case with "### title"');
      continue;
    }
    raw = null;
    if (name === "command") {
      if (exactCommand !== undefined || joinRaw(commandLines)) fail(index, "the case already has a command");
      exactCommand = jsonString(index, argument);
    } else if (name === "known") {
      const [, cause = "", reason = ""] = KNOWN.exec(argument) ?? fail(index, 'expected "#> known CAUSE: reason"');
      stated.known.push({ cause, reason });
    } else if (name !== "rewritten" && name !== "unchanged" && name !== "denied") {
      fail(index, `unknown "#> ${name}"; expected rewritten, unchanged, denied, known or command`);
    } else if (stated.expected) fail(index, "the case already has an expectation");
    else if (name === "rewritten" && argument) stated.expected = { kind: name, text: jsonString(index, argument) };
    else if (argument) fail(index, `nothing may follow "#> ${name}"`);
    else {
      stated.expected = { kind: name };
      if (name === "rewritten") raw = rewriteLines;
    }
  }
  const command = exactCommand ?? (joinRaw(commandLines) || fail(0, "the case has no command"));
  if (joinRaw(rewriteLines)) stated.expected = { kind: "rewritten", text: joinRaw(rewriteLines) };
  return { command, source: { file, line: firstLine }, topic: topicOf(file), origin: "case", case: stated };
}

/** Parses a case file, given as lines without their line endings. */
export function parseCases(lines: string[], file: string): Input[] {
  const starts = lines.flatMap((line, index) => (TITLE.test(line) ? [index] : []));
  const unexpected = lines.slice(0, starts[0]).findIndex((line) => !/^\s*(#(?!>)|$)/.test(line));
  if (unexpected >= 0) {
    throw new SetupError(
      `${file}:${unexpected + 1}: expected a case's "### title", or a row such as {"command": "ls"}`,
    );
  }
  return starts.map((start, index) => parseCase(lines.slice(start, starts[index + 1]), file, start + 1));
}

/**
 * Whether text can be written as it is, and not as a JSON string. It must parse back to the same text, even after an
 * editor has trimmed trailing whitespace.
 */
const staysRaw = (text: string): boolean =>
  text !== "" && !/^\s*\n|\s$|[ \t]\n|(^|\n)(###|\s*#>)|(?![\n\t])[\p{Cc}\p{Cf}\p{Surrogate}\p{Zl}\p{Zp}]/u.test(text);

/** One case as it is written in a case file, ending in a newline. */
export function formatCase(command: string, { title, expected, known }: Case): string {
  const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const text = expected?.kind === "rewritten" ? expected.text : undefined;
  const rewrite = text === undefined ? "" : staysRaw(text) ? `\n${text}` : ` ${JSON.stringify(text)}`;
  return [
    `### ${oneLine(title)}`.trim(),
    staysRaw(command) ? command : `#> command ${JSON.stringify(command)}`,
    ...(expected ? [`#> ${expected.kind}${rewrite}`] : []),
    ...known.map(({ cause, reason }) => `#> known ${cause}: ${oneLine(reason)}`),
    "",
  ].join("\n");
}
