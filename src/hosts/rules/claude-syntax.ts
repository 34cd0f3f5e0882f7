import { constructRow } from "../../shell/constructs.js";
import type { Construct, ParsedCommand, Token } from "../../shell/parsed-command.js";
import { measured } from "./claude-habits.js";
import { type Objection, objection, possibleObjection } from "./claude-objection.js";
import { outsideQuotes } from "./claude-parts.js";

const unchecked = (what: string): Objection =>
  objection(`Claude Code cannot check a call with ${what} before it runs`, "shell-syntax");
const maybeUnchecked = (what: string): Objection =>
  possibleObjection(`Claude Code can check only some calls with ${what}`, "shell-syntax");

/** Claude Code looks for these in the whole text, inside quotes and heredocs too. */
const TEXT_PATTERNS: [RegExp, Objection][] = [
  [/\\([ \t]|(?<=[^ \t\n\\]\\)\n)/, unchecked("a backslash before a space or a line break")],
  [/~\[|<\d*-\d*>/, unchecked("a zsh pattern")],
  [/=(?<![^\s;&|]=)[A-Za-z_]/, maybeUnchecked("a word that starts with `=`")],
  [/\/proc\/.*\/environ/, maybeUnchecked("the path of a process's environment")],
  [
    /[^\t\n -~\u00a1-\u167f\u1681-\u1fff\u2010-\u2027\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\uffff]|[\n\\]\\\n/,
    maybeUnchecked("an invisible character"),
  ],
];

/** `"$(cat <<'EOF' … EOF)"` of two lines or more, the usual form of a commit message, counts as plain text. */
const QUOTED_MESSAGE = /^"\$\(cat <<'(\w+)'\n[\s\S]*\n\1\n\s*\)"$/;

/** Claude Code takes the quotes in a heredoc's body for shell quotes, so `{"a": 1}` counts there too. */
function hasQuoteInBraces(text: string): boolean {
  if (!text.includes("{")) return false;
  const pieces = text.matchAll(/\\[\s\S]|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?|(?<=^|\s)#.*|\{[^{}'"]*['"]/g);
  for (const [piece] of pieces) if (piece[0] === "{") return true;
  return false;
}

function expansionObjection(word: string): Objection | undefined {
  if (QUOTED_MESSAGE.test(word))
    return word.split("\n").length > 4 ? undefined : maybeUnchecked("a one-line heredoc in a substitution");
  const bare = outsideQuotes(word);
  if (/\$(?!HOME\b|\(\()[\w(?@*#!$]/.test(bare)) return unchecked("an unquoted variable or substitution");
  if (/^"\$(?!HOME")(\w+|\([^()]*\))"$/.test(word)) return unchecked("a word that is all variable or substitution");
  if (/\{(?=[^{}]*\})[^{}]*?(,|\.\.)/.test(bare)) return unchecked("a brace expansion");
  if (bare.includes("$") || expandsInQuotes(word)) return maybeUnchecked("a variable or a substitution");
  if (/\n[ \t]*#/.test(word)) return unchecked("a quoted line that starts with `#`");
  return /[{}]/.test(bare) && bare !== "{}" ? maybeUnchecked("braces") : undefined;
}

const expandsInQuotes = (word: string): boolean =>
  word
    .match(/\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"/g)
    ?.some((piece) => piece[0] === '"' && /\$[\w({?@*#!$-]/.test(piece.replace(/\\[\s\S]/g, ""))) ?? false;

function tokenObjection({ kind, text }: Token): Objection | undefined {
  if ((kind === "redirect" && text.endsWith("<>")) || (kind === "target" && text === "-"))
    return maybeUnchecked("an unusual redirect");
  if (kind === "keyword" && text === "-p") return maybeUnchecked("`time -p`");
  if (kind === "assignment") return /[$`]/.test(text) ? maybeUnchecked("a computed variable") : undefined;
  return (kind === "word" || kind === "target") && /[${}\n]/.test(text) ? expansionObjection(text) : undefined;
}

function constructObjection({ kind, start, end }: Construct, { text }: ParsedCommand): Objection | undefined {
  if (kind === "background") return objection("`&` leaves a command running in the background", "background");
  if (kind === "heredoc") {
    if (!/['"\\]/.test(text.slice(start, end))) return unchecked("a heredoc whose end marker is not quoted");
    const next = /^[ \t]*(.?)/.exec(text.slice(end, end + 40))?.[1];
    return next ? (next === "#" ? maybeUnchecked : unchecked)("more text after a heredoc's marker") : undefined;
  }
  if (/^(test|array|coprocess|arithmetic-expansion)$/.test(kind)) return maybeUnchecked(constructRow(kind).what);
  return measured("constructs", kind) === false ? unchecked(constructRow(kind).what) : undefined;
}

/** What Claude Code objects to in a call's shell syntax, whatever its programs are. */
export function syntaxObjections(call: ParsedCommand): Objection[] {
  const found: Objection[] = [];
  const add = (one: Objection | undefined): unknown => one && found.push(one);
  for (const construct of call.constructs) add(constructObjection(construct, call));
  for (const token of call.tokens) add(tokenObjection(token));
  for (const [pattern, one] of TEXT_PATTERNS) if (pattern.test(call.text)) add(one);
  if (hasQuoteInBraces(call.text)) add(unchecked("a quote after an opening brace"));
  if (call.commands.some(({ words, assignments }) => words.length === 0 && assignments.length > 0))
    add(unchecked("a variable that it sets"));
  return found;
}
