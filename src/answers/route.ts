import { findBlocker } from "../model/blockers.js";
import { doubtAboutCall } from "../model/doubts.js";
import { opensQuote, unbalanced } from "../model/finders.js";
import { type Layout, layoutOf } from "../model/layout.js";
import type { Profile } from "../model/profile.js";
import type { Shape } from "../shell/shape.js";
import { MARKER, type Mode } from "./batch.js";

/** The cheapest sound way to an answer. Commands of one `group` are sampled, and trusted, together. */
export type Route = { way: "alone" | "blocked"; group: string } | { way: "batch"; group: string; mode: Mode };

const ALONE: Route = { way: "alone", group: "alone" };
const MAX_BATCHED_LENGTH = 20_000;

const ODD_TEXT = new RegExp(`[^\\S \\t\\n]|[\\0\\u0085]|\\\\[ \\t\\n]*$|\\\\[ \\t]+[\\n;&|]|${MARKER}`);
const STARTS_COMPOUND = /^(?:(?:for|select|while|until|if|case|function|coproc|[{(])\s|\(\()|\)\)$/;

/** Null for a command whose answer could depend on its neighbours, or change theirs. */
function modeOf({ shape, bare, isBlock }: Layout): Mode | null {
  const { text, tokens, constructs } = shape;
  const has = (kind: string): boolean => constructs.some((construct) => construct.kind === kind);
  const last = tokens.findLast(({ kind }) => kind !== "newline");
  if (!last || (last.kind === "operator" && last.text !== ")") || has("heredoc") || has("case")) return null;
  if (text.length > MAX_BATCHED_LENGTH || ODD_TEXT.test(text) || (/^\\\n/.test(text.trimStart()) && isBlock))
    return null;
  if (
    has("comment") &&
    (tokens.some(opensQuote) || (!isBlock && tokens.every(({ kind }) => kind === "comment" || kind === "newline")))
  )
    return null;
  // RTK has a short cut for a call that starts with its own name.
  const prefixed = /^\s*rtk\b/.test(bare);
  if (prefixed && (text !== text.trim() || has("continuation"))) return null;
  const code = bare.trim();
  const standsAsLine =
    !STARTS_COMPOUND.test(code) && !(/[(){}]/.test(code) && (unbalanced(code, "(", ")") || unbalanced(code, "{", "}")));
  if (!has("quoted-newline") && (isBlock || standsAsLine)) return "lines";
  if (isBlock || prefixed || has("comment")) return null;
  const [piped, bracketed] = [/(?<!\|)\|(?!\|)/.test(code), /[(){}]/.test(code)];
  return piped && bracketed ? null : piped ? "piped-chain" : "chain";
}

export function routeOf(shape: Shape, profile: Profile): Route {
  if (shape.error) return ALONE;
  const layout = layoutOf(shape);
  if (doubtAboutCall(layout)) return ALONE;
  const blocker = findBlocker(layout, profile, "call");
  if (blocker) return { way: "blocked", group: blocker.trait.name };
  const mode = findBlocker(layout, profile, "rest-of-call") ? null : modeOf(layout);
  if (!mode || (mode !== "lines" && findBlocker(layout, profile, "rest-of-line"))) return ALONE;
  // RTK tidies these away, which a release may do differently in a batch.
  const untidy = shape.text !== shape.text.trim() ? " padded" : shape.text.includes("\\\n") ? " continued" : "";
  return { way: "batch", mode, group: mode + untidy };
}
