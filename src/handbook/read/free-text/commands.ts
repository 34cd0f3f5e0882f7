import type { Code, Reading } from "../../statement.js";
import { alternatives, CONDITION, OTHER_TOOL } from "./cues.js";
import type { Intent } from "./passages.js";
import { ARROW, CODE, COMMAND, listOf, matchesOf, OTHER, REWRITE, type Skeleton } from "./skeleton.js";

// Reads what a sentence says of single commands: that X becomes Y, or that X is or is not rewritten.

export interface Setting {
  /** "The hook", or a verb such as "covered" with no subject, can only mean RTK here. */
  isOnRtk: boolean;
  /** The sentence before speaks of RTK, so "it" does too. */
  followsRtk: boolean;
  intent?: Intent;
  /** It is one item of a list of what is rewritten, so even a word that we do not know is a command. */
  isListed?: boolean;
}

const LIST = listOf(`(?:${COMMAND}|${OTHER})`);
const HOOK_WORD =
  alternatives(`rtk(?:'s)?|claude code|claude|codex|cursor|global|bash|shell|installed|(?:auto-)?rewrit(?:e|ing)
  pre-?tool-?use(?::bash)?|${OTHER}`);
/** With no article, "hook" must not end another name, as in "the formatter hook". */
const HOOK = `(?:(?:the|an?|this|rtk(?:'s)?) |(?<![a-z] ))(?:${HOOK_WORD} )*(?:hook|proxy)`;
const WHO = `(?:(?:${HOOK}|rtk)(?: \\([^()]*\\))?|the (?:wrapper|rewrite)|it)`;
const NOT = "(?:not|never|no longer|doesn't|don't|isn't|aren't|won't)";
const ADVERB =
  "(?:also|all|both|still|now|always|already|then|automatically|transparently|silently|currently|simply|indeed)";
const HELPERS = `(?<helpers>(?:(?:${ADVERB}|${NOT}|do|does|will|is|are|be|gets?) )*)`;
const ACTS =
  alternatives(`(?:auto-?)?(?:re-?writes?|wraps?)|intercepts?|covers?|alters?|touch(?:es)?|handles?|prox(?:y|ies)
  routes?|prefix(?:es)?|picks? up|catch(?:es)?|modif(?:y|ies)|changes?|applies to|supports?`);
const DONE =
  alternatives(`(?:auto-?)?(?:re-?written|wrapped|proxied|prefixed|routed)|intercepted|covered|altered|touched
  handled|picked up|caught|modified|supported`);
const SHORTENS = "(?:filters?|compress(?:es)?|condenses?|compacts?|shortens?|trims?)";
const AS_IT_IS = "(?:alone|unchanged|untouched|unmodified|as[- ]is|as typed|raw)";
const NOUNS =
  alternatives(`the|all|most|many|any|every|these|those|following|your|of|other|some|such|common|usual|supported|known
  eligible|standard|everyday|plain|bare|simple|ordinary|normal|typical|regular|noisy|verbose|dev|development|shell|bash
  cli|terminal|commands?|calls?(?: to)?|tools?|programs?|invocations|built-?ins?|checks|scripts|things|our`);
const SUCH_AS = "(?:such as|like|including|e\\.g\\.,?|for example,?|for instance,?)";
const INTRO = `(?:${NOUNS}[,:]? )*(?:[—–] )?\\(?(?:${SUCH_AS} )?`;
const SUBJECT = `(?<=^\\W*|[;:—–] |(?:,| but| while| so| whereas|note that) |, and )${INTRO}(?<list>${LIST})\\)?,?(?: ${NOUNS})?`;
const BY_RTK = `(?:by|through|via|with) ${WHO}`;

/** What may follow a statement without changing it. */
const ENDING = new RegExp(
  `^\\)?(?: ${alternatives(`${ADVERB}|${NOUNS}|${BY_RTK}|by (?:itself|themselves|default)|on (?:its|their) own|for you|at all|either|too
    as well|${AS_IT_IS}|through|(?:for|to save) tokens?(?: savings)?|before (?:execution|they run|it runs)|behind the scenes
    (?:to|into|as) (?:${REWRITE}|(?:its |their |the )?(?:\\w+ )?rtk(?: equivalents?| forms?| versions?| commands?)?)`)})*` +
    `(?:[.!;:)]|$|,(?! (?:in|inside|with|without|on|for|as|after|before)\\b)| [(—–-]| (?:and|or|so|but|because|since|while) )`,
);
const OPPOSITE = new RegExp(`^[^.;]*?(?:but (?:not|never)|, not|except(?: for)?) (?<list>${LIST})(?=[.!;)]|$|, )`);

const OPENS_WITH_RTK = new RegExp(`^\\W*(?!it\\b)${WHO} `);
/** An agent has tools of its own called `grep` and `read`. */
const AGENT_TOOL = new RegExp(`(?:${COMMAND}|${OTHER}) tools?\\b`);

