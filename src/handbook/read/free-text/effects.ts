import type { Span } from "../../../shell/parsed-command.js";
import { alternatives } from "./cues.js";
import { matchesOf } from "./skeleton.js";

// The phrases by which a clause says that RTK acts on a command ("kicks in") or does not ("to bypass RTK").

const RTK = `(?:(?:the|its|any|an?) )?(?:rtk(?:'s)?(?: (?:hook|proxy|wrapper|(?:auto-?)?rewrit(?:e|es|ing)|filter(?:s|ing)?|compression))*|hook|(?:auto-?)?rewrit(?:e|es|ing)(?: hook)?)`;
/** RTK as the subject of a verb, with the small words that may stand between the two. */
const DOES = String.raw`(?:${RTK}|it)(?: (?:\w+ly|also|still|now|always|just|then|does|do|will|can|is|not|never|no longer|cannot|\w+n't))* `;
const TOUCHING = String.raw`(?:from )?(?:being )?(?:rewrit|touch|filter|intercept|wrapp|see|compress|fir|kick|runn|prox)\w+(?: in\b)?`;

const pattern = (phrases: string): RegExp => new RegExp(`(?<![\\w-])${alternatives(phrases)}(?![\\w-])`, "g");

/** An earlier row wins where two phrases overlap. `isLoose` words may be about a prefix typed by hand, or about output. */
const EFFECTS: { phrases: RegExp; rewritten: boolean; isLoose?: boolean }[] = [
  {
    rewritten: false,
    phrases:
      pattern(String.raw`(?:stop|prevent|keep|block)s? (?:${RTK} ${TOUCHING}|(?:it|them|the \w+) from ${TOUCHING}(?: by ${RTK})?)
      (?:bypass|skip|disabl|avoid|escap|evad|dodg|defeat|circumvent|sidestep|suppress|prevent|block|stop|deactivat)(?:e|es|s|p?ing)? ${RTK}
      (?:(?:get|go|work|slip|sneak)(?:e?s|[tp]?ing)? (?:around|round|past|by)|opt(?:s|ing)? (?:it )?out of|(?:turn|switch)(?:e?s|ing)? off) ${RTK}
      (?:turn|switch|keep)(?:e?s|ing)? ${RTK} (?:off|out(?: of(?: the way)?)?|away(?: from)?)
      (?:invisible|opaque|immune|unknown|off[ -]limits) (?:to|for) ${RTK}|(?:hid(?:es?|ing)|shields?|protects?) (?:it|them|(?:the|a) \w+) from ${RTK}
      (?:goes|go|passed|sent|handed) (?:straight|directly) to (?:the shell|bash)(?:,? without ${RTK})?|(?:runs?|executed?s?) without ${RTK}
      (?:exempt(?:ed)?|hidden|safe) from ${RTK}
      (?:ignored|skipped|unaffected|untouched|missed|left alone|unsupported) by ${RTK}|outside(?: of)? ${RTK}(?: reach| scope)?
      ${DOES}(?:skips?|ignores?|miss(?:es)?|declines?|bypassed|skipped|disabled|stands? down|steps? aside|backs? off|gives? up|bails?(?: out)?)
      ${DOES}(?:stays?|keeps?) (?:out(?: of(?: the way)?)?|away(?: from)?|(?:its hands )?off)|${DOES}has no effect on
      ${DOES}(?:leaves?|lets?|pass(?:es)?)(?=.* (?:alone|through|unchanged|untouched|unmodified|as[- ]is))
      (?:${RTK} has|there is|there's|ha(?:s|ve)) no (?:rtk )?(?:rewrite rule|rewrite|rule|filter|handler|support|wrapper|equivalent)s?`),
  },
  {
    rewritten: true,
    phrases:
      pattern(String.raw`(?:go(?:es)?|flows?|runs?|pass(?:es)?|routed|sent|proxied|funnell?ed) (?:\w+ly )?(?:through|via) ${RTK}(?! \w+ly by hand)
      (?:affected|covered|handled|wrapped|caught|seen|touched|picked up|processed|proxied|modified|altered|changed|hooked|recogni[sz]ed|supported) (?:by|with|in) (?=.{0,4}(?:rtk|hook))${RTK}
      (?:auto-?)?re-?written|intercepted|auto-(?:wrapped|prefixed|proxied)|(?:triggers?|reach(?:es)?|hits?) ${RTK}
      (?:gets?|receives?|gains?) (?:an?|the|its own|their own) rtk prefix|${DOES}adds? (?:the|its|an?) (?:rtk )?prefix
      ${DOES}(?:(?:auto-?)?re-?writes?|intercepts?|wraps?|covers?|handles?|touch(?:es)?|catch(?:es)?|prox(?:y|ies)|prefix(?:es)?|affects?|modif(?:y|ies)|alters?|recogni[sz]es?|hijacks?|hooks|knows?(?: about)?|grabs?|captures?|reroutes?|routes?)
      ${DOES}(?:sees?|looks?|reach(?:es)?|fires?|triggers?|appl(?:y|ies)|(?:kick|step)s? in|picks? up|hooks? into|takes? (?:over|care of)|interferes?)
      ${DOES}does (?:nothing|anything)(?: for| to| with)?|${DOES}(?:does|adds) (?:it|that|this)(?= for you| automatically)
      ${RTK} (?:is (?:able|(?:\w+ )?enough) |knows how |tries )to (?:rewrite|intercept|wrap|handle)|(?:rely|relies|count) on ${RTK} to (?:rewrite|wrap)
      (?<=^| and )(?:rewrites|intercepts)`),
  },
  {
    rewritten: false,
    phrases:
      pattern(`(?:runs?|stays?|remains?|left|executed?s?|pass(?:e[sd])?(?: straight)? through|go(?:es)? (?:straight )?through) (?:completely )?(?:as[- ]is|as (?:typed|written)|raw|unchanged|untouched|unmodified|unfiltered|alone|natively|verbatim)
      pass(?:e[sd])?(?: straight)? through|(?<=^| and )(?:ignores|skips)`),
  },
  {
    rewritten: false,
    isLoose: true,
    phrases: pattern(
      String.raw`unfiltered|(?:raw|exact|uncompressed|unmodified)(?= output| bytes)|(?<=(?:gives?|gets?) (?:you )?the )raw \w+`,
    ),
  },
  {
    rewritten: true,
    isLoose: true,
    phrases:
      pattern(`${DOES}(?:filters?|compress(?:es)?|condenses?|shortens?|truncates?|summari[sz]es?|optimi[sz]es?|supports?|works?)
      (?:filtered|compressed|condensed|shortened|truncated|summari[sz]ed|optimi[sz]ed) by ${RTK}|supported`),
  },
];

/** Whether the words ahead of a list or a table say what RTK does with its items, as "Never intercepted:" does. */
export const leadsWithEffect = (lead: string): boolean =>
  !/[.!?]\W*$/.test(lead) && effectsIn(lead.toLowerCase()).length > 0;

export interface EffectPhrase extends Span {
  /** As the phrase itself has it: a "not" in or near it is still to be applied. */
  rewritten: boolean;
  isLoose: boolean;
}

/** The phrases in a clause of a skeleton, in order. */
export function effectsIn(clause: string): EffectPhrase[] {
  const found: EffectPhrase[] = [];
  for (const { phrases, rewritten, isLoose = false } of EFFECTS) {
    for (const { 0: words, index: start } of matchesOf(phrases, clause)) {
      const end = start + words.length;
      if (!found.some((one) => one.start < end && start < one.end)) found.push({ start, end, rewritten, isLoose });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}
