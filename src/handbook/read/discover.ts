import { statSync } from "node:fs";
import { entriesFor } from "../../base/checksums.js";
import { onFile, SetupError } from "../../base/errors.js";
import { type FileKind, filesIn, findFiles } from "../../base/find-files.js";
import { note } from "../../base/notes.js";
import { bytesIn, encodingOf, readBytes, tooLarge } from "../../base/text-file.js";
import type { HandbookFile } from "../../config/settings.js";
import { DEFAULT_LABEL, findCopies } from "./find-copies.js";

// These hold copies that are not the user's to edit: agents' checkouts, and the block that `hook install` checked.
const COPIES = /(^|\/)\.claude\/(worktrees|rtk-conform(\.[^/]*)?)$/;

const DOCUMENTS: FileKind = {
  name: "document",
  pattern: /\.(md|mdc|mdx|markdown|txt|rst|adoc|cursorrules|windsurfrules|clinerules)$/i,
  ignored: COPIES,
};
const CHECKSUM_FILES: FileKind = {
  name: "checksum file",
  pattern: /(sha256sums?(\.txt)?|checksums?(\.txt)?|\.sha256)$/i,
  ignored: COPIES,
};

/** Good enough to search: a file in another encoding is a fault only if it holds the line. */
function readLoosely(path: string): string {
  if (onFile(path, () => statSync(path)).size > bytesIn("document")) {
    note(`${tooLarge(path, "document").message}, so it was not searched`);
    return "";
  }
  const bytes = readBytes(path, "document");
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

const holdsLine = (path: string, label?: string): boolean => findCopies(readLoosely(path), label).length > 0;

/** The named files, and those in the named folders and globs that hold the line. */
export function findDocuments(args: string[], label = DEFAULT_LABEL): string[] {
  if (args.includes("-")) throw new SetupError("handbook reads files, not standard input");
  const found = findFiles(args, DOCUMENTS).filter(({ path, named }) => named || holdsLine(path, label));
  if (found.length === 0) throw new SetupError(`${args.join(", ")}: no file has a line labelled "${label}"`);
  return found.map(({ path }) => path);
}

/** The documents under the current folder that hold the line, each with a checksum file that lists it. */
export function findHandbooks(label?: string): HandbookFile[] {
  const lists = filesIn(".", CHECKSUM_FILES).map((path) => ({ path, text: readLoosely(path) }));
  return filesIn(".", DOCUMENTS)
    .filter((path) => holdsLine(path, label))
    .map((path) => ({
      path,
      checksums: lists.find((list) => entriesFor(list.path, list.text, path).length > 0)?.path,
    }));
}