interface Form {
  pattern: string;
  rewritten: boolean;
  /** The words are also true of a command that one puts `rtk` in front of by hand. */
  isLoose?: boolean;
}

const FORMS = (
  [
    { pattern: `\\b(?<who>${WHO}) ${HELPERS}(?:${ACTS} and )?${ACTS}:? ${INTRO}(?<list>${LIST})`, rewritten: true },
    {
      pattern: `\\b(?<who>${WHO}) ${HELPERS}(?:${SHORTENS} and )?${SHORTENS} (?:(?:the )?outputs? (?:of|from) )?${INTRO}(?<list>${LIST})(?: outputs?)?`,
      rewritten: true,
      isLoose: true,
    },
    { pattern: `\\b(?<who>${WHO}) ${HELPERS}(?:skips?|ignores?) ${INTRO}(?<list>${LIST})`, rewritten: false },
    {
      pattern: `\\b(?<who>${WHO}) ${HELPERS}(?:leaves?|pass(?:es)?) ${INTRO}(?<list>${LIST})\\)? (?:through|${AS_IT_IS})`,
      rewritten: false,
    },
    { pattern: `${SUBJECT}(?::| [—–-]| ${ARROW})? ${HELPERS}${DONE}`, rewritten: true },
    { pattern: `${SUBJECT} ${HELPERS}(?:go(?:es)?|runs?) through (?<who>${WHO})`, rewritten: true },
    { pattern: `${SUBJECT} ${HELPERS}(?:bypass(?:es)?|skips?|escapes?) (?<who>${WHO})`, rewritten: false },
    { pattern: `${SUBJECT} ${HELPERS}(?:ignored|skipped) by (?<who>${WHO})`, rewritten: false },
    {
      pattern: `${SUBJECT}(?::| [—–-]| ${ARROW})? ${HELPERS}(?:(?:(?:left|stays?|remains?|runs?|pass(?:e[sd])? through) )?${AS_IT_IS}|no rewrite)`,
      rewritten: false,
    },
    {
      pattern: `^\\W*(?:what |${INTRO}(?:that )?)${HELPERS}${DONE}(?: ${NOUNS}| ${ADVERB}| \\(?${BY_RTK}\\)?)*(?::| include:?) (?<list>${LIST})`,
      rewritten: true,
    },
    {
      pattern: `^\\W*${INTRO}${HELPERS}(?:left |pass(?:e[sd])? through )${AS_IT_IS}: (?<list>${LIST})`,
      rewritten: false,
    },
  ] satisfies Form[]
).map((form) => ({ ...form, pattern: new RegExp(form.pattern, "g") }));

const MADE =
  "(?:(?:auto-?)?re-?written|turned|converted|translated|transformed|mapped|routed|proxied|wrapped|replaced|swapped|changed|expanded|run|executed|substituted)";
const MAKES =
  "(?:(?:auto-?)?re-?writes|turns|converts|translates|transforms|maps|routes|replaces|changes|swaps|expands|wraps|will (?:rewrite|turn|convert|replace))";
const INTO = "(?:to|into|onto|as|with|by|for):?";
const RESULT = `(?<becomes>${listOf(REWRITE)})`;
const PAIRS = [
  `(?<list>${LIST}) ?(?:${ARROW} ?|(?:${ADVERB} )*(?:will )?(?:becomes?|(?:actually |really )?(?:runs?|executes?|ends? up(?: running)?|comes? out) as|(?:turns?|expands?) (?:in)?to|maps? (?:on)?to|is (?:really|actually)|(?:actually|really) (?:runs|executes|calls)):? )${RESULT}`,
  `(?<list>${LIST})(?::| [—–-]| ?${ARROW})?(?: ${NOUNS})? (?:(?:${ADVERB}|is|are|gets?|will|be) )*${MADE} (?:${BY_RTK} )?${INTO} ${RESULT}`,
  `(?<who>${WHO} )?(?:${ADVERB} )*(?:${ACTS} and )?${MAKES} ${INTRO}(?<list>${LIST})(?: ${NOUNS})? ${INTO} ${RESULT}`,
  `(?:(?:when|if) )?(?:you|claude|the agent) (?:runs?|types?|writes?) (?:a command like )?(?<list>${LIST})[,;]? (?:and )?(?:${WHO} (?:${ADVERB} |${ACTS} it and )*(?:becomes|runs|executes|substitutes|${MAKES}(?: it)? ${INTO})|(?:it is|it's|it gets) (?:${ADVERB} )*${MADE} ${INTO}|what (?:\\w+ly )?(?:runs|executes) is|you (?:\\w+ly )?get) ${RESULT}`,
].map((pattern) => new RegExp(pattern, "g"));
/** In "rewrites A to B and C to D", the second pair has no verb of its own. */
const NEXT_PAIR = new RegExp(`(?<=${REWRITE}(?:,|,? and) )(?<list>${LIST}) (?:to|into) ${RESULT}`, "g");

