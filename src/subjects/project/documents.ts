import { statSync } from "node:fs";
import { entriesFor } from "../../base/checksums.js";
import { describeError, onFile, SetupError } from "../../base/errors.js";
import { type FileKind, filesIn, findFiles } from "../../base/find-files.js";
import { note, warn } from "../../base/notes.js";
import { bytesIn, encodingOf, readBytes, readExact, tooLarge } from "../../base/text-file.js";
import type { HandbookFile } from "../../handbook/documents.js";
import { findGuides } from "../../handbook/guide/find-guides.js";
import { DEFAULT_LABEL, findCopies } from "../../handbook/read/find-copies.js";
import { describeUnread, freeTextStatements, isCheckable } from "../../handbook/read/index.js";

// These hold copies that are not the user's to edit: agents' checkouts, and the block that `hook install` checked.
const COPIES = /(^|\/)\.claude\/(worktrees|rtk-conform(\.[^/]*)?)$/;

export const DOCUMENTS: FileKind = {
  name: "document",
  pattern: /\.(md|mdc|mdx|markdown|txt|rst|adoc|cursorrules|windsurfrules|clinerules|roorules|goosehints)$/i,
  ignored: COPIES,
};
const CHECKSUM_FILES: FileKind = {
  name: "checksum file",
  pattern: /(sha256sums?(\.txt)?|checksums?(\.txt)?|\.sha256)$/i,
  ignored: COPIES,
};

/** Reads a file well enough to search it, with LF for any line end. Another encoding is a fault only if the file holds the RTK paragraph. */
export function readLoosely(path: string): string {
  if (onFile(path, () => statSync(path)).size > bytesIn("document")) {
    note(`${tooLarge(path, "document").message}, so it was not searched`);
    return "";
  }
  const bytes = readBytes(path, "document");
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, "\n");
}

/** Changelogs tell of the past, so what they say need not be true today. */
const HISTORIES = /(^|\/)(changelog|changes|history|news|release[-_]?notes)[^/]*$/i;

/** Whether a file holds the RTK paragraph or the guide, or says something else about RTK that can be checked. */
async function speaksOfRtk(path: string, label?: string): Promise<boolean> {
  const text = readLoosely(path);
  if (findCopies(text, label).length + findGuides(text).length > 0) return true;
  const statements = HISTORIES.test(path) ? [] : await freeTextStatements(text);
  if (!statements.some(isCheckable)) {
    const onCommands = statements.filter(({ statement }) => statement.about === "unread" && statement.calls.length > 0);
    if (onCommands.length > 0) note(`what ${path} says about RTK was left out${describeUnread(path, onCommands)}`);
    return false;
  }
  try {
    return Boolean(readExact(path));
  } catch (error) {
    warn(`${describeError(error)}; what it says about RTK was not checked`);
    return false;
  }
}

async function thoseThat<T>(items: T[], holds: (item: T) => Promise<boolean>): Promise<T[]> {
  const answers = await Promise.all(items.map(holds));
  return items.filter((_, index) => answers[index]);
}

/** A file that is named alone, or else those of the files, folders and globs that speak of RTK. */
export async function findDocuments(args: string[], label = DEFAULT_LABEL): Promise<string[]> {
  if (args.includes("-")) throw new SetupError("handbook reads files, not standard input");
  const all = findFiles(args, DOCUMENTS);
  const found = await thoseThat(
    all,
    async ({ path, named }) => (named && all.length === 1) || speaksOfRtk(path, label),
  );
  if (found.length === 0)
    throw new SetupError(
      `${args.join(", ")}: no file has a paragraph that starts with "${label}", or says anything else about RTK that can be checked`,
    );
  for (const { path } of all.filter((file) => file.named && !found.includes(file)))
    warn(`${path} says nothing about RTK that can be checked`);
  return found.map(({ path }) => path);
}

export const documentsIn = (folder: string): string[] => filesIn(folder, DOCUMENTS);

/** Those of the documents that speak of RTK, each with a checksum file below the folder that lists it. */
export async function findHandbooks(
  label?: string,
  folder = ".",
  documents = documentsIn(folder),
): Promise<HandbookFile[]> {
  return withChecksums(await thoseThat(documents, (path) => speaksOfRtk(path, label)), folder);
}

export function withChecksums(paths: string[], folder: string): HandbookFile[] {
  const lists = (paths.length > 0 ? filesIn(folder, CHECKSUM_FILES) : []).map((path) => ({
    path,
    text: readLoosely(path),
  }));
  return paths.map((path) => ({
    path,
    checksums: lists.find((list) => entriesFor(list.path, list.text, path).length > 0)?.path,
  }));
}
