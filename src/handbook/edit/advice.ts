// "RTK does not rewrite inside `bash -c`. Use that to get exact bytes." If only the first sentence were corrected, the
// second would send agents the wrong way. So a statement is left for a person where advice may rest on it.

import { type Edit, slice } from "../../shell/edit.js";
import { NAMES_STRUCTURE } from "../read/free-text/structure.js";
import type { FoundStatement, Origin, Sentence } from "../statement.js";

const VERBS = `use run wrap prefer avoid put pipe write type add pass prefix prepend keep call try redirect split append
  rely trust go do make stick switch choose pick reach take send feed chain combine join separate quote expect assume
  remember skip drop leave bypass force get read treat set start end place move give stay feel fall save capture invoke`;
const CLAUSE_START = String.raw`(?:^|[,;:(|—–#]|\s-\s|\b(?:and|so|then|but|or|please)\s)[\s*_>-]*`;
const ORDER = new RegExp(
  `${CLAUSE_START}(?:(?:always|never|don't|do not)\\b(?! rewrit)|(?:(?:just|simply|only|also) )?(?:${VERBS.split(/\s+/).join("|")})\\s)`,
  "i",
);
const RECOMMENDS =
  /\b(?:should|must|(?:you|we|agents?) (?:can|may|need|have to|want)|no need|safe|handy|useful|best|recommended|way to|trick|workaround|escape hatch|lets you|instead)\b/i;
const CONSEQUENCE = /\b(?:so|therefore|hence|thus|(?:which|this|that) (?:means|is (?:why|how))|that way)\b/i;
const POINTS_BACK = /\b(?:that|this|it|them|these|those|one|there|instead)\b/i;

const withoutCode = (sentence: string): string => sentence.replace(/`[^`]*`/g, "X");
const isAdvice = (sentence: string): boolean =>
  [ORDER, RECOMMENDS, CONSEQUENCE].some((cue) => cue.test(withoutCode(sentence)));

/** The code spans and the shell constructs that a sentence names. */
const topicsIn = (sentence: string): string[] =>
  sentence.toLowerCase().match(new RegExp(`\`[^\`]+\`|${NAMES_STRUCTURE.source}`, "g")) ?? [];

const sharesTopic = (sentence: string, statement: string): boolean =>
  topicsIn(sentence).some((topic) => statement.toLowerCase().includes(topic));

/** The text near a statement. Each item of a list is a sentence or a clause. */
interface Neighbourhood {
  statement: string;
  /** Earlier in its paragraph. */
  before: string[];
  /** The rest of its own sentence, and the rest of its paragraph. */
  after: string[];
  /** Text that often stands there for other reasons, such as the next bullet, or a team's policy behind the line. */
  apart: string[];
}

/** The first advice that may rest on the statement. Advice from `before` or `apart` counts only if it refers to it. */
export function adviceNear({ statement, before, after, apart }: Neighbourhood): string | undefined {
  const refersBack = (one: string): boolean => [POINTS_BACK, CONSEQUENCE].some((cue) => cue.test(withoutCode(one)));
  return [
    ...after,
    ...apart.filter((one) => refersBack(one) || sharesTopic(one, statement)),
    ...before.filter((one) => sharesTopic(one, statement)),
  ]
    .find(isAdvice)
    ?.replace(/^[\s,;:|#*>-]+|[\s|]+$/g, "");
}

const sentencesIn = (text: string): string[] =>
  text
    .replace(/\s+/g, " ")
    .split(/(?<=[.!?][*_)]*) /)
    .filter((one) => /\w/.test(one));

/** In the RTK paragraph, any sentence that makes no statement is the team's own policy. */
function inParagraph({ sentence, around }: Origin): Neighbourhood {
  const policy = (some: Sentence[]): string[] =>
    some.flatMap(({ statements, text }) => (statements.length > 0 ? [] : text));
  const at = around.indexOf(sentence);
  const [before, apart] = [policy(around.slice(0, at)), policy(around.slice(at + 1))];
  return { statement: sentence.text, before, after: sentence.unread, apart };
}

function inFreeText(text: string, found: FoundStatement, edit: Edit): Neighbourhood {
  const { statement, origin, sentence, block, nextBlock } = found;
  const rest = sentencesIn(text.slice(edit.end, block.end).replace(/^`+/, ""));
  // Where only an option of the rewrite changes, advice is at risk only if it names a word that goes.
  const [old, now] = [slice(text, edit).split(/\s+/), edit.text.split(/\s+/)];
  const isSameHandler = statement.about === "pair" && old[0] === now[0] && old[1] === now[1];
  const isAtRisk = (one: string): boolean =>
    !isSameHandler || old.some((word) => !now.includes(word) && one.includes(word));
  return {
    statement: sentence,
    before: sentencesIn(text.slice(block.start, edit.start)).filter(isAtRisk),
    after: [...(origin?.sentence.unread ?? []), ...rest].filter(isAtRisk),
    apart: (nextBlock ? sentencesIn(slice(text, nextBlock)).slice(0, 1) : []).filter(isAtRisk),
  };
}

/** Nearby advice that relies on a false statement, and that the edit would therefore make wrong. */
export const adviceOn = (text: string, found: FoundStatement, edit: Edit): string | undefined =>
  adviceNear(found.isInParagraph && found.origin ? inParagraph(found.origin) : inFreeText(text, found, edit));
