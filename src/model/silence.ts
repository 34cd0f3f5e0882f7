import { describeLocation } from "../base/paths.js";
import type { Rule } from "../hosts/rules/host.js";
import type { PipelineFile } from "../rtk/pipeline.js";
import type { Matcher } from "../rtk/rust-regex.js";
import { slice } from "../shell/edit.js";
import type { ParsedCommand, Token } from "../shell/parsed-command.js";
import type { Reason } from "./reasons/reason.js";

// Finds the rules that silence RTK's hook, so that nothing in a call is rewritten: a deny rule in the host's settings,
// or a rule in RTK's pipeline file.

export interface Silence extends Reason {
  /** False if it is not certain that the rule applies, as when its pattern could not be read. */
  isSure: boolean;
}

/**
 * A permission rule for Bash, with the text that a command must contain to match it, however the rule is interpreted.
 */
export interface LooseRule {
  rule: Rule;
  /** The text between the rule's `*` wildcards, trimmed: `git * --force` gives `git` and `--force`. */
  literals: string[];
}

/** A piece of a call that a deny rule may match. RTK is asked whether it does. */
export interface SuspectPiece {
  /** The piece, cut off after the words that the rule names, so that many calls share one question to RTK. */
  text: string;
  silence: Silence;
  /** The rule's words stand first, so that any matcher is likely to match. */
  startsWithRule: boolean;
}

/** Splits the tokens at operators and newlines, leaving out comments and heredoc bodies. */
export function piecesOf({ tokens }: ParsedCommand): Token[][] {
  const pieces: Token[][] = [[]];
  for (const token of tokens) {
    if (token.kind === "operator" || token.kind === "newline") pieces.push([]);
    else if (token.kind !== "comment" && token.kind !== "heredoc") pieces.at(-1)?.push(token);
  }
  return pieces.filter((piece) => piece.length > 0);
}

export const withSingleSpaces = (text: string): string => text.replace(/(?:\\\n|\s){2,}|\\\n|[^\S ]/g, " ");

/**
 * The offset at which the rule's first literal starts a word, provided that its other literals follow. Otherwise -1.
 */
export function looseIndex(text: string, { literals: [first = "", ...rest] }: LooseRule): number {
  let at = text.indexOf(first);
  while (at > 0 && /[\w.-]/.test(text.charAt(at - 1))) at = text.indexOf(first, at + 1);
  return at >= 0 && rest.every((literal) => text.includes(literal, at)) ? at : -1;
}

export function suspectsOf(parsed: ParsedCommand, denied: LooseRule[]): SuspectPiece[] {
  const whole = withSingleSpaces(parsed.text);
  const candidates = denied.filter((loose) => looseIndex(whole, loose) >= 0);
  if (candidates.length === 0) return [];
  return piecesOf(parsed).flatMap((tokens) => {
    const span = { start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
    const text = withSingleSpaces(slice(parsed.text, span));
    const found = candidates.map((loose) => ({ ...loose, at: looseIndex(text, loose) })).filter(({ at }) => at >= 0);
    const [first] = found.sort((a, b) => a.at - b.at);
    if (!first) return [];
    const reach = Math.max(
      ...found.map(({ at, literals: [words = "", ...rest] }) => (rest.some(Boolean) ? Infinity : at + words.length)),
    );
    const cut = tokens.findIndex(({ end }) => withSingleSpaces(parsed.text.slice(span.start, end)).length >= reach);
    const end = tokens[cut]?.end ?? span.end;
    const { rule } = first;
    const silence: Silence = {
      cause: "deny-rule",
      message: `RTK rewrites nothing in this command, since it matches the deny rule ${rule.text}, at ${describeLocation(rule.source)}`,
      blame: { ...span, label: "a deny rule matches this" },
      isSure: true,
    };
    return [
      {
        text: parsed.text.slice(span.start, end) + (end < span.end ? " a" : ""),
        silence,
        startsWithRule: first.at === 0 && first.literals[0] !== "",
      },
    ];
  });
}

export function pipelineSilence(text: string, pipeline: PipelineFile[] | null): Silence | undefined {
  const matches = (pattern: Matcher | null): boolean[] => [text, text.trim()].map((one) => pattern?.(one) ?? true);
  const rule = pipeline?.flatMap(({ rules }) => rules).find(({ pattern }) => matches(pattern).includes(true));
  if (!rule) return undefined;
  const isSure = rule.isUnderstood && !matches(rule.pattern).includes(false);
  const effect = !isSure ? "may apply to" : rule.action === "deny" ? "denies" : "passes through";
  const message = `the pipeline's rule "${rule.name}", at ${describeLocation(rule.source)}, ${effect} the whole call`;
  return { cause: rule.action === "deny" ? "denied" : "pipeline-rule", message, isSure };
}
