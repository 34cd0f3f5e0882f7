import type { Edit } from "../../shell/edit.js";
import type { Span } from "../../shell/parsed-command.js";
import { type Copy, startOfLine } from "../read/find-copies.js";

const NARROWEST_WRAP = 40;

/** The sentence's place in the file, with any emphasis that it opens or closes part-way. */
function placeOf(text: string, { body }: Copy, sentence: Span): Span {
  const start = body.origins[sentence.start]?.start ?? 0;
  const end = body.origins[sentence.end - 1]?.end ?? start;
  const isUnpaired = (mark = ""): boolean => mark !== "" && text.slice(start, end).split(mark).length % 2 === 0;
  const opener = /[*_]+$/.exec(text.slice(Math.max(0, start - 3), start))?.[0];
  const closer = /^[*_]+/.exec(text.slice(end, end + 3))?.[0];
  const [opens, closes] = [opener, closer].map((mark) =>
    opener !== closer && isUnpaired(mark) ? (mark?.length ?? 0) : 0,
  );
  return { start: start - (opens ?? 0), end: end + (closes ?? 0) };
}

/** Escapes the new words as the old ones were, and as their surroundings need. */
function escapeLike(words: string, old: string, lead: string): string {
  if (/&(amp|lt);|<code>/.test(old) || /<(p|li|td|dd)\b/.test(lead)) {
    return words.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  }
  // In a table a bar would end the cell, and in `PROMPT="…"` the shell would run `$(...)`.
  const special = /^\s*\|/.test(lead) ? "|" : /\w="[^"]*$/.test(lead) ? "$`" : "";
  const isEscaped = (char: string): boolean => old.includes(`\\${char}`) || special.includes(char);
  return words.replace(/[$&<>|()`"]/g, (char) => (isEscaped(char) ? `\\${char}` : char));
}

/** Wraps the new words as the copy is wrapped. A line never starts with a mark that Markdown would act on. */
function wrapLike(words: string, text: string, copy: Copy, { start, end }: Span): string {
  const source = text.slice(startOfLine(text, copy.start), copy.end);
  const breaks = [...source.matchAll(/(?<![.:]\s*)(?:\r\n?|\n)(?![ \t]*[-*+] )[ \t]*(?:(?:>|#|\/\/+|--)[ \t]+)*/g)];
  const newline = breaks[0]?.[0];
  if (!newline) return words;
  const width = Math.max(NARROWEST_WRAP, ...source.split(/\r\n?|\n/).map((line) => line.length));
  const restOfLine = text.slice(end, end + width).search(/[\r\n]|$/);
  let column = start - startOfLine(text, start);
  return words
    .split(/ (?=[a-z(])/i)
    .map((chunk, index, { length }) => {
      const needs = chunk.length + (index === length - 1 ? restOfLine : 0);
      const gap = index === 0 ? "" : column + 1 + needs > width ? newline : " ";
      column = (gap === newline ? newline.replace(/[\r\n]/g, "").length : column + gap.length) + chunk.length;
      return gap + chunk;
    })
    .join("");
}

/** The edit that puts `words` in place of one sentence of a copy. With no words, the sentence and the space before it go. */
export function splice(text: string, copy: Copy, sentence: Span, words: string): Edit {
  const { start, end } = placeOf(text, copy, sentence);
  if (words === "") {
    // Emphasis that closes the sentence before stays, and emphasis around this one goes with it.
    const last = copy.body.origins[sentence.start - 2]?.end ?? start;
    const [, closing = "", opening = ""] = /^((?:[*_]|<\/\w+>)*).*?([*_]*)$/s.exec(text.slice(last, start)) ?? [];
    return { start: last + closing.length, end: text.startsWith(opening, end) ? end + opening.length : end, text: "" };
  }
  const lead = text.slice(startOfLine(text, copy.start), copy.start);
  return {
    start,
    end,
    text: wrapLike(escapeLike(words, text.slice(copy.start, copy.end), lead), text, copy, { start, end }),
  };
}
