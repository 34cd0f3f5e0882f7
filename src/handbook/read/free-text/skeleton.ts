import { formsOf, knownCommands } from "../../../rtk/vocabulary.js";
import type { Span } from "../../../shell/parsed-command.js";
import { isProgram, PROGRAM_NAMES } from "../../known-programs.js";
import type { Code } from "../../statement.js";
import type { Flat } from "../flatten.js";

/** A sentence as its words and its code. */
export type Parts = (string | Code)[];

/** A sentence in lower case, with one character for each piece of code, so that a pattern can read it. */
export interface Skeleton {
  text: string;
  /** The code of one kind that the characters in a part of `text` stand for. */
  codesIn(part: string, kind: string): Code[];
}

const FIRST = { command: 0xe000, rewrite: 0xe800, other: 0xf000 };
const range = (first: number): string => `[${String.fromCharCode(first)}-${String.fromCharCode(first + 0x7ff)}]`;

/** In a pattern: a command as it is typed, one that holds `rtk`, and any other code. */
export const [COMMAND, REWRITE, OTHER] = [range(FIRST.command), range(FIRST.rewrite), range(FIRST.other)];
/** In a pattern: code of any of the three kinds. */
export const CODE = "[\ue000-\uf7ff]";
export const ARROW = "(?:-{1,2}>|={1,2}>|[→⇒⟶➜➔↦])";

export const listOf = (item: string): string =>
  `${item}(?:(?: ?[,/] ?(?:and |or )?| (?:and|or|nor|&) )${item})*(?:,? ?(?:etc\\.?|\\.{3}|and (?:more|others|so on)))?`;

/** It starts with a program that we know, or has the shape of a command with arguments. */
function isCommand(code: string): boolean {
  const [first = "", second] = code.replace(/^(?:[({] ?|\w+=\S* )+/, "").split(" ");
  if (/^(cmd|command|foo|tool|x|a)\d?$/.test(first)) return first === "command" && isProgram(second ?? "");
  return (
    first.split(/[/|]/).some(isProgram) || (/^[a-z./][\w./-]*$/.test(first) && /^[a-z-][\w:.-]*$/.test(second ?? ""))
  );
}

export const kindOf = (code: string): keyof typeof FIRST =>
  /(?:^|[\s;&|('"])rtk(?: |$)/.test(code) ? "rewrite" : isCommand(code) ? "command" : "other";

/** `matchAll` copies its pattern, which for these long ones costs more than a search that finds nothing. */
export const matchesOf = (pattern: RegExp, text: string): RegExpExecArray[] =>
  text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)];

const CODE_SPAN = /(?<!`)(`+)(?!`) ?(?<code>.*?[^`]) ?\1(?!`)/.source;
const oneOf = (words: Iterable<string>): string =>
  [...new Set(words)].filter((word) => /^[a-z][\w-]+$/.test(word)).join("|");
const NAME = `(?:${oneOf(PROGRAM_NAMES)})(?![\\w-]|\\.\\w)`;
const BARE = `${NAME}(?: (?:${oneOf(knownCommands().map((text) => text.split(" ")[1] ?? ""))})(?![\\w-]))?`;
const BETWEEN = "(?:, (?:and |or )?| and | or | ?/ ?)";
const WORDS = "(?: (?!-+>)[\\w<>./:*\"'=[\\]-]*[\\w>*\"'\\]]| \\.+(?!\\S))*";
// With no backticks, a word is taken for a command only in a list of programs, or beside an arrow.
const PIECE = new RegExp(
  [
    CODE_SPAN,
    `(?<=^|[(,:;] ?)${NAME}${WORDS}(?= ?${ARROW} ?\`?rtk )`,
    `(?<=${ARROW} ?)rtk${WORDS}(?=\\.?$|[),;]| [(#—–])`,
    `(?<![\\w./-])${BARE}(?=${BETWEEN}${NAME})|(?<=(?<![\\w./-])${NAME}(?: [a-z]+)?${BETWEEN})${BARE}`,
  ].join("|"),
  "dg",
);

/** Joins words and code into a skeleton. */
export function skeletonOf(parts: Parts): Skeleton {
  const codes: Code[] = [];
  const spell = (part: string | Code): string => {
    if (typeof part === "string") return part.toLowerCase().replace(/[\ue000-\uf8ff]/g, "?");
    return part.text === "rtk" ? "rtk" : String.fromCharCode(FIRST[kindOf(part.text)] + codes.push(part) - 1);
  };
  return {
    text: parts.map(spell).join("").trim(),
    codesIn: (part, kind) =>
      (part.match(new RegExp(kind, "g")) ?? []).flatMap((char) => codes[char.charCodeAt(0) % 0x800] ?? []),
  };
}

/** A stretch of flattened prose as its words and its code. */
export function wordsAndCode({ text, origins }: Flat, { start, end }: Span): Parts {
  const parts: Parts = [];
  let at = start;
  for (const match of matchesOf(PIECE, text.slice(start, end))) {
    const [from = 0, to = 0] = (match.indices?.groups?.code ?? match.indices?.[0] ?? []).map((index) => start + index);
    const code = {
      text: text.slice(from, to).trim(),
      start: origins[from]?.start ?? 0,
      end: origins[to - 1]?.end ?? 0,
    };
    parts.push(text.slice(at, start + match.index), code);
    at = start + match.index + match[0].length;
  }
  return withProgramNamed([...parts, text.slice(at, end)]);
}

/** After a program's name, a list holds its subcommands: "Git: `status`, `diff`" means `git status` and `git diff`. */
export function withProgramNamed(parts: Parts): Parts {
  let program = "";
  return parts.map((part, index) => {
    if (typeof part !== "string")
      return program && !isProgramCall(part.text, program) ? { ...part, text: `${program} ${part.text}` } : part;
    if (program && /^(?: \([^()]*\))?[ ,/]*(?:and |or )?$/.test(part)) return part;
    const [before, next] = [parts[index - 1], parts[index + 1]];
    const words = (typeof before === "object" ? before.text : "") + part;
    const label = /([\w-]+)(?: (?:sub)?commands| operations)?(?:: | \(| [—–-] )$/.exec(words)?.[1]?.toLowerCase() ?? "";
    program =
      label && typeof next === "object" && formsOf(`${label} ${next.text.split(/[ /]/)[0]}`).length > 0 ? label : "";
    return part;
  });
}

const isProgramCall = (code: string, program: string): boolean =>
  code.startsWith(`${program} `) || kindOf(code) === "rewrite";

/** Joins a list's item to the words that lead to the list: "Not rewritten:" and "Builtins: `cd`" give "Not rewritten: `cd`". */
export function underLead(lead: string, [first = "", ...rest]: Parts): Parts {
  const opening =
    typeof first === "string" ? first.replace(/^(?!.*\b(?:not|no|never|except|rewrit))[\w /&-]{1,30}: /i, "") : first;
  return [`${lead.replace(/[`*_]/g, "").replace(/\W*$/, (end) => (end.includes(")") ? ")" : ""))}: `, opening, ...rest];
}

export const HAS_ARROW = new RegExp(ARROW);
