import { SetupError } from "../../base/errors.js";
import { textOf } from "../../rtk/reply.js";
import { applyEdits, type Edit } from "../../shell/edit.js";
import { type ReadCopy, readCopies } from "../read/document.js";
import type { Sentence } from "../read/read-line.js";
import { isOnPipelines, type Statement } from "../statement.js";
import { isFalse, verifySentences } from "../verify/claims.js";
import { measureConstruct, measurePipelines } from "../verify/measure.js";
import type { Prober } from "../verify/probe.js";
import { splice } from "./splice.js";
import { type Length, lowerFirst, upperFirst, wordFacts } from "./wording.js";

/** The truth on all that the sentence speaks of. An example is worded anew with its claim, unless it stands alone. */
export async function truthFor(prober: Prober, { statements }: Sentence, withPipelines: boolean): Promise<Statement[]> {
  const onlyExamples = statements.every(({ about }) => about === "example");
  const facts = statements.map(async (statement): Promise<Statement[]> => {
    if (statement.about === "construct") {
      return measureConstruct(
        prober,
        statement.construct,
        statement.effect === "enters" || statement.effect === "hides",
      );
    }
    if (statement.about !== "example" || !onlyExamples) return [];
    const text = textOf(await prober.hook(statement.command));
    return [{ ...statement, rewritten: text !== null, becomes: (statement.becomes && text) ?? undefined }];
  });
  return (await Promise.all([...facts, withPipelines ? measurePipelines(prober) : []])).flat();
}

async function falseSentences(prober: Prober, { sentences }: ReadCopy): Promise<Sentence[]> {
  const failed = (await verifySentences(prober, sentences)).filter(isFalse);
  return sentences.filter(({ text }) => failed.some(({ sentence }) => sentence === text));
}

/** The new words start and end as the old ones did. */
function punctuateLike(words: string, { body }: ReadCopy, { start, text }: Sentence): string {
  const runsOn = (start === 0 || body.text[start - 2] === ";") && !/^[A-Z][a-z ]/.test(text);
  return (runsOn ? lowerFirst(words) : words).replace(/\.$/, text.endsWith(";") ? ";" : ".");
}

interface Mending {
  path: string;
  text: string;
  label?: string;
}

async function mendCopy(prober: Prober, { path, text }: Mending, copy: ReadCopy, length: Length): Promise<Edit[]> {
  const sentences = await falseSentences(prober, copy);
  // One new sentence tells the whole truth on pipelines, so any other false one on them just goes.
  const onPipelines = sentences.find(({ statements }) => statements.some(isOnPipelines));
  const edits = sentences.map(async (sentence) => {
    const facts = await truthFor(prober, sentence, sentence === onPipelines);
    const words = wordFacts(facts, length, prober.producer).map(upperFirst).join(" ");
    const [unread] = sentence.unread;
    if (unread) {
      throw new SetupError(
        `${path}:${copy.line}: a false sentence also says "${unread}", which was not read and would be lost; give that a sentence of its own${words && `, or edit by hand: the truth is "${words}"`}`,
      );
    }
    return splice(text, copy, sentence, punctuateLike(words, copy, sentence));
  });
  return Promise.all(edits);
}

/** The file's text with each false sentence of each copy replaced by true ones, which are verified, and `others` made. */
export async function mendText(prober: Prober, file: Mending, length: Length, others: Edit[] = []): Promise<string> {
  const { path, text, label } = file;
  const edits = await Promise.all(readCopies(path, text, label).map((copy) => mendCopy(prober, file, copy, length)));
  const mended = applyEdits(text, [...edits.flat(), ...others]);
  for (const copy of readCopies(path, mended, label)) {
    const [sentence] = await falseSentences(prober, copy);
    if (sentence) {
      throw new SetupError(
        `${path}:${copy.line}: "${sentence.text}" would be false in the mended line; edit it by hand`,
      );
    }
  }
  return mended;
}
