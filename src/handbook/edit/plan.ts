import { withChecksum } from "../../base/checksums.js";
import { SetupError } from "../../base/errors.js";
import { uniqueBy } from "../../base/lists.js";
import { realPath } from "../../base/paths.js";
import { readExact } from "../../base/text-file.js";
import type { FileChange } from "../../base/write-files.js";
import { applyEdits, countBefore, type Edit } from "../../shell/edit.js";
import type { Span } from "../../shell/parsed-command.js";
import type { Document, HandbookOptions, ReadDocument } from "../documents.js";
import { renewGuides } from "../guide/verify-guide.js";
import { findCopies } from "../read/find-copies.js";
import { freeTextStatements, paragraphStatements, readCopies } from "../read/index.js";
import { type FoundStatement, isOnPipelines } from "../statement.js";
import { type StatementWithVerdicts, verifyStatements } from "../verify/index.js";
import type { Verifier } from "../verify/question.js";
import { correctionOf, editablePart } from "./mend.js";
import { LENGTHS, type Length } from "./wording.js";

export const isOverBudget = ({ text, maxBytes }: Document): boolean => Buffer.byteLength(text) > maxBytes;

/** Whether `--write` may change the document, and so its checksum files too. */
export const isEditable = ({ path, checksums }: Document, { mayWrite }: HandbookOptions): boolean =>
  !mayWrite || [path, ...checksums].every(mayWrite);

/** An edit, with the false statement that it corrects. */
type PlannedEdit = Edit & { found: FoundStatement };

/** A sentence on structure is replaced whole, so it gets one edit however many of its statements are false. */
async function planEdits(
  verifier: Verifier,
  { path, text }: Pick<Document, "path" | "text">,
  faulty: FoundStatement[],
  length: Length,
): Promise<PlannedEdit[]> {
  const [edits, toldOnPipelines] = [[] as PlannedEdit[], new Set<Span>()];
  for (const found of uniqueBy(faulty, ({ origin, statement }) => origin?.sentence ?? statement)) {
    const { origin, isInParagraph, block, line } = found;
    const style = { length, skipsPipelines: toldOnPipelines.has(block) };
    const { edit, advice, wording } = await correctionOf(verifier, text, found, style);
    if (edit) edits.push({ ...edit, found });
    if (!isInParagraph || advice) continue;
    if (!edit)
      throw new SetupError(
        `${path}:${line}: a false sentence also says "${origin?.sentence.unread[0]}", which was not read and would be lost; give that a sentence of its own${wording && `, or edit by hand: the truth is "${wording}"`}`,
      );
    if (origin?.sentence.statements.some(isOnPipelines)) toldOnPipelines.add(block);
  }
  return edits.sort((a, b) => a.start - b.start);
}

/**
 * Reads the edited text again, and keeps an edit of free text only if its new words now make a statement that holds.
 * In their new surroundings they might be read otherwise, or not at all.
 */
async function thoseThatReadTrue(
  verifier: Verifier,
  text: string,
  edits: PlannedEdit[],
  label?: string,
): Promise<Edit[]> {
  if (edits.every(({ found }) => found.isInParagraph)) return edits;
  const edited = applyEdits(text, edits);
  const reread = await verifyStatements(verifier, await freeTextStatements(edited, findCopies(edited, label)));
  const parts = reread
    .flatMap((one) => [editablePart(one) ?? []].flat().map(({ start, end }) => ({ start, end, one })))
    .sort((a, b) => a.start - b.start);
  // Each edit moves the later ones by the change in its length.
  let shift = 0;
  return edits.filter(({ start, end, text: words, found }) => {
    const inNewWords = parts.slice(countBefore(parts, start + shift), countBefore(parts, start + shift + words.length));
    shift += words.length - (end - start);
    const verdicts = inNewWords.flatMap(({ one }) => (!one.origin === !found.origin ? one.verdicts : []));
    const isTrue = verdicts.length > 0 && verdicts.every(({ verdict, cause }) => verdict === "holds" && !cause);
    return found.isInParagraph || isTrue;
  });
}

const isFaulty = ({ verdicts }: StatementWithVerdicts, leave: string[] = []): boolean =>
  verdicts.some(({ cause }) => cause && !leave.includes(cause));

/** A document's text with its false statements corrected. It throws if the RTK paragraph would still be false. */
export async function mendStatements(
  verifier: Verifier,
  { path, text, statements, isWhole }: Pick<ReadDocument, "path" | "text" | "statements" | "isWhole">,
  { label, leave }: HandbookOptions,
  length: Length,
): Promise<string> {
  const faulty = statements.filter((one) => (one.isInParagraph || isWhole) && !one.isGenerated && isFaulty(one, leave));
  const edits = await planEdits(verifier, { path, text }, faulty, length);
  const mended = applyEdits(text, await thoseThatReadTrue(verifier, text, edits, label));
  if (!edits.some(({ found }) => found.isInParagraph)) return mended;
  const reread = await verifyStatements(verifier, readCopies(path, mended, label).flatMap(paragraphStatements));
  const stillFalse = reread.filter((one) => isFaulty(one));
  const [{ found } = {}] = await planEdits(verifier, { path, text: mended }, stillFalse, length);
  if (!found) return mended;
  throw new SetupError(
    `${path}:${found.line}: "${found.sentence}" would be false in the corrected RTK paragraph; edit it by hand`,
  );
}

async function mendDocument(
  verifier: Verifier,
  document: ReadDocument,
  options: HandbookOptions,
  length: Length,
): Promise<Document> {
  if (!isEditable(document, options)) return document;
  const text = await mendStatements(verifier, document, options, length);
  return { ...document, text: await renewGuides(verifier, text, document.maxBytes, options.leave ?? []) };
}

/**
 * The documents with what is false corrected. Every copy of the RTK paragraph gets the longest wording that fits all
 * budgets.
 */
export async function mendDocuments(
  verifier: Verifier,
  documents: ReadDocument[],
  options: HandbookOptions,
): Promise<Document[]> {
  let fault = "";
  for (const length of LENGTHS) {
    const mended = await Promise.all(documents.map((document) => mendDocument(verifier, document, options, length)));
    const over = mended.find(isOverBudget);
    if (!over) return mended;
    const size = Buffer.byteLength(over.text);
    const isAsItWas = over.text === documents[mended.indexOf(over)]?.text;
    fault = `${over.path}: ${size} bytes${isAsItWas ? "" : " with the shortest true wording"}, ${size - over.maxBytes} over its budget of ${over.maxBytes}; shorten the rest of the file, or raise the budget`;
  }
  throw new SetupError(fault);
}

/** The files that differ between two states of the documents, then their checksum files. */
export function changesBetween(documents: Document[], mended: Document[]): FileChange[] {
  const changes: FileChange[] = [];
  const sumFiles = new Map<string, FileChange & { after: string }>();
  for (const [index, { path, text, checksums }] of mended.entries()) {
    const before = documents[index]?.text ?? text;
    if (before === text) continue;
    changes.push({ path, before, after: text });
    for (const sums of checksums) {
      const old = readExact(sums);
      const change = sumFiles.get(realPath(sums)) ?? { path: sums, before: old, after: old };
      sumFiles.set(realPath(sums), { ...change, after: withChecksum(sums, change.after, path, text) });
    }
  }
  return [...changes, ...sumFiles.values()];
}
