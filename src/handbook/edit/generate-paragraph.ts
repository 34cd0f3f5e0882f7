import { SetupError } from "../../base/errors.js";
import { uniqueBy } from "../../base/lists.js";
import { lowerFirst, upperFirst } from "../../base/words.js";
import { DEFAULT_LABEL, findCopies } from "../read/find-copies.js";
import { paragraphStatements } from "../read/index.js";
import { readParagraph } from "../read/read-paragraph.js";
import type { StructureStatement } from "../statement.js";
import { type VerifiedStatement, verifyStatements } from "../verify/index.js";
import { MAIN_CONSTRUCTS, measureConstruct, measurePipelines } from "../verify/measure.js";
import { type Respondent, verifierFor } from "../verify/question.js";
import { LENGTHS, type Length, wordFacts } from "./wording.js";

export const MAX_PARAGRAPH_BYTES = 450;

/** The verdicts on an RTK paragraph. The text may be the paragraph with or without its label, or a whole file. */
export async function verifyParagraph(
  rtk: Respondent,
  text: string,
  label = DEFAULT_LABEL,
): Promise<VerifiedStatement[]> {
  const labelled = findCopies(text, label);
  const whole = { start: 0, end: text.length, line: 1, body: { text: text.trim(), origins: [] } };
  const copies = uniqueBy(labelled.length > 0 ? labelled : [whole], ({ body }) => body.text);
  const found = copies.flatMap((copy) => paragraphStatements({ ...copy, sentences: readParagraph(copy.body.text) }));
  return (await verifyStatements(await verifierFor(rtk), found)).flatMap(({ verdicts }) => verdicts);
}

/** The fullest RTK paragraph that is true of the binary and fits in `maxBytes`. */
export async function generateParagraph(
  rtk: Respondent,
  { label = DEFAULT_LABEL, maxBytes = MAX_PARAGRAPH_BYTES } = {},
): Promise<string> {
  const verifier = await verifierFor(rtk);
  const [pipelines, inShell, ...constructs] = await Promise.all([
    measurePipelines(verifier),
    measureConstruct(verifier, "shell-wrapper"),
    ...MAIN_CONSTRUCTS.map((construct) => measureConstruct(verifier, construct)),
  ]);
  const facts = [...constructs.flat(), ...pipelines];
  // A reader assumes that RTK stays out of `bash -c`. If it does rewrite there, that fact is the last to be dropped
  // from a paragraph that is too long.
  const surprises = inShell.filter((fact) => "effect" in fact && fact.effect === "enters");
  const word = (said: StructureStatement[], length: Length): string =>
    `${label.trim()} ${lowerFirst(wordFacts(said, length, verifier.producer).map(upperFirst).join(" "))}`;
  const lines = [...LENGTHS.map((length) => word([...facts, ...surprises], length)), word(facts, "terse")];
  const budget = Math.min(maxBytes, MAX_PARAGRAPH_BYTES);
  const line = lines.find((candidate) => Buffer.byteLength(candidate) <= budget);
  if (line) return line;
  throw new SetupError(
    `no true RTK paragraph fits in ${budget} bytes: the shortest has ${Buffer.byteLength(lines.at(-1) ?? "")}`,
  );
}
