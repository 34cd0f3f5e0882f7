import { requireChecksum } from "../base/checksums.js";
import { SetupError } from "../base/errors.js";
import { realPath } from "../base/paths.js";
import { readExact } from "../base/text-file.js";
import { findGuides } from "./guide/find-guides.js";
import { DEFAULT_LABEL } from "./read/find-copies.js";
import {
  describeUnread,
  freeTextStatements,
  isCheckable,
  paragraphStatements,
  type ReadCopy,
  readCopies,
} from "./read/index.js";
import { type StatementWithVerdicts, verifyStatements } from "./verify/index.js";
import type { Verifier } from "./verify/question.js";

/** A file that speaks of RTK, with what the config file asks of it. */
export interface HandbookFile {
  path: string;
  maxBytes?: number;
  checksums?: string;
  /** Each bullet of this file must stand verbatim in that one. */
  verbatimIn?: string;
  /** The config does not list it, so only its generated guide counts. */
  isGuideOnly?: boolean;
}

/**
 * A file with its text. A file that was named twice, or through a link, is one document with the limits of both
 * entries.
 */
export interface Document {
  path: string;
  text: string;
  maxBytes: number;
  checksums: string[];
  verbatimIn: string[];
  isGuideOnly?: boolean;
}

export interface HandbookOptions {
  label?: string;
  /** In a file that has the label, a false statement elsewhere is an error too. */
  wholeFile?: boolean;
  /** The causes that are not to be corrected, such as those that the config accepts. */
  leave?: string[];
  /** `--add` puts in the guide, and not the RTK paragraph. */
  guide?: boolean;
  /** By default every file may be changed. */
  mayWrite?: (path: string) => boolean;
}

export interface ReadDocument extends Document {
  copies: ReadCopy[];
  statements: StatementWithVerdicts[];
  /**
   * Every false statement in the document is an error, which `--write` corrects. Otherwise that holds only for the RTK
   * paragraph and the guide.
   */
  isWhole: boolean;
}

/** `readFile` gives each file's text. */
export function loadDocuments(files: HandbookFile[], readFile: (path: string) => string = readExact): Document[] {
  const documents = new Map<string, Document>();
  for (const { path, maxBytes = Number.POSITIVE_INFINITY, checksums, verbatimIn, isGuideOnly } of files) {
    const document = documents.get(realPath(path)) ?? {
      path,
      text: readFile(path),
      maxBytes,
      checksums: [],
      verbatimIn: [],
      isGuideOnly,
    };
    documents.set(realPath(path), document);
    document.maxBytes = Math.min(document.maxBytes, maxBytes);
    if (checksums) requireChecksum(checksums, path, document.text);
    if (checksums) document.checksums.push(checksums);
    if (verbatimIn) document.verbatimIn.push(verbatimIn);
  }
  return [...documents.values()];
}

/** Each guide is measured on the binary. */
const MOST_GUIDES = 20;

/** Reads and judges what a document says. It is an error if nothing in it can be checked. */
export async function readDocument(
  verifier: Verifier,
  document: Document,
  options: HandbookOptions,
): Promise<ReadDocument> {
  const { path, text } = document;
  const { label = DEFAULT_LABEL, wholeFile = false } = options;
  if (findGuides(text).length > MOST_GUIDES)
    throw new SetupError(`${path}: it holds over ${MOST_GUIDES} RTK guides, and one is enough; delete the others`);
  if (document.isGuideOnly) return { ...document, copies: [], statements: [], isWhole: false };
  const copies = readCopies(path, text, label);
  const inFreeText = await freeTextStatements(text, copies);
  if (copies.length + findGuides(text).length === 0 && !inFreeText.some(isCheckable)) {
    throw new SetupError(
      `${path}: no paragraph starts with "${label}", and nothing else about RTK can be checked${describeUnread(path, inFreeText)}; add the RTK paragraph with --add, or name your own label with --label`,
    );
  }
  return {
    ...document,
    copies,
    statements: await verifyStatements(verifier, [...copies.flatMap(paragraphStatements), ...inFreeText]),
    isWhole: wholeFile || copies.length === 0,
  };
}
