import type { Span } from "../../../shell/parsed-command.js";
import { ANY_COMMAND, type Code, type Reading } from "../../statement.js";
import type { EffectPhrase } from "./effects.js";
import { CODE } from "./skeleton.js";
import type { Topic } from "./topics.js";

// Turns one clause of free-wording.ts into statements. A word outside its effect and its topics could be a qualifier, as
// "piped" is in "piped `gh` skips RTK". So unless all such words are in HARMLESS, the statement is never called false.

export interface FreeClause {
  text: string;
  effects: EffectPhrase[];
  topics: Topic[];
}

const HARMLESS_WORDS = `a an the any all every each its their your our it they them this that these those one such as like
  e.g. eg for example instance including etc and or nor both either also too still even always just simply then now
  currently already itself is are be being gets get will does do can has have you we agent agents claude rtk rtk's hook
  automatically transparently silently entirely completely altogether normally directly fine happily well whole entire
  single plain bare simple ordinary regular usual common other anything everything something whatever same way there
  here please note remember command commands call calls line lines invocation invocations tool tools program programs
  binary binaries check checks subcommand subcommands bash shell cli script scripts test tests build builds one-liners
  ones form forms block blocks wrap wrapping wrapped wraps put putting add adding added append appending prepend
  prepending prefix prefixing prefixed prefixes set setting use using uses used run running runs calling called invoke
  invoking invoked launch launched launching execute executed executing type typing typed write writing written start
  starts starting started begin begins beginning end ends ending contain contains containing include includes involving
  preceded followed placed nested quoted escape escaping pipe pipes piping send sending chaining joined leading trailing
  inline later subsequent following front before behind ahead with in inside within into to through via under by of on
  at from when whenever if which output outputs stdout file files name path alone unchanged untouched unmodified as-is
  raw treats need want give gives makes make means causes ensures so lets force forces prints returns full enough
  stick place drop tack try pass passing quoting specify specifying giving redirected happens actually really
  not never no longer cannot neither none nothing`;
const HARMLESS = new Set(HARMLESS_WORDS.split(/\s+/));
const MOST_UNKNOWN_WORDS = 3;

/** Idioms that add nothing, and openings that only give a purpose, as "To get raw output," does. */
const IDLE =
  /no need to \w+|out of the box|behind the scenes|under the hood|by default|for you|as usual|at all|on (?:its|their) own|like any other(?: \w+)?|without (?:an?y?|the) (?:\w+ )?prefix|^\W*(?:note|tip|important|warning|gotcha|caveat|workaround|escape hatch)\W*:|^(?:to|(?:if|when) you (?:need|want)) [a-z -]+,/g;
