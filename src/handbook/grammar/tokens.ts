import type { Span } from "../../shell/shape.js";
import type { Named } from "../constructs.js";
import { PROGRAMS } from "../programs.js";
import { CONSTRUCT_PHRASES } from "./construct-phrases.js";
import { type Letter, PHRASES } from "./lexicon.js";

export interface Phrase extends Span {
  letter: Letter;
  /** Without the marks of a code span. */
  text: string;
  constructs?: Named[];
  /** What an aside holds. */
  inner?: Phrase[];
}

type Match = Omit<Phrase, "start">;

/** A code span, or text in quotes. A lone backtick in brackets opens nothing. */
export const QUOTED = /(?<!`)(?!`\))(`+)(?!`)(.*?[^`])\1(?!`)|(?<![\w$])"([^"]+)"|(?<![\w$])'([^']+)'(?!\w)/;
export const BRACKETS = /\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/;

const sticky = (source: string, flags = "i"): RegExp => new RegExp(source, `y${flags}`);

/** Splits a pattern at its outermost `|`, so that the longest phrase wins and not the first. */
function alternatives(pattern: string): string[] {
  const found = [""];
  let depth = 0;
  for (const [piece] of pattern.matchAll(/\\.|\[[^\]]*\]|./g)) {
    depth += Number(piece === "(") - Number(piece === ")");
    if (piece === "|" && depth === 0) found.push("");
    else found[found.length - 1] += piece;
  }
  return found;
}

const PROGRAM = `(?:${PROGRAMS.join("|")})`;
const SUBCOMMAND =
  "(?:(?<=git) (?:diff|log|status|show|branch|push)|(?<=gh) (?:pr view|api)|(?<=cargo) (?:build|test))";
// With no code span around it, a command ends at punctuation or at the first word of prose.
const PROSE_WORDS = `is are isn't stays remains becomes gets runs does passes turns unchanged rewritten -> => → —
  and or but not never only too also in inside with of for as by when if itself feeding feeds piped
  stages? pipelines? producers? chains? segments? lines?`;
