import { packageFile } from "../../../base/package-file.js";
import { readText } from "../../../base/text-file.js";
import type { ConstructKind } from "../../../shell/constructs.js";
import { PROGRAMS } from "../../programs.js";
import { has, type Phrase, type WordClass } from "./word-classes.js";

type PhraseMatch = Omit<Phrase, "start">;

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

function readVocabulary(): { kind: WordClass; patterns: string; constructs?: ConstructKind[] }[] {
  const file = readText(packageFile("grammars/handbook-words.txt")).replace(/^#.*\n|\r/gm, "");
  const pieces = new Map([...file.matchAll(/^(‹\w+›) = (.*)/gm)].map(([, name, piece = ""]) => [name, piece]));
  const expand = (text: string): string => text.replace(/‹\w+›/g, (name) => expand(pieces.get(name) ?? ""));
  return [...file.matchAll(/^\[(\w+)(?: ([\w -]+))?\]\n((?:.+\n)+)/gm)].map(([, kind, constructs, lines = ""]) => ({
    kind: kind as WordClass,
    patterns: expand(lines.trim().replaceAll("\n", "|")),
    constructs: constructs?.split(" ") as ConstructKind[] | undefined,
  }));
}

const ENTRIES = [
  ...readVocabulary(),
  { kind: "program" as const, patterns: `${PROGRAM}${SUBCOMMAND}?(?: --?[a-z]+(?: \\d+)?)*` },
].flatMap(({ patterns, ...entry }) =>
  alternatives(patterns).map((phrase) => ({ ...entry, pattern: sticky(`${phrase}(?:(?<!\\w)|(?![\\w-])|(?=n't))`) })),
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

function phraseAt(text: string, at: number): PhraseMatch | undefined {
  let best: PhraseMatch | undefined;
  for (const { pattern, ...entry } of ENTRIES) {
    const found = matchAt(pattern, text, at)?.[0];
    if (found && found.length > (best?.text.length ?? 0)) best = { ...entry, text: found, end: at + found.length };
  }
  return best;
}

/** `cmd | head` and `git ... | head` stand for commands, and are none. */
function isExample(code: string): boolean {
  const program = code.replace(/^(?:\w+=\S* |rtk |sudo |timeout \S+ )*/, "").split(" ")[0] ?? "";
  return PROGRAMS.includes(program) && !/(?<!\/)\.{3}|<\w+>|(&&|\|)$/.test(code);
}

function readCode(code: string, end: number): PhraseMatch {
  const phrase = phraseAt(code, 0);
  if (phrase?.text === code && (phrase.kind === "construct" || code === "rtk")) return { ...phrase, end };
  if (code === "...") return { kind: "construct", constructs: ["backticks"], text: code, end };
  if (code === "|") return { kind: "pipeline", text: code, end };
  if (/^[a-z][\w.-]*$/.test(code)) return { kind: "program", text: code, end };
  const isCommand = OPERATOR.test(code) || code.includes("|") || code.startsWith("rtk ");
  return { kind: isExample(code) ? (isCommand ? "example" : "program") : "unknown", text: code, end };
}

/** `gh ... | head` and `cmd | grep` in words. Any other code stays as it is. */
const spellOut = (code: string): string =>
  code
    .replace(/^(?:\.{3}|cmd|command|producer|<\w+>) ?\| ?([\w/]+)(?: \.{3})?$/, "ending in $1")
    .replace(/^(\w+) (?:\.{3}|<\w+>) ?\| ?(?!\w*grep|rg)([\w/]+)(?: \.{3})?$/, "$1 feeding $2");

function phrasesAt(text: string, start: number): PhraseMatch[] {
  const quoted = matchAt(SPANS.quoted, text, start);
  if (quoted) {
    const code = (quoted[2] ?? quoted[3] ?? quoted[4] ?? "").trim();
    const end = start + quoted[0].length;
    // One span may hold a whole list, as in `cat/head/tail`.
    const parts = readPhrases(spellOut(code));
    return has(parts, "^ (program? feeds | final)? program (slash program)* $") && parts.length > 1
      ? parts.map((part) => ({ ...part, end }))
      : [readCode(code, end)];
  }
  const aside = matchAt(SPANS.brackets, text, start)?.[0];
  if (aside && /^\((?:[a-d1-4]|i+)\)$/.test(aside)) return [{ kind: "filler", text: aside, end: start + aside.length }];
  if (aside) {
    const inner = readPhrases(aside.slice(1, -1), start + 1);
    return [{ kind: "aside", text: aside, end: start + aside.length, inner }];
  }
  const footnote = matchAt(SPANS.footnote, text, start)?.[0];
  if (footnote) {
    const mark = { text: footnote, start, end: start + footnote.length };
    return [{ ...mark, kind: "aside", inner: [{ ...mark, kind: "unknown" }] }];
  }
  const command = matchAt(BARE_COMMAND, text, start)?.[0];
  if (command && (OPERATOR.test(command) || command.startsWith("rtk ")))
    return [readCode(command, start + command.length)];
  const alias = matchAt(SPANS.gh, text, start)?.[0];
  if (alias) return [{ kind: "program", text: "gh", end: start + alias.length }];
  const word = matchAt(SPANS.word, text, start)?.[0] ?? "";
  const phrase = phraseAt(text, start) ?? { kind: "unknown", text: word, end: start + word.length };
  return [
    phrase.kind === "program" ? { ...phrase, text: phrase.text.replace(/^\w+/, (name) => name.toLowerCase()) } : phrase,
  ];
}

/** Spans count from `offset`. */
export function readPhrases(text: string, offset = 0): Phrase[] {
  const phrases: Phrase[] = [];
  const shift = (phrase: Phrase): Phrase => ({
    ...phrase,
    start: phrase.start + offset,
    end: phrase.end + offset,
    inner: phrase.inner?.map(shift),
  });
  for (let at = 0; at < text.length; ) {
    const start = at;
    const found = text[at] === " " ? [] : phrasesAt(text, at);
    phrases.push(...found.map((match) => shift({ ...match, start })));
    at = found.at(-1)?.end ?? at + 1;
  }
  return phrases;
}
