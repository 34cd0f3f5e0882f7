import { lowerFirst, upperFirst } from "../../base/sentences.js";
import { textOf } from "../../rtk/reply.js";
import { type Edit, slice } from "../../shell/edit.js";
import type { Span } from "../../shell/parsed-command.js";
import { startOfLine } from "../read/find-copies.js";
import type { Sentence } from "../read/read-line.js";
import type { Assertion, Remark } from "../remark.js";
import { isOnPipelines } from "../statement.js";
import type { Verifier } from "../verify/question.js";
import { type VerifiedRemark, verifyRemarks } from "../verify/remarks.js";
import { alternativesOf, inWordsOf, spellingsOf } from "../verify/spellings.js";
import { adviceNear, sentencesIn } from "./advice.js";
import { truthFor } from "./mend.js";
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

async function mendPair(
  verifier: Verifier,
  text: string,
  remark: VerifiedRemark,
  assertion: Assertion & { about: "pair" },
): Promise<Edit[]> {
  const [right, another] = assertion.becomes;
  const forms = await Promise.all(
    assertion.typed
      .flatMap((code) => alternativesOf(code.text))
      .map(async (typed) => {
        const rewrite = textOf(await verifier.hook(spellingsOf(typed).usual));
        return rewrite && inWordsOf(typed, rewrite);
      }),
  );
  const form = forms.every((one) => one !== null) ? merged(forms) : null;
  // `rtk rg/grep` is no command that anyone can type, so a choice is written only where the text has one already.
  const addsChoice = right && form && alternativesOf(form).length > alternativesOf(right.text).length;
  if (!right || another || !form || form.includes("`") || addsChoice) return [];
  const [mended] = await verifyRemarks(verifier, [
    { ...remark, assertion: { ...assertion, becomes: [{ ...right, text: form }] } },
  ]);
  if (!mended?.claims.every(({ verdict }) => verdict === "holds")) return [];
  const isInTable = /^[\s>]*\|/.test(text.slice(startOfLine(text, right.start), right.start));
  const isEscaped = isInTable || assertion.typed.some((code) => slice(text, code).includes("\\|"));
  return [{ ...right, text: isEscaped ? form.replaceAll("|", "\\|") : form }];
}

/** What is true of each construct that a false sentence names, as sentences to put in its place. */
export async function trueWording(verifier: Verifier, sentence: Sentence, length: Length): Promise<string> {
  const facts = await truthFor(verifier, sentence, sentence.statements.some(isOnPipelines));
  return wordFacts(facts, length, verifier.producer).map(upperFirst).join(" ");
}

/**
 * The edit for a faulty remark that only one correction can put right, and otherwise none. A subcommand's name is never
 * changed: the text may forbid it, quote a rule on it, or be meant for a release that lacks the other name.
 */
async function editsFor(verifier: Verifier, text: string, remark: VerifiedRemark, length: Length): Promise<Edit[]> {
  const { assertion } = remark;
  if (assertion.about === "pair") return mendPair(verifier, text, remark, assertion);

  // A clause that was not read would be lost.
  if (assertion.about !== "structure" || assertion.sentence.unread.length > 0) return [];
  const words = await trueWording(verifier, assertion.sentence, length);
  const ending = /[.!;]$/.exec(assertion.sentence.text)?.[0] ?? "";
  const cased = /^[a-z]/.test(assertion.sentence.text) ? lowerFirst(words) : words;
  return words ? [splice(text, assertion.passage, assertion.sentence, cased.replace(/\.$/, ending))] : [];
}

/** The words of a remark that an edit would replace. */
export function editablePart({ assertion }: Remark): Span | undefined {
  if (assertion.about !== "structure") return assertion.about === "pair" ? assertion.becomes[0] : undefined;
  const { origins } = assertion.passage.body;
  return { start: origins[assertion.sentence.start]?.start ?? 0, end: origins[assertion.sentence.end - 1]?.end ?? 0 };
}

const wordsIn = (code: string): string[] => code.split(/\s+/);

/** Nearby advice that relies on the false wording, and that the edit would therefore make wrong. */
function adviceOn(
  text: string,
  { assertion, sentence, block, nextBlock }: VerifiedRemark,
  edit: Edit,
): string | undefined {
  const before = sentencesIn(text.slice(block.start, edit.start));
  const rest = [
    ...(assertion.about === "structure" ? assertion.sentence.unread : []),
    ...sentencesIn(text.slice(edit.end, block.end).replace(/^`+/, "")),
  ];
  const next = nextBlock ? sentencesIn(slice(text, nextBlock)).slice(0, 1) : [];
  // Where only an option of the rewrite changes, advice is at risk only if it names a word that goes.
  const [old, now] = [wordsIn(slice(text, edit)), wordsIn(edit.text)];
  const isSameHandler = assertion.about === "pair" && old[0] === now[0] && old[1] === now[1];
  const isAtRisk = (one: string): boolean =>
    !isSameHandler || old.some((word) => !now.includes(word) && one.includes(word));
  return adviceNear({
    statement: sentence,
    before: before.filter(isAtRisk),
    after: rest.filter(isAtRisk),
    apart: next.filter(isAtRisk),
  });
}

/** The edits that correct a faulty remark. There are none if `advice` nearby rests on the false wording. */
export async function mendRemark(
  verifier: Verifier,
  text: string,
  remark: VerifiedRemark,
  length: Length,
): Promise<{ edits: Edit[]; advice?: string }> {
  const edits = await editsFor(verifier, text, remark, length);
  // A sentence with a clause that was not read gets no edit. That clause may be the very advice.
  const part = remark.assertion.about === "structure" ? editablePart(remark) : undefined;
  const edit = edits[0] ?? (part && { ...part, text: "" });
  const advice = edit && adviceOn(text, remark, edit);
  return advice ? { edits: [], advice } : { edits };
}