/** Words ahead of a statement that limit or deny it, as "inside a script" does in "Inside a script, `ls` is left alone". */
const EMBEDDING =
  /\b(?:not|n't|never|no|without|in|inside|on|under|with|for|after|before|during)\b[^;:(—–]*$|^(?:in|on|under|with|for)\b/;
const BENIGN_OPENING =
  /for (?:example|instance)|in (?:general|practice|short|other words)|(?:with|under) (?:the )?(?:rtk )?(?:hook|rtk)(?: installed| active| on)?|for token savings/g;

/**
 * Whether the words around a match leave its meaning in doubt. Null if it stands under a condition, and so states
 * nothing.
 */
function doubtAround({ 0: found, index, input }: RegExpExecArray): boolean | null {
  const [before, after] = [input.slice(0, index).replace(BENIGN_OPENING, "").trim(), input.slice(index + found.length)];
  if (CONDITION.test(before)) return null;
  const clause = before.split(new RegExp(`.*(?:${REWRITE}|${COMMAND}),?`)).at(-1) ?? "";
  return (
    EMBEDDING.test(clause) ||
    OTHER_TOOL.test(input) ||
    CONDITION.test(after) ||
    /\b(only|except)\b|\?$/.test(after.replace(/\([^()]*\)/g, "").replace(OPPOSITE, ""))
  );
}

/** The commands of a list. Beside a known program, an unknown word is one too: `vue-tsc` in "`tsc` / `vue-tsc`". */
function commandsIn(list: string, { codesIn }: Skeleton, isListed = false): Code[] {
  const known = codesIn(list, COMMAND);
  return codesIn(list, CODE).filter(
    (code) => known.includes(code) || ((isListed || known.length > 0) && /^[a-z][a-z\d-]+$/.test(code.text)),
  );
}

export function readPairs(skeleton: Skeleton, { intent }: Setting): Reading[] {
  const { text, codesIn } = skeleton;
  const matches = PAIRS.flatMap((pattern) => matchesOf(pattern, text));
  if (matches.some(({ groups }) => groups?.who)) matches.push(...text.matchAll(NEXT_PAIR));
  return matches.flatMap((match): Reading[] => {
    const { list = "", becomes = "", who } = match.groups ?? {};
    const [doubt, isSaid] = [doubtAround(match), who !== undefined || /re-?writ/.test(match[0])];
    if (doubt === null || codesIn(list, COMMAND).length === 0 || (intent === "advice" && !isSaid)) return [];
    const hasOtherSubject =
      match.groups && "who" in match.groups && !who && !/\b(rtk|hook)\b/.test(text.slice(0, match.index));
    const isDoubtful =
      doubt ||
      hasOtherSubject ||
      (intent === "unclear" && !isSaid) ||
      !ENDING.test(text.slice(match.index + match[0].length).replace(/^ (?=[\ue000-\ue7ff])/, "."));
    return [
      {
        statement: { about: "pair", typed: commandsIn(list, skeleton), becomes: codesIn(becomes, REWRITE) },
        isDoubtful,
      },
    ];
  });
}

export function readCoverage(skeleton: Skeleton, { isOnRtk, followsRtk, intent, isListed }: Setting): Reading[] {
  const { text } = skeleton;
  return FORMS.flatMap((form) =>
    matchesOf(form.pattern, text).flatMap((match): Reading[] => {
      const { list = "", helpers = "", who } = match.groups ?? {};
      const after = text.slice(match.index + match[0].length);
      const namesRtk = /\brtk\b/.test(match[0] + (ENDING.exec(after)?.[0] ?? ""));
      const isPlainVerb = /re-?writ|intercept/.test(match[0]);
      const isOfRtk =
        namesRtk ||
        (who === "it"
          ? followsRtk || (isOnRtk && OPENS_WITH_RTK.test(text))
          : isOnRtk || followsRtk || (isPlainVerb && !who));
      const doubt = doubtAround(match);
      const isPartial = new RegExp(`${NOT} .*\\b(?:all|every|most|always)\\b`).test(match[0]);
      if (doubt === null || isPartial || AGENT_TOOL.test(text) || !isOfRtk || !ENDING.test(after)) return [];
      // "Supported" and "covered" may be about what one can put `rtk` in front of.
      const mayBeAdvice =
        !isPlainVerb &&
        (/support/.test(match[0]) ? intent !== "automatic" : intent === "advice" || intent === "unclear");
      const rewritten = form.rewritten !== new RegExp(NOT).test(helpers);
      const say = (some: string, rewritten: boolean): Reading[] =>
        commandsIn(some, skeleton, isListed).map((typed) => ({
          statement: { about: "command", typed, rewritten },
          isDoubtful: doubt,
          mayMeanPrefix: mayBeAdvice || form.isLoose,
        }));
      return [...say(list, rewritten), ...say(OPPOSITE.exec(after)?.groups?.list ?? "", !rewritten)];
    }),
  );
}
