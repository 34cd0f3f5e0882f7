import { countRtk } from "../../rtk/reply.js";

// Matches a command that ran, perhaps after a rewrite, to the command that the agent typed.

const wordsOf = (text: string): Set<string> => new Set(text.match(/\w+/g)?.filter((word) => word !== "rtk"));

/**
 * The least share of words that a command and its rewrite must have in common. `cat f` and `rtk read f` just reach it.
 */
const MIN_SIMILARITY = 0.5;

/**
 * Which of the texts that the agent typed led to the command that `ran`. That is the command itself if it is among
 * them, and otherwise the most similar text with fewer `rtk`s.
 */
export function typedFor(ran: string, texts: string[]): string | undefined {
  if (texts.includes(ran)) return ran;
  const after = wordsOf(ran);
  const similarityTo = (before: Set<string>): number =>
    (2 * [...before].filter((word) => after.has(word)).length) / (before.size + after.size);
  return texts
    .filter((text) => countRtk(text) < countRtk(ran))
    .map((text) => ({ text, similarity: similarityTo(wordsOf(text)) }))
    .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
    .sort((a, b) => b.similarity - a.similarity)[0]?.text;
}
