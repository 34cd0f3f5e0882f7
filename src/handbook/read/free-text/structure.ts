import { memoize } from "../../../base/lists.js";
import type { Sentence } from "../../statement.js";
import { readParagraph } from "../read-paragraph.js";

/** Only a sentence with one of these is worth the grammar's time. */
export const NAMES_STRUCTURE =
  /pipe|here-?(?:doc|string)|redirect|substitution|backtick|chain|compound|multi-?line|subshell|loop|producer|sh -c|\$\(|<\(|&&|2>&1|<</i;

/** An opening such as "Note:", which can be dropped since it sets no condition. */
export const LEAD_IN =
  /^(?:[^\w`$<&]*(?:note|important|warning|caution|caveat|gotcha|take care|careful|beware|tip|limit(?:ation)?s?|remember|nb)(?:\W*:| that|,) *|[^\w`$<&(]+)/i;

/**
 * Everyday words, each with the word that the grammar knows. They are replaced here so that the grammar's own
 * vocabulary, and its verdicts, stay as they are.
 */
const PARAPHRASES: [RegExp, string][] = [
  [/\b(?:intercepted|auto-?wrapped|proxied)\b/gi, "rewritten"],
  [/\b(?:auto-?rewrite|intercept)(s?)\b/gi, "rewrite$1"],
  [/\b(?:compound|chained) (?:shell |bash )?commands?(?= \(| are | is | gets? )|\bcommand chains\b/gi, "&& chains"],
  [/`(for|while)`(?= loops?)/g, "$1"],
  [/(?<=commands? |anything )(?:wrapped|run|nested) in(?:side)?\b/gi, "inside"],
  [/\bonly (?:rewrites|looks at|sees|handles|touches) (?=the (?:first|last|final))/gi, "rewrites only "],
  [/\bgets (?:its own|an?|the) `?rtk`? prefix/gi, "is rewritten"],
  [/^with (?:rtk|the (?:rtk )?hook), /gi, ""],
  [/`rtk hook \w+`/g, "RTK"],
  [/\bper[- ]sub-?command\b/gi, "segment by segment"],
  [/\b(?:rtk's |rtk )?(?:pre-?tool-?use |claude code |rewrite |auto-rewrite )(?=hook)|\brtk's /gi, ""],
  [/`cmd1 (&&|\|\||;) cmd2`/g, "`$1`"],
  [/\b(?:currently|transparently|also(?= never| not))\b ?/gi, ""],
];

const readOnce = memoize(readParagraph);

/** Reads one sentence with the grammar of the RTK paragraph. Undefined unless it says something of shell structure. */
export function readStructure(text: string): Pick<Sentence, "statements" | "unread"> | undefined {
  const plain = PARAPHRASES.reduce((words, [from, to]) => words.replace(from, to), text);
  const parts = readOnce(plain);
  const statements = parts.flatMap((part) => part.statements);
  if (statements.every(({ about }) => about === "example")) return undefined;
  return { statements, unread: parts.flatMap(({ unread }) => unread) };
}