const PROSE = `(?:${PROSE_WORDS.split(/\s+/).join("|")})(?![\\w-])`;
const ARGUMENT = ` (?!${PROSE})(?:"[^"]*"|'[^']*'|[$<]${BRACKETS.source}|[^\\s,;()]|;(?= ${PROGRAM} (?!${PROSE})))+`;
const BARE_COMMAND = sticky(`(?:rtk )?${PROGRAM}(?:${ARGUMENT})+`, "");
const OPERATOR = / (?:\|\|?|&&|[12&]?>>?|<+)|[$<]\(|; /;

const ENTRIES = [
  ...CONSTRUCT_PHRASES.map(([constructs, pattern]) => ({ letter: "c" as const, pattern, constructs })),
  ...Object.entries(PHRASES).map(([letter, pattern]) => ({ letter: letter as Letter, pattern, constructs: undefined })),
  { letter: "g" as const, pattern: `${PROGRAM}${SUBCOMMAND}?(?: --?[a-z]+(?: \\d+)?)*`, constructs: undefined },
].flatMap(({ pattern, ...entry }) =>
  alternatives(pattern.replace(/\n */g, "|")).map((phrase) => ({
    ...entry,
    pattern: sticky(`${phrase}(?:(?<!\\w)|(?![\\w-])|(?=n't))`),
  })),
);

const SPANS = {
  footnote: sticky("\\[\\^[\\w-]+\\]"),
  gh: sticky("GitHub CLI"),
  quoted: sticky(QUOTED.source),
  brackets: sticky(BRACKETS.source),
  word: sticky("[\\w'-]+|.", "su"),
};

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function phraseAt(text: string, at: number): Match | undefined {
  let best: Match | undefined;
  for (const { pattern, letter, constructs } of ENTRIES) {
    const found = matchAt(pattern, text, at)?.[0];
    if (found && found.length > (best?.text.length ?? 0))
      best = { letter, constructs, text: found, end: at + found.length };
  }
  return best;
}

/** `cmd | head` and `git ... | head` stand for commands, and are none. */
function isExample(code: string): boolean {
  const program = code.replace(/^(?:\w+=\S* |rtk |sudo |timeout \S+ )*/, "").split(" ")[0] ?? "";
  return PROGRAMS.includes(program) && !/(?<!\/)\.{3}|<\w+>|(&&|\|)$/.test(code);
}

function readCode(code: string, end: number): Match {
  const phrase = phraseAt(code, 0);
  if (phrase?.text === code && (phrase.letter === "c" || code === "rtk")) return { ...phrase, end };
  if (code === "...") return { letter: "c", constructs: ["backticks"], text: code, end };
  if (code === "|") return { letter: "p", text: code, end };
  if (/^[a-z][\w.-]*$/.test(code)) return { letter: "g", text: code, end };
  const isCommand = OPERATOR.test(code) || code.includes("|") || code.startsWith("rtk ");
  return { letter: isExample(code) ? (isCommand ? "x" : "g") : "?", text: code, end };
}

/** `gh ... | head` and `cmd | grep` in words. Any other code stays as it is. */
const spellOut = (code: string): string =>
  code
    .replace(/^(?:\.{3}|cmd|command|producer|<\w+>) ?\| ?([\w/]+)(?: \.{3})?$/, "ending in $1")
    .replace(/^(\w+) (?:\.{3}|<\w+>) ?\| ?(?!\w*grep|rg)([\w/]+)(?: \.{3})?$/, "$1 feeding $2");

function tokensAt(text: string, start: number): Match[] {
  const quoted = matchAt(SPANS.quoted, text, start);
  if (quoted) {
    const code = (quoted[2] ?? quoted[3] ?? quoted[4] ?? "").trim();
    const end = start + quoted[0].length;
    // One span may hold a whole list, as in `cat/head/tail`.
    const parts = tokenize(spellOut(code));
    return /^(g?f|z)?g(\/g)*$/.test(lettersOf(parts)) && parts.length > 1
      ? parts.map((part) => ({ ...part, end }))
      : [readCode(code, end)];
  }
  const aside = matchAt(SPANS.brackets, text, start)?.[0];
  if (aside && /^\((?:[a-d1-4]|i+)\)$/.test(aside)) return [{ letter: "_", text: aside, end: start + aside.length }];
  if (aside) {
    const inner = tokenize(aside.slice(1, -1), start + 1);
    return [{ letter: "(", text: aside, end: start + aside.length, inner }];
  }
  const footnote = matchAt(SPANS.footnote, text, start)?.[0];
  if (footnote) {
    const mark = { text: footnote, start, end: start + footnote.length };
    return [{ ...mark, letter: "(", inner: [{ ...mark, letter: "?" }] }];
  }
  const command = matchAt(BARE_COMMAND, text, start)?.[0];
  if (command && (OPERATOR.test(command) || command.startsWith("rtk ")))
    return [readCode(command, start + command.length)];
  const alias = matchAt(SPANS.gh, text, start)?.[0];
  if (alias) return [{ letter: "g", text: "gh", end: start + alias.length }];
  const word = matchAt(SPANS.word, text, start)?.[0] ?? "";
  const phrase = phraseAt(text, start) ?? { letter: "?", text: word, end: start + word.length };
  return [
    phrase.letter === "g" ? { ...phrase, text: phrase.text.replace(/^\w+/, (name) => name.toLowerCase()) } : phrase,
  ];
}

/** Spans count from `offset`. */
export function tokenize(text: string, offset = 0): Phrase[] {
  const tokens: Phrase[] = [];
  const shift = (token: Phrase): Phrase => ({
    ...token,
    start: token.start + offset,
    end: token.end + offset,
    inner: token.inner?.map(shift),
  });
  for (let at = 0; at < text.length; ) {
    const start = at;
    const found = text[at] === " " ? [] : tokensAt(text, at);
    tokens.push(...found.map((match) => shift({ ...match, start })));
    at = found.at(-1)?.end ?? at + 1;
  }
  return tokens;
}

export const lettersOf = (tokens: Phrase[]): string => tokens.map(({ letter }) => letter).join("");

export const meaningful = (tokens: Phrase[]): Phrase[] => tokens.filter(({ letter }) => letter !== "_");

export function trimPauses(tokens: Phrase[]): Phrase[] {
  const letters = lettersOf(tokens);
  return tokens.slice(letters.search(/[^,&]|$/), letters.search(/[,&]*$/));
}
