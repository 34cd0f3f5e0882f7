import { SetupError } from "../../base/errors.js";
import { contains, slice } from "../../shell/edit.js";
import type { Document } from "../documents.js";
import { startOfLine } from "../read/find-copies.js";
import { NAMES_RTK, OTHER_RTK } from "../read/free-text/cues.js";
import { generatedSpans } from "../read/free-text/passages.js";
import { readBlocks } from "../read/markdown.js";

/** The end of the text under the first heading on RTK, or else of the file. It is never in what `rtk init` owns. */
function placeFor(text: string): number {
  const [headings, generated] = [readBlocks(text).filter(({ kind }) => kind === "heading"), generatedSpans(text)];
  const index = headings.findIndex((heading) => {
    const title = slice(text, heading);
    return NAMES_RTK.test(title) && !OTHER_RTK.test(title) && !generated.some((span) => contains(span, heading));
  });
  const start = headings[index]?.start ?? text.length;
  const ends = [...headings.slice(index + 1), ...generated]
    .map((next) => startOfLine(text, next.start))
    .filter((at) => at > start);
  return text
    .slice(
      0,
      ends.reduce((a, b) => Math.min(a, b), text.length),
    )
    .replace(/\s*[\r\n]\s*$/, "").length;
}

/** The document's text with a paragraph of its own from `generate`, which is told how many bytes are left. */
export async function withParagraph(
  { path, text, maxBytes }: Document,
  generate: (room: number, newline: string) => Promise<string>,
): Promise<string> {
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const at = placeFor(text);
  const [before, after] = [text.slice(0, at), text.slice(at)];
  const opening = /[^\s]/.test(before) ? newline + newline : "";
  const closing = /^(?:[ \t]*(?:\r\n|\r(?!\n)|\n)){2}|^\s*[\r\n]\s*$/.test(after) ? "" : newline;
  const room = maxBytes - Buffer.byteLength(text + opening + closing);
  const line = await generate(Math.max(0, room), newline).catch((error) => {
    throw error instanceof SetupError
      ? new SetupError(`${path}: within its budget of ${maxBytes}, ${error.message}`)
      : error;
  });
  return before + opening + line + closing + after;
}
