import type { Frames } from "../../rtk/frames.js";
import { formsOf } from "../../rtk/vocabulary.js";
import { onItsOwn } from "../../shell/on-its-own.js";
import type { ParsedCommand, SimpleCommand, Token } from "../../shell/parsed-command.js";
import { programName, unquote } from "../../shell/word.js";
import { isWrapper } from "../../shell/wrappers.js";
import { hiddenBy, joinWords, MOST_WORDS_TRIED, type Reason, spanOf } from "./reason.js";

// Finds which arguments keep RTK from rewriting a command, by asking RTK about the command without them.

/**
 * Testing each suspect takes a copy of the command, so no suspects are tested in a command with more words than this.
 */
const MOST_WORDS = 60;

/** Tried beside the vocabulary's forms, since a release may know a program that the vocabulary does not. */
const COMMON_FORMS = ["", "a", "status", "list", "test", "build", "install", "run a", "ps", "get a", "plan", "check"];

const isOption = (word: Token | undefined): boolean => /^[-+]./.test(unquote(word?.text ?? ""));

/**
 * The sets of words that may be what stops the rewrite, smallest first. Each suspect is a list of groups, and a group
 * is one option, an option with its value, or the last operands.
 */
function suspectsAmong(words: Token[]): Token[][][] {
  const tried = words.slice(0, MOST_WORDS_TRIED);
  const options = tried.flatMap((word, at) => (at > 0 && isOption(word) ? [at] : []));
  const withValue = (at: number): Token[] => words.slice(at, isOption(words[at + 1]) ? at + 1 : at + 2);
  const lastOperands = tried
    .map((_, at) => words.slice(at))
    .filter((rest, at) => at > 1 && !rest.some(isOption))
    .reverse();
  return [
    ...options.map((at) => [words.slice(at, at + 1)]),
    ...lastOperands.map((rest) => [rest]),
    ...options.map((at) => [withValue(at)]),
    ...options.flatMap((a) => options.filter((b) => b > a).map((b) => [withValue(a), withValue(b)])),
    options.map((at) => words.slice(at, at + 1)),
    options.map(withValue),
  ].filter((groups) => groups.length > 0);
}

function stoppedBy(rule: string, groups: Token[][]): Reason {
  const names = groups.map((group) => `\`${joinWords(group)}\``).join(" and ");
  const cause = isOption(groups[0]?.[0]) ? "option" : "operand";
  const what = `${cause === "operand" ? "the extra argument " : ""}${names} ${groups.length > 1 ? "stop" : "stops"}`;
  return { cause, message: `RTK has a rule for ${rule}, but ${what} it`, blame: hiddenBy(spanOf(groups.flat())) };
}

/**
 * The program and up to two subcommands, stopping at the first word that is not a plain name: `git log` of
 * `git log -5`.
 */
const programAndSubcommands = (words: string[]): string[] => {
  const end = words.findIndex((word, at) => at > 0 && !/^[a-z][\w:-]*$/.test(word));
  return words.slice(0, end < 0 ? 3 : Math.min(end, 3));
};

/**
 * Why RTK does not rewrite a command: either certain arguments stop it, or RTK has no rule for the program or the
 * subcommand. "No rule" is reported only after RTK has left every known form of the command unchanged.
 */
export function argumentReason(parsed: ParsedCommand, command: SimpleCommand, frames: Frames): Reason {
  const { words } = command;
  const program = programName(words[0]?.text ?? "");
  if (!/^[\w.+[:-]+$/.test(program))
    return { cause: "no-rule", message: `RTK cannot tell which program \`${program.slice(0, 60)}\` is` };
  const argumentsOf = (kept: Token[]): string => onItsOwn(parsed, { ...command, assignments: [], words: kept });
  const ask = (...parts: string[]): boolean => frames.alone(parts.filter(Boolean).join(" ")) !== null;
  const lead = programAndSubcommands([program, ...words.slice(1).map(({ text }) => text)]);
  const options = words.slice(1, MOST_WORDS_TRIED).filter(isOption);

  const [culprit] = (words.length > MOST_WORDS ? [] : suspectsAmong(words)).filter((groups) =>
    ask(program, argumentsOf(words.slice(1).filter((word) => !groups.flat().includes(word)))),
  );
  const leads = lead.map((_, at) => lead.slice(0, at + 1).join(" "));
  const known = [...COMMON_FORMS.map((form) => `${program} ${form}`.trim()), ...formsOf(program), ...leads.slice(1)];
  const forms = known.filter((form) => ask(form));
  const ruled = leads.findLast((start) => forms.some((form) => `${form} `.startsWith(`${start} `)));
  const example = forms.find((form) => `${form} `.startsWith(`${ruled} `));
  const name = (start = program): string => (start.includes(" ") ? `\`${start}\`` : start);

  if (culprit) return stoppedBy(name(leads.findLast((_, at) => at < words.indexOf(culprit[0]?.[0] as Token))), culprit);
  if (!ruled || !example) {
    const runs = isWrapper(program) ? ", and does not rewrite what it runs here" : "";
    return { cause: "no-rule", message: `RTK has no rule for ${program}${runs}`, isUnknownProgram: !runs };
  }
  const next = leads[leads.indexOf(ruled) + 1];
  if (next && !forms.some((form) => /^\S+ (-\S+ )*[a-z]$/.test(form)))
    return { cause: "no-rule", message: `RTK has no rule for ${name(next)}, though it has one for \`${example}\`` };
  // An option is the cause if adding it to a form that RTK does rewrite stops that rewrite too.
  const [stopper] = options.filter((option) => !ask(ruled, argumentsOf([option]), example.slice(ruled.length + 1)));
  if (stopper) return stoppedBy(name(ruled), [[stopper]]);
  return {
    cause: "no-rule",
    message: `RTK has a rule for ${name(ruled)}, as in \`${example}\`, but not for this form of it`,
  };
}
