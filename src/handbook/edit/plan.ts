import { withChecksum } from "../../base/checksums.js";
import { SetupError } from "../../base/errors.js";
import { realPath } from "../../base/paths.js";
import { readExact } from "../../base/text-file.js";
import type { FileChange } from "../../base/write-files.js";
import { applyEdits, countBefore, type Edit } from "../../shell/edit.js";
import type { Document, HandbookOptions, ReadDocument } from "../documents.js";
import { renewGuides } from "../guide/verify-guide.js";
import { findCopies } from "../read/find-copies.js";
import { remarksIn } from "../read/load-remarks.js";
import { type Assertion, LINE_CAUSE } from "../remark.js";
import type { Verifier } from "../verify/question.js";
import { verifyRemarks } from "../verify/remarks.js";
import { mendCopies } from "./mend.js";
import { editablePart, mendRemark } from "./mend-remarks.js";
import { LENGTHS, type Length } from "./wording.js";

export const isOverBudget = ({ text, maxBytes }: Document): boolean => Buffer.byteLength(text) > maxBytes;

/** Whether `--write` may change the document, and so its checksum files too. */
export const isEditable = ({ path, checksums }: Document, { mayWrite }: HandbookOptions): boolean =>
  !mayWrite || [path, ...checksums].every(mayWrite);

type RemarkEdit = Edit & Pick<Assertion, "about">;

/** The edits whose new words, when the whole file is read again, make the same kind of claim, and one that holds. */
async function readBack(verifier: Verifier, text: string, edits: RemarkEdit[], label?: string): Promise<Edit[]> {
  if (edits.length === 0) return edits;
  const edited = applyEdits(text, edits);
  const remarks = await verifyRemarks(verifier, await remarksIn(edited, findCopies(edited, label)));
  const parts = remarks
    .flatMap((remark) => [editablePart(remark) ?? []].flat().map(({ start, end }) => ({ start, end, remark })))
    .sort((a, b) => a.start - b.start);
  let shift = 0;
  return edits
    .toSorted((a, b) => a.start - b.start)
    .filter(({ start, end, text, about }) => {
      const place = { start: start + shift, end: start + shift + text.length };
      shift += text.length - (end - start);
      const claims = parts
        .slice(countBefore(parts, place.start), countBefore(parts, place.end))
        .flatMap(({ remark }) => (remark.assertion.about === about ? remark.claims : []));
      return claims.length > 0 && claims.every(({ verdict, cause }) => verdict === "holds" && !cause);
    });
}

async function mendDocument(
  verifier: Verifier,
  document: ReadDocument,
  options: HandbookOptions,
  length: Length,
): Promise<Document> {
  const { path, text, remarks, isWhole } = document;
  const { label, leave = [] } = options;
  if (!isEditable(document, options)) return document;
  const faulty = remarks.filter(
    ({ claims, isGenerated }) => isWhole && !isGenerated && claims.some(({ cause }) => cause && !leave.includes(cause)),
  );
  const edits = faulty.map(async (remark) =>
    (await mendRemark(verifier, text, remark, length)).edits.map((edit) => ({
      ...edit,
      about: remark.assertion.about,
    })),
  );
  const edited = applyEdits(text, await readBack(verifier, text, (await Promise.all(edits)).flat(), label));
  const withLine =
    leave.includes(LINE_CAUSE) || document.isGuideOnly
      ? edited
      : await mendCopies(verifier, { path, text: edited, label }, length);
  return { ...document, text: await renewGuides(verifier, withLine, document.maxBytes, leave) };
}

/** The documents with what is false corrected. Every copy of the line gets the longest wording that fits all budgets. */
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
