import { SetupError } from "../base/errors.js";
import { DEFAULT_LABEL, findCopies } from "./find.js";
import { MAIN_CONSTRUCTS, measureConstruct, measurePipelines } from "./measure.js";
import { benchFor, type Hook } from "./probe.js";
import { readLine } from "./read.js";
import { type Claim, verifySentences } from "./verify.js";
import { LENGTHS, lowerFirst, upperFirst, word } from "./wording.js";

export const MAX_LINE_BYTES = 450;

/** The claims of a line, with their verdicts. The text may be the line with or without its label, or a whole file. */
export async function verifyLine(rtk: Hook, text: string, label = DEFAULT_LABEL): Promise<Claim[]> {
  const copies = findCopies(text, label).map(({ body }) => body.text);
  const bench = await benchFor(rtk);
  const bodies = new Set(copies.length > 0 ? copies : [text.trim()]);
  return (await Promise.all([...bodies].map((body) => verifySentences(bench, readLine(body))))).flat();
}

/** The fullest true line for the binary that fits. */
export async function generateLine(
  rtk: Hook,
  { label = DEFAULT_LABEL, maxBytes = MAX_LINE_BYTES } = {},
): Promise<string> {
  const bench = await benchFor(rtk);
  const [pipelines, ...constructs] = await Promise.all([
    measurePipelines(bench),
    ...MAIN_CONSTRUCTS.map((construct) => measureConstruct(bench, construct)),
  ]);
  const lines = LENGTHS.map((length) => {
    const sentences = word([...constructs.flat(), ...pipelines], length, bench.producer);
    return `${label.trim()} ${lowerFirst(sentences.map(upperFirst).join(" "))}`;
  });
  const budget = Math.min(maxBytes, MAX_LINE_BYTES);
  const line = lines.find((candidate) => Buffer.byteLength(candidate) <= budget);
  if (line) return line;
  throw new SetupError(
    `no true line fits in ${budget} bytes: the shortest has ${Buffer.byteLength(lines.at(-1) ?? "")}`,
  );
}
