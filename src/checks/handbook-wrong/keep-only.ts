import type { ConstructKind } from "../../shell/constructs.js";
import { applyEdits, slice, within } from "../../shell/edit.js";
import type { ParsedCommand, Pipeline, Stage, Token } from "../../shell/parsed-command.js";
import { shellScript } from "../../shell/structure.js";

const SEPARATORS: [ConstructKind, string][] = [
  ["and-chain", " && "],
  ["or-chain", " || "],
  ["multi-line", "\n"],
  ["sequence", "; "],
  ["background", " & "],
];
const IN_WORDS = /substitution|backticks|expansion|array|ansi-c|quoted-newline/;

/** The same simple commands and pipelines, with every construct taken out but the `kept` ones. */
export function keepOnly(parsed: ParsedCommand, kept: Set<ConstructKind>): string {
  const { text, constructs, pipelines } = parsed;
  const inWords = constructs.filter(({ kind }) => IN_WORDS.test(kind));
  const word = (token: Token): string => {
    const inside = within(inWords, token);
    const named = inside.filter(({ kind }) => kept.has(kind));
    if (named.length > 0) return slice(text, token);
    const edits = inside.map(({ start, end }) => ({ start: start - token.start, end: end - token.start, text: "x" }));
    const source = applyEdits(slice(text, token), edits).replaceAll("\\\n", "").replaceAll("$((", "x");
    // Brace expansion, odd blanks and escaped backslashes have no construct of their own, and no paragraph names them.
    return source.replace(/\\[\s\S]|'[^']*'|"(?:[^"\\]+|\\[\s\S])*"|[{}]|[^\S \t\n]/g, (part) =>
      part.length === 1 || /^\\[\s\\]/.test(part) ? "x" : part,
    );
  };
  const stage = (one: Stage): string => {
    const runs = one.kind === "simple" && one.words.length > 0 && (kept.has("shell-wrapper") || !shellScript(one));
    const assigned =
      one.kind === "simple" ? one.assignments.map(word).filter((value) => /[`(]/.test(value) || runs) : [];
    const redirects = one.redirects
      .filter(({ kind }) => kept.has(kind) && kind !== "heredoc")
      .map((found) => slice(text, found));
    return [...assigned, ...(runs ? one.words.map(word) : ["true"]), ...redirects].join(" ");
  };
  const fallback = SEPARATORS.find(([kind]) => kept.has(kind))?.[1] ?? " && ";
  const separator = (before: Pipeline, after: Pipeline): string => {
    const gap = { start: before.end, end: after.start };
    const between = within(constructs, gap).map(({ kind }) => kind);
    return SEPARATORS.find(([kind]) => kept.has(kind) && between.includes(kind))?.[1] ?? fallback;
  };
  // If the paragraph names a compound command that the text has, such as a loop, the text stays whole.
  if (constructs.some(({ kind }) => kept.has(kind) && /loop|subshell/.test(kind))) return text;
  const segments = pipelines.map((pipeline, index) => {
    const before = pipelines[index - 1];
    return (before ? separator(before, pipeline) : "") + pipeline.stages.map(stage).join(" | ");
  });
  const heredoc = kept.has("heredoc") && constructs.some(({ kind }) => kind === "heredoc");
  const comment = kept.has("comment") && constructs.some(({ kind }) => kind === "comment");
  return segments.join("") + (heredoc ? " <<END\nEND" : comment ? " # note" : "");
}
