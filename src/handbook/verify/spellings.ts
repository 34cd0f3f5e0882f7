import { escapeRegExp } from "../../base/escape.js";
import { memoize } from "../../base/lists.js";
import { formsOf } from "../../rtk/vocabulary.js";
import { isProgram } from "../known-programs.js";

// A document writes `cat <file>`, `git log/diff` or just `docker`. These are the commands that it may mean.

const PLACEHOLDER =
  /<[A-Za-z][\w .|/-]*>(?:\.{3})?|\[[A-Za-z.-][\w .<>|=-]*\]|(?<= )(?:\.{3}|…|\*|[XY]|(?:SUB)?C(?:MD|OMMAND)|ARGS|(?:sub)?c(?:md|ommand)|foo)(?= |$)|(?<= | -)N(?= |$)/g;
/** A placeholder such as `...` or `<args>`, which stands for any words or none. */
const OPEN =
  /^(?:\[|\.|…|\*|[xy]$|foo|<?(?:sub-?)?(?:cmd|command|args?|arguments|options?|opts|flags?|anything|rest)\b)/i;
const NUMBER = /^<?(?:n|num|number|count|lines)>?$/i;
const OPERATOR = /\s*(&&|\|\||[;|])\s*/g;

const sampleOf = (placeholder: string): string =>
  OPEN.test(placeholder) ? "" : NUMBER.test(placeholder) ? "20" : (/\w+/.exec(placeholder)?.[0] ?? "");

const tidy = (text: string): string => text.replace(/[ \t]+/g, " ").trim();
const fill = (text: string): string => tidy(text.replace(PLACEHOLDER, sampleOf));

/** The choices of a word such as `log/diff`. Later words are operands, and `bin/rails` is a path. */
function choicesOf(word: string, index: number): string[] {
  const choices = word.replace(/^\{(.*)\}$/, (_, list) => list.replaceAll(",", "/")).split(/[/|]/);
  const isChoice = choices.every(
    (choice) => /^[a-z][\w-]*$/.test(choice) && !/^(src|bin|vendor|lib|docs?|path|origin|tests)$/.test(choice),
  );
  return isChoice && index < 4 && (index > 0 || choices.some(isProgram)) ? choices : [word];
}

/** `git log/diff` as `git log` and `git diff`. */
export function alternativesOf(typed: string): string[] {
  const words = tidy(
    typed.replace(/(?<=[a-z]) \/ (?=[a-z])/g, "/").replace(/(?<=\w\/[\w-]+)\/(?:\.{3}|…|etc\.?)(?= |$)/, ""),
  ).split(" ");
  // In `ls|wc` the bar is a pipe, and after `git` it is a choice.
  const at = words.findIndex(
    (word, index) =>
      choicesOf(word, index).length > 1 && !(word.includes("|") && /\|(head|tail|grep|wc|sort|cat)$/.test(word)),
  );
  if (at < 0) return [words.join(" ")];
  // In `vitest/pnpm test`, the subcommand belongs to pnpm alone. In `npm/pnpm test` it belongs to both.
  const choices = choicesOf(words[at] ?? "", at);
  const takesNext = (choice = ""): boolean => formsOf(`${choice} ${words[1]}`).length > 0;
  const standsAlone = (choice: string): boolean =>
    at === 0 && takesNext(choices.at(-1)) && !takesNext(choice) && formsOf(choice).includes(choice);
  return choices.map((choice) => (standsAlone(choice) ? choice : words.with(at, choice).join(" ")));
}

/**
 * A placeholder matches any words, which would hide a statement that RTK moves them. So where the two sides of a pair have
 * their placeholders in different orders, each gets a sample: `grep <opts> <path>` is tried as `grep -i path`.
 */
export function withOrderShown(typed: string, becomes: string[]): [typed: string, becomes: string[]] {
  const shared = (text: string, other: string): string =>
    (text.match(PLACEHOLDER) ?? []).filter((name) => name.length > 3 && other.includes(name)).join();
  if (becomes.every((one) => shared(typed, one) === shared(one, typed))) return [typed, becomes];
  const sample = (text: string): string =>
    text.replace(PLACEHOLDER, (name) => sampleOf(name) || (/opt|flag/i.test(name) ? "-i" : "x"));
  return [sample(typed), becomes.map(sample)];
}

export interface Spellings {
  /** What a reader would take it for. */
  usual: string;
  /** What was added to the words to get `usual`. */
  added: string;
  /** Every command that the words may mean. "`docker` is rewritten" holds if any one of them is. */
  all: string[];
  /** The words name a program of which we know no command. */
  isGuess: boolean;
}

export const spellingsOf = memoize((typed: string): Spellings => {
  const [placeholder] = typed.matchAll(PLACEHOLDER);
  const head = tidy(typed.slice(0, placeholder?.index));
  const tail = placeholder ? fill(typed.slice(placeholder.index + placeholder[0].length)) : "";
  const filled = fill(typed);
  if (/[|&;<>(`]/.test(head)) return { usual: filled, added: "", all: [filled], isGuess: false };
  const known = formsOf(head);
  const forms = [...known, `${head} x`];
  const isFamily = placeholder ? OPEN.test(placeholder[0]) : !head.includes(" ") && known.length > 0;
  const [first = head] = forms;
  const usual = isFamily ? tidy(`${first} ${tail}`) : filled;
  return {
    usual,
    added: isFamily ? first.slice(head.length) : "",
    all: [...new Set([usual, filled, ...forms.map((form) => tidy(`${form} ${tail}`))])],
    isGuess: !head.includes(" ") && known.length === 0 && !isProgram(head),
  };
});

const spaced = (text: string): string => tidy(text.replace(OPERATOR, " $1 ").replace(/["']/g, ""));

/** Whether a rewrite is what the right side of a pair shows. That may leave out the last words, or make up an operand. */
export function isShownBy(rewrite: string, typed: string, becomes: string): boolean {
  const own = spaced(typed).split(" ");
  return alternativesOf(becomes).some((shown) => {
    const isOperand = (word: string): boolean => /^["']|^[^-].*[./]|^\.$/.test(word) && !own.includes(spaced(word));
    const marked = shown.replace(PLACEHOLDER, "\0").replace(/\S+/g, (word) => (isOperand(word) ? "\0" : word));
    const pattern = spaced(marked)
      .split(/ ?\0(?: ?\0)*/)
      .slice(0, 8)
      .map(escapeRegExp)
      .join(".*");
    return new RegExp(`^${pattern}(?= |$)`, "s").test(spaced(rewrite));
  });
}

/** RTK's rewrite of the usual spelling, in the document's own placeholders. Null if it cannot be put so. */
export function inWordsOf(typed: string, rewrite: string): string | null {
  const { added } = spellingsOf(typed);
  const placeholders = typed.match(PLACEHOLDER) ?? [];
  if (!rewrite.endsWith(added)) return null;
  // From the end, since `rtk test <test>` has the sample twice.
  const restore = (text: string, placeholder: string): string =>
    sampleOf(placeholder)
      ? text.replace(new RegExp(`^(.*\\W)${sampleOf(placeholder)}(?!\\w|>)`), (_, before) => before + placeholder)
      : `${text} ${placeholder}`;
  return placeholders.reduce(restore, rewrite.slice(0, rewrite.length - added.length));
}
