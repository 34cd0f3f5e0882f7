import { requireChecksum, withChecksum } from "../../base/checksums.js";
import { SetupError } from "../../base/errors.js";
import { realPath } from "../../base/paths.js";
import { readExact } from "../../base/text-file.js";
import type { FileChange } from "../../base/write-files.js";
import type { HandbookFile } from "../../config/settings.js";
import type { Prober } from "../verify/probe.js";
import { mendText } from "./mend.js";
import { LENGTHS } from "./wording.js";

/** A file with its text. One that was named twice, or through a link, is one document with all its demands. */
export interface Document {
  path: string;
  text: string;
  maxBytes: number;
  checksums: string[];
  verbatimIn: string[];
}

export function loadDocuments(files: HandbookFile[]): Document[] {
  const documents = new Map<string, Document>();
  for (const { path, maxBytes = Number.POSITIVE_INFINITY, checksums, verbatimIn } of files) {
    const document = documents.get(realPath(path)) ?? {
      path,
      text: readExact(path),
      maxBytes,
      checksums: [],
      verbatimIn: [],
    };
    documents.set(realPath(path), document);
    document.maxBytes = Math.min(document.maxBytes, maxBytes);
    if (checksums) requireChecksum(checksums, path, document.text);
    if (checksums) document.checksums.push(checksums);
    if (verbatimIn) document.verbatimIn.push(verbatimIn);
  }
  return [...documents.values()];
}

export const isOverBudget = ({ text, maxBytes }: Document): boolean => Buffer.byteLength(text) > maxBytes;

/** The documents with their false sentences replaced. Every copy gets the same wording, the fullest that fits all. */
export async function mendDocuments(prober: Prober, documents: Document[], label?: string): Promise<Document[]> {
  let fault = "";
  for (const length of LENGTHS) {
    const mended = await Promise.all(
      documents.map(async (document) => ({
        ...document,
        text: await mendText(prober, { ...document, label }, length),
      })),
    );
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