/** What follows the statement, as "and get the bytes" does in "…to bypass RTK and get the bytes". */
const AFTERTHOUGHT = /(?:,| and| to| into| for(?= \w+ output))(?: (?!in\b|on\b|with|inside|under)|$).*|\(.*/;
const NEGATION = new RegExp(
  `\\b(?:not|never|no longer|cannot|neither|none|nothing|no(?= ${CODE}| \\w+ (?:is|are|gets?)))\\b|n't\\b`,
  "g",
);
/** With one of these, the clause may be true of some of its topics' uses and false of others. */
const NARROWS =
  /\b(?:only|except|unless|first|last|final|some|most|hardly|rarely|seldom|instead|than|without)\b|\?$|(?:not|n't) .*\b(?:all|every|always)\b/;
/** "Don't bypass RTK with `command`" forbids a thing, and does not deny it. */
const FORBIDS = /^\W*(?:please )?(?:do not|don't|never|avoid)\b/;
/** "Skip RTK for `git diff`" tells the reader what to do, and not what the hook does. */
const ORDER_TO_SKIP =
  /^\W*(?:(?:we|you|always|please|just|can) )*(?:bypass|skip|disable|avoid|turn|switch|opt|keep)\b(?!.* (?:with|by|via|using) )/;
/** "`ls` passes through RTK unchanged" may speak of the command or of its output. */
const UNCHANGED = /\b(?:unchanged|untouched|unmodified|as[- ]is|raw)\b/;

/** These are harmless beside a form. Beside a command they shift the subject: "files in `tree` output", "scripts that call `git`". */
const OTHER_SUBJECT =
  /\b(?:outputs?|stdout|files?|scripts?|programs? (?:that|which)|lines?|itself|inside|within|from|of|in(?! front))\b/;

const blankOut = (text: string, spans: Span[]): string =>
  spans.reduce((rest, { start, end }) => rest.slice(0, start) + " ".repeat(end - start) + rest.slice(end), text);

/** The words of a clause other than its effects, its topics, its idioms and its afterthought. */
function otherWords({ text, effects, topics }: FreeClause): string {
  const known = [...effects, ...topics];
  const [rest, last] = [blankOut(text, known), Math.max(...known.map(({ end }) => end))];
  return (rest.slice(0, last) + rest.slice(last).replace(AFTERTHOUGHT, "")).replace(IDLE, "");
}

const unknownWords = (clause: FreeClause): string[] =>
  (otherWords(clause).match(new RegExp(`${CODE}|[a-z][\\w'-]*(?:\\.g\\.)?`, "g")) ?? []).filter(
    (word) => !HARMLESS.has(word) && !word.endsWith("n't"),
  );

/** It has no shell form of its own, as `git log` has none and `CI=1 git log` has one. */
const isPlain = ({ text }: Code): boolean => !/^\w+=|^[\\/"']|[|&;<>(]/.test(text.replace(/<[\w -]+>/g, ""));

/** What to ask RTK about: commands, and forms with their slot. */
function callsIn({ text, topics }: FreeClause): (Code | string)[] {
  const commands = topics.flatMap(({ command }) => command ?? []);
  const forms = [...new Set(topics.flatMap(({ form }) => form ?? []))];
  // "A heredoc or `sudo`" makes two statements.
  const gaps = topics.slice(1).map(({ start }, at) => text.slice(topics[at]?.end, start));
  const isList = gaps.some((gap) => /\b(?:and|n?or)\b/.test(gap));
  // In "an env var such as `CI=1`" and "an env var, as in `CI=1 ls`", the code shows what the words mean.
  const spelled = topics.flatMap(({ form, start, end }) => (form && end === start + 1 ? form : []));
  if (commands.length === 0) return spelled.length > 0 && !isList ? spelled : forms;
  const isShown = (form: string): boolean =>
    commands.some((code) => !isPlain(code) || code.text.startsWith(form.split(ANY_COMMAND)[0] || "\0"));
  const [form, ...others] = forms.filter((one) => !isShown(one));
  if (!form) return commands;
  if (isList && !/\b(?:in|inside|within|with|under|behind|via|to)\b/.test(gaps.join()))
    return [...commands, form, ...others];
  // "`ls` inside a subshell" is one call.
  return others.length > 0
    ? []
    : commands.map((code) => ({ ...code, text: form.replace(ANY_COMMAND, () => code.text) }));
}

/** `about` has the topics: it is the clause itself, or the one that its "it" points to. */
export function readFreeClause(clause: FreeClause, about: FreeClause, isHedged: boolean): Reading[] {
  const { text, effects, topics } = clause;
  const [effect] = effects;
  if (!effect || effects.some(({ rewritten }) => rewritten !== effect.rewritten)) return [];
  const denials = text.slice(0, effect.end).replace(FORBIDS, "").replace(IDLE, "").match(NEGATION)?.length ?? 0;
  // In "RTK rewrites `a`, never `b`" the denial belongs to one topic alone.
  const isSplit = text.slice(effect.end, topics.at(-1)?.start ?? 0).search(NEGATION) >= 0;
  const both = [...new Set([clause, about])];
  const unknown = both.flatMap(unknownWords);
  const isNarrowed = both.some((one) => NARROWS.test(one.text.replace(IDLE, "")));
  if (denials > 1 || isSplit || isNarrowed || unknown.length > MOST_UNKNOWN_WORDS) return [];
  if (effect.rewritten && UNCHANGED.test(otherWords(clause))) return [];

  const rewritten = effect.rewritten !== (denials === 1);
  const isLoose = effects.every((one) => one.isLoose);
  const isDoubtful = isHedged || unknown.length > 0 || FORBIDS.test(text) || (isLoose && effect.rewritten);
  const hasOtherSubject =
    about.topics.every(({ command }) => command) && OTHER_SUBJECT.test(otherWords(about).replace(/as in\b/, ""));
  // A variable such as `RTK_RAW=1` may give raw output though the command is rewritten.
  const mayActLater = (call: string): boolean => isLoose && call.startsWith("RTK_");
  return callsIn(about).map((call) =>
    typeof call === "string"
      ? { statement: { about: "form", form: call, rewritten }, isDoubtful: isDoubtful || mayActLater(call) }
      : {
          statement: { about: "command", typed: call, rewritten },
          isDoubtful:
            isDoubtful ||
            mayActLater(call.text) ||
            (isPlain(call) && (hasOtherSubject || isLoose || ORDER_TO_SKIP.test(text))),
        },
  );
}
