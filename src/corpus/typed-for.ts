import { countRtk } from "../rtk/reply.js";

const wordsOf = (text: string): Set<string> => new Set(text.match(/\w+/g)?.filter((word) => word !== "rtk"));

/** `cat f` and `rtk read f` have just this share of their words in common. */
const LEAST_LIKENESS = 0.5;

/** Of the texts that an agent wrote, the first that is the command that ran, or else the one most like it before a rewrite. */
export function typedFor(ran: string, texts: string[]): string | undefined {
  if (texts.includes(ran)) return ran;
  const after = wordsOf(ran);
  const likenessOf = (before: Set<string>): number =>
    (2 * [...before].filter((word) => after.has(word)).length) / (before.size + after.size);
  return texts
    .filter((text) => countRtk(text) < countRtk(ran))
    .map((text) => ({ text, likeness: likenessOf(wordsOf(text)) }))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)[0]?.text;
}
