import { blockedAt, findBlocker } from "../../model/blockers.js";
import { doubtAboutCall } from "../../model/doubts.js";
import { opensQuote, unbalanced, unpairedTest } from "../../model/finders.js";
import { type Layout, layoutOf } from "../../model/layout.js";
import type { Profile } from "../../model/profile.js";
import type { ConstructKind } from "../../shell/constructs.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { type BatchMode, MARKER } from "./batch.js";
import type { LikelyDecision } from "./guards.js";

// Decides how to get RTK's answer to a command: in a batch, by inference, or in a call of its own.

/**
 * The cheapest reliable way to get an answer. Commands in one `group` are trusted only if their shared sample agrees.
 */
export type Route =
  | { way: "alone" | "blocked"; group: string }
  | { way: "batch"; group: string; mode: BatchMode; likely?: LikelyDecision };

export const ALONE: Route = { way: "alone", group: "alone" };
const MAX_BATCHED_LENGTH = 20_000;

const ODD_TEXT = new RegExp(`[^\\S \\t\\n]|[\\0\\u0085]|\\\\[ \\t\\n]*$|\\\\[ \\t]+[\\n;&|]|${MARKER}`);
// RTK takes a shortcut for a call that starts with `rtk`, so such a command may be treated differently in a batch.
const PREFIXED = /^\s*rtk\b/;
const STARTS_COMPOUND = /^(?:(?:for|select|while|until|if|case|function|coproc|[{(])\s|\(\()|\)\)$/;

const has = ({ constructs }: ParsedCommand, kind: ConstructKind): boolean =>
  constructs.some((construct) => construct.kind === kind);

/**
 * Whether the command must stay out of batches. Either it could run on into the next command, as one that ends in `&&`
 * does, or RTK treats it differently when it is the whole call.
 */
function needsOwnCall({ parsed, bare, isBlock }: Layout): boolean {
  const { text, tokens } = parsed;
  const last = tokens.findLast(({ kind }) => kind !== "newline");
  if (!last || (last.kind === "operator" && last.text !== ")") || has(parsed, "heredoc") || has(parsed, "case"))
    return true;
  if (text.length > MAX_BATCHED_LENGTH || ODD_TEXT.test(text) || (isBlock && /^\s*\\\n/.test(text))) return true;
  if (tokens.some(opensQuote) || (!isBlock && bare.trimStart().startsWith("#"))) return true;
  return PREFIXED.test(bare) && (text !== text.trim() || has(parsed, "continuation"));
}

/**
 * Whether a one-line command can be a line of a batch. A line that starts a loop, or has unbalanced brackets, may stop
 * RTK from rewriting the other lines.
 */
const isSafeAsLine = (code: string): boolean =>
  !STARTS_COMPOUND.test(code) &&
  !unpairedTest(code) &&
  !(/[(){}]/.test(code) && (unbalanced(code, "(", ")") || unbalanced(code, "{", "}")));

function modeOf(layout: Layout, profile: Profile): BatchMode | null {
  if (needsOwnCall(layout)) return null;
  const { parsed, isBlock } = layout;
  const code = layout.bare.trim();
  const splitsLines = profile["multi-line"] === "nothing";
  if (splitsLines && !has(parsed, "quoted-newline") && (isBlock || isSafeAsLine(code))) return "lines";
  if (isBlock || PREFIXED.test(code) || has(parsed, "comment")) return null;
  const [piped, bracketed] = [/(?<!\|)\|(?!\|)/.test(code), /[(){}]/.test(code)];
  return piped && bracketed ? null : piped ? "piped-chain" : "chain";
}

export function routeOf(parsed: ParsedCommand, profile: Profile): Route {
  if (parsed.error) return ALONE;
  const layout = layoutOf(parsed);
  if (doubtAboutCall(layout, blockedAt(layout, profile))) return ALONE;
  const blocker = findBlocker(layout, profile, "call");
  if (blocker) return { way: "blocked", group: blocker.trait.name };
  const mode = findBlocker(layout, profile, "rest-of-call") ? null : modeOf(layout, profile);
  if (!mode || (mode !== "lines" && findBlocker(layout, profile, "rest-of-line"))) return ALONE;
  // RTK trims outer whitespace and joins continuations. A release may do that differently in a batch, so commands with
  // either are sampled as groups of their own.
  const groupSuffix = parsed.text !== parsed.text.trim() ? " padded" : parsed.text.includes("\\\n") ? " continued" : "";
  return { way: "batch", mode, group: mode + groupSuffix };
}
