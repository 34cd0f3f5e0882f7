import type { ParsedCommand } from "../../shell/parsed-command.js";
import { unquote } from "../../shell/word.js";
import {
  HARMLESS_OPTION,
  MAYBE_READ_ONLY,
  NEVER_READ_ONLY,
  PLACEHOLDER_VARIABLE,
  READ_ONLY,
  SAFE_VARIABLE,
  SKIPPED_BY_ALL,
} from "./claude-habits.js";
import { behindWrappers, type Part } from "./claude-parts.js";
import { commandMatcher, literalsOf, specifierOf } from "./claude-patterns.js";
import type { Permission, Rule } from "./host.js";

type Unguarded = Exclude<Permission, "deny">;

/** With any other construct, Claude Code may ask though every part is allowed. */
const PLAIN_CONSTRUCT =
  /^(and-chain|or-chain|sequence|multi-line|pipeline|redirect-descriptor|redirect-null|assignment|timed)$/;
const UNCLEAR_WORD = /[$`{\\]/;
const OUTSIDE_PROJECT = /(^|=)[/~]|\.\.(\/|$)/;

function withoutRule(words: string[]): Unguarded {
  const command = words.join(" ");
  if (READ_ONLY.test(command) && words.every((word) => !/^-|[*?[]/.test(word) || HARMLESS_OPTION.test(word)))
    return "allow";
  const mayNeedNone = MAYBE_READ_ONLY.test(words[0] ?? "") || /^(?!rtk )\S+ (-v|-h|--version|--help)$/.test(command);
  return mayNeedNone && !NEVER_READ_ONLY.test(command) ? "unsure" : "ask";
}

function partPermission({ assignments, words, folder }: Part, isAllowed: (command: string) => boolean): Unguarded {
  const [first, ...args] = words;
  if (first === undefined) return "unsure";
  const layers = behindWrappers([unquote(first), ...args], (name) => SKIPPED_BY_ALL.test(name));
  const inner = layers.at(-1) as string[];
  const names = assignments.map((assignment) => assignment.split("=")[0] ?? "");
  const isWhole = isAllowed([...assignments, ...words].join(" "));
  if (!isWhole && names.some((name) => PLACEHOLDER_VARIABLE.test(name))) return "ask";
  const hasRule = isWhole || layers.some((layer) => isAllowed(layer.join(" ")));
  const found = hasRule ? "allow" : withoutRule(inner);
  // It keeps the commands that it knows inside the project, and git in the folder where the call began.
  const strays =
    MAYBE_READ_ONLY.test(inner[0] ?? "") && inner.slice(1).some((word) => OUTSIDE_PROJECT.test(unquote(word)));
  const isDoubtful =
    strays ||
    (!hasRule && layers.length > 1) ||
    (folder !== "." && inner.includes("git")) ||
    words.some((word) => UNCLEAR_WORD.test(word)) ||
    (first === "xargs" && layers.length > 1) ||
    (!isWhole && !names.every((name) => SAFE_VARIABLE.test(name)));
  return (found === "allow" && isDoubtful) || inner[0]?.startsWith("-") ? "unsure" : found;
}

/** What becomes of a call that no deny or ask rule catches: every part must be allowed, or need no rule. */
export function allowsOf(rules: Rule[]): (call: ParsedCommand, parts: Part[]) => Unguarded {
  const specifiers = rules.flatMap((rule) => (rule.list === "allow" ? (specifierOf(rule, "Bash") ?? []) : []));
  const exact = specifiers.map(literalsOf).flatMap((literals) => (literals.length === 1 ? literals : []));
  const matchers = specifiers.map(commandMatcher);
  const isAllowed = (command: string): boolean => matchers.some((matches) => matches(command));
  return ({ text, constructs, tokens }, parts) => {
    if (specifiers.includes("*") || exact.includes(text.trim())) return "allow";
    const found = parts.map((part) => partPermission(part, isAllowed));
    if (found.includes("ask")) return "ask";
    // Behind the keyword `time`, a command needs a rule even if it only reads.
    const isTimed = constructs.some(({ kind }) => kind === "timed");
    const isPlain =
      !(isTimed && parts.some(({ words }) => !isAllowed(words.join(" ")))) &&
      constructs.every(({ kind }) => PLAIN_CONSTRUCT.test(kind)) &&
      !tokens.some(({ kind, text }) => kind === "keyword" && text !== "time") &&
      // An exact rule is held to the very blanks.
      !(exact.length > 0 && /\S( {2}|\t)/.test(text));
    return isPlain && found.length > 0 && !found.includes("unsure") ? "allow" : "unsure";
  };
}
