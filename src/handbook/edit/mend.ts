// Words the correction of one false statement. plan.ts puts a document's corrections together.

import { lowerFirst, upperFirst } from "../../base/words.js";
import { textOf } from "../../rtk/reply.js";
import { type Edit, slice } from "../../shell/edit.js";
import type { Span } from "../../shell/parsed-command.js";
import { startOfLine } from "../read/find-copies.js";
import type { FoundStatement, Origin, Sentence, StructureStatement } from "../statement.js";
import { isOnPipelines } from "../statement.js";
import { verifyStatements } from "../verify/index.js";
import { measureConstruct, measurePipelines } from "../verify/measure.js";
import type { Verifier } from "../verify/question.js";
import { alternativesOf, inWordsOf, spellingsOf } from "../verify/spellings.js";
import { adviceOn } from "./advice.js";
import { splice } from "./splice.js";
import { type Length, wordFacts } from "./wording.js";

/** `rtk git log` and `rtk git diff` as `rtk git log/diff`. Null unless they differ in one word at most. */
function merged(forms: string[]): string | null {
  const rows = forms.map((form) => form.split(" "));
  const [first = []] = rows;
  const columns = first.map((_, index) => [...new Set(rows.map((row) => row[index]))]);
  const isAligned =
    rows.every(({ length }) => length === first.length) && columns.filter(({ length }) => length > 1).length < 2;
  return isAligned ? columns.map((choices) => choices.join("/")).join(" ") : null;
}

/** The edit that puts RTK's real rewrite on the right of "X → Y". There is none unless one wording is clearly right. */
async function mendPair(verifier: Verifier, text: string, found: FoundStatement): Promise<Edit | undefined> {
  const { statement } = found;
  if (statement.about !== "pair") return undefined;
  const [right, another] = statement.becomes;
  const forms = await Promise.all(
    statement.typed
      .flatMap((code) => alternativesOf(code.text))
      .map(async (typed) => {
        const rewrite = textOf(await verifier.hook(spellingsOf(typed).usual));
        return rewrite && inWordsOf(typed, rewrite);
      }),
  );
  const form = forms.every((one) => one !== null) ? merged(forms) : null;
  // `rtk rg/grep` is no command that anyone can type, so a choice is written only where the text has one already.
  const addsChoice = right && form && alternativesOf(form).length > alternativesOf(right.text).length;
  if (!right || another || !form || form.includes("`") || addsChoice) return undefined;
  // In `rtk cat a saves many tokens`, the last words are a remark, which the edit would delete.
  const known = [form, ...statement.typed.map((code) => code.text)].join(" ").split(" ");
  const foreign = right.text.split(" ").filter((word, at) => at > 1 && /^[a-z]+$/i.test(word) && !known.includes(word));
  if (foreign.length > 1) return undefined;
  const [mended] = await verifyStatements(verifier, [
    { ...found, statement: { ...statement, becomes: [{ ...right, text: form }] } },
  ]);
  if (!mended?.verdicts.every(({ verdict }) => verdict === "holds")) return undefined;
  const isInTable = /^[\s>]*\|/.test(text.slice(startOfLine(text, right.start), right.start));
  const isEscaped = isInTable || statement.typed.some((code) => slice(text, code).includes("\\|"));
  return { ...right, text: isEscaped ? form.replaceAll("|", "\\|") : form };
}

/**
 * The true sentences that replace a false one. They bring their own examples, so the old ones are kept and corrected
 * only in a sentence that has nothing else.
 */
async function trueWording(
  verifier: Verifier,
  { statements }: Sentence,
  { length, skipsPipelines }: Style,
): Promise<string> {
  const onlyExamples = statements.every(({ about }) => about === "example");
  const facts = statements.map(async (statement): Promise<StructureStatement[]> => {
    if (statement.about === "construct")
      return measureConstruct(verifier, statement.construct, /^(enters|hides)$/.test(statement.effect));
    if (statement.about !== "example" || !onlyExamples) return [];
    const text = textOf(await verifier.hook(statement.command));
    return [{ ...statement, rewritten: text !== null, becomes: (statement.becomes && text) ?? undefined }];
  });
  const onPipelines = statements.some(isOnPipelines) && !skipsPipelines ? measurePipelines(verifier) : [];
  const all = (await Promise.all([...facts, onPipelines])).flat();
  return wordFacts(all, length, verifier.producer).map(upperFirst).join(" ");
}

/** Makes the new words start and end as the old ones did. The RTK paragraph runs on from its label, and ends in a stop. */
function punctuateLike(words: string, { sentence, passage }: Origin, isInParagraph = false): string {
  const followsMark = sentence.start === 0 || passage.body.text[sentence.start - 2] === ";";
  const runsOn = isInParagraph ? followsMark && !/^[A-Z][a-z ]/.test(sentence.text) : /^[a-z]/.test(sentence.text);
  const ending = /[.!;]$/.exec(sentence.text)?.[0] ?? (isInParagraph ? "." : "");
  return (runsOn ? lowerFirst(words) : words).replace(/\.$/, ending);
}

/** The words of a statement that a correction would replace. */
export function editablePart({ statement, origin }: FoundStatement): Span | undefined {
  if (!origin) return statement.about === "pair" ? statement.becomes[0] : undefined;
  const [{ origins }, { start, end }] = [origin.passage.body, origin.sentence];
  return { start: origins[start]?.start ?? 0, end: origins[end - 1]?.end ?? 0 };
}

export interface Style {
  length: Length;
  /** An earlier correction has told the whole truth on pipelines already. */
  skipsPipelines?: boolean;
}

export interface Correction {
  edit?: Edit;
  /** Of a statement on shell structure: the sentences that are true. */
  wording?: string;
  /** Nearby advice that rests on the false wording. There is then no edit, since a person must rewrite both. */
  advice?: string;
}

/**
 * How to correct a false statement. A subcommand's name is never changed: the text may forbid it, quote a rule on it,
 * or be meant for a release that lacks the other name.
 */
export async function correctionOf(
  verifier: Verifier,
  text: string,
  found: FoundStatement,
  style: Style,
): Promise<Correction> {
  const { origin, isInParagraph } = found;
  if (!origin) {
    const edit = await mendPair(verifier, text, found);
    const advice = edit && adviceOn(text, found, edit);
    return advice ? { advice } : { edit };
  }
  const wording = await trueWording(verifier, origin.sentence, style);
  const edit = splice(text, origin.passage, origin.sentence, punctuateLike(wording, origin, isInParagraph));
  const advice = adviceOn(text, found, edit);
  // A clause that was not understood would be lost, and so would a link or a comment, which the reader skips. Only the
  // RTK paragraph may lose a sentence with nothing true to say.
  const hasMarkup = /[[\]]|<!--|~~/.test(slice(text, edit).replace(/`[^`]*`/g, ""));
  const isSafe = !advice && origin.sentence.unread.length === 0 && (isInParagraph || (wording !== "" && !hasMarkup));
  return { wording, advice, edit: isSafe ? edit : undefined };
}
