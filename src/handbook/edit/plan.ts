import { withChecksum } from "../../base/checksums.js";
import { SetupError } from "../../base/errors.js";
import { realPath } from "../../base/paths.js";
import { readExact } from "../../base/text-file.js";
import type { FileChange } from "../../base/write-files.js";
import type { Document, HandbookOptions, ReadDocument } from "../documents.js";
import type { Prober } from "../verify/probe.js";
import { mendText } from "./mend.js";
import { mendRemark } from "./mend-remarks.js";
import { LENGTHS, type Length } from "./wording.js";

export const isOverBudget = ({ text, maxBytes }: Document): boolean => Buffer.byteLength(text) > maxBytes;

async function mendDocument(
  prober: Prober,
  document: ReadDocument,
  { label, known }: HandbookOptions,
  length: Length,
): Promise<Document> {
  const { path, text, remarks, isWhole } = document;
  const faulty = remarks.filter(
    ({ claims, isGenerated }) => isWhole && !isGenerated && claims.some(({ cause }) => cause && !known?.has(cause)),
  );
  const edits = await Promise.all(faulty.map((remark) => mendRemark(prober, text, remark, length)));
  return { ...document, text: await mendText(prober, { path, text, label }, length, edits.flat()) };
}

/** The documents with what is false put right. Every copy gets the same wording, the fullest that fits all. */
export async function mendDocuments(
  prober: Prober,
  documents: ReadDocument[],
  options: HandbookOptions,
): Promise<Document[]> {
  let fault = "";
  for (const length of LENGTHS) {
    const mended = await Promise.all(documents.map((document) => mendDocument(prober, document, options, length)));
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
