import { escapeRegExp } from "../../base/escape.js";
import type { Span } from "../../shell/parsed-command.js";
import { type Flat, flatten } from "./flatten.js";

export const DEFAULT_LABEL = "Automatic RTK:";

/** One copy of the RTK paragraph: from its label to the end of its paragraph, bullet, table cell or string. */
export interface Copy extends Span {
  /** The line number of its label. */
  line: number;
  /** What follows the label. */
  body: Flat;
}

type TextPiece = Span & { breaks?: boolean };

const CLOSING_MARKS = String.raw`(?:\x60(?![\w$<>&|])|\]\([^)\n]*\))?[*_]{0,3}(?:</(?:b|strong|code|a)>){0,2}`;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)])\s+/;
const OTHER_BLOCK = /^(?:#{1,6}\s|```|~~~|>\s|<\/?[a-z!][^(]*>|[-=*_]{3,}\s*$|\|.*\|\s*$)/;
/** What starts every line of a block quote or of a comment in code. */
const MARGIN = /^\ufeff?[ \t]*(?:(?:>[ \t]*)+|(?:#|\/\/+|--)(?=\s|$)[ \t]*)?/;
const LONGEST_EXAMPLE = 200;
const CLOSING_TAG = /<\/(?:p|li|td|div|dd)>|-->/;

/** Emphasis, the marks of a code span, the two ends of a link, and inline HTML. */
const MARKUP = String.raw`(?:[*_\x60[]|\](?:\([^)\n]{0,500}\)|\[[^\]\n]{0,100}\])?|</?[a-z][^<>\n]{0,500}>){0,8}`;

function labelPattern(label: string): RegExp {
  const [, words = "", colon] = /^(.*?)\s*(:?)$/s.exec(label.trim().replaceAll("`", "")) ?? [];
  const blank = `${MARKUP}(?:\\s|&nbsp;)[\\s>#/]*${MARKUP}`;
  const spelled = escapeRegExp(words).replace(/\s+/g, () => blank);
  const end = colon ? `${MARKUP}[ \\u00a0]?:` : `(?![a-z\\d])(?:${MARKUP}:)?`;
  return new RegExp(`(?<![a-z\\d])${spelled}${end}${CLOSING_MARKS}`, "gi");
}

/**
 * Whether a label only mentions the RTK paragraph, as one in quotes of its own does. One in backticks is real all the
 * same if it starts a line that goes on to speak of rewriting.
 */
function isMention(text: string, { 0: label, index }: RegExpExecArray): boolean {
  const after = text.slice(index + label.length, index + label.length + LONGEST_EXAMPLE);
  if (text[index - 1] === "`" && label.endsWith("`"))
    return !/^[\s>*+\d.-]*`$/.test(text.slice(startOfLine(text, index), index)) || !/^.*rewrit/i.test(after);
  return /["'“‘]/.test(text.charAt(index - 1)) && /^["'”’]/.test(after);
}

export function startOfLine(text: string, at: number): number {
  let start = at;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

function* linesFrom(text: string, at: number): Generator<Span> {
  const line = /([^\r\n]*)(?:\r\n?|\n|$)/y;
  for (line.lastIndex = at; line.lastIndex < text.length; ) {
    const start = line.lastIndex;
    yield { start, end: start + (line.exec(text)?.[1]?.length ?? 0) };
  }
}

/** The pattern that ends the copy early, such as the `|` of a table cell, given what stands before its label. */
function closerFor(lead: string): RegExp {
  if (/^\s*\|/.test(lead)) return /(?<!\\)\|(?=(?:[^`]*`[^`]*`)*[^`]*$)/;
  const isOpen = (quote: string): boolean => lead.replace(/\\.|"""|```/g, "").split(quote).length % 2 === 0;
  if (isOpen('"')) return /(?<!\\)"|\\n/;
  if (/(?<!')'$/.test(lead)) return /'(?!\w)|\\n/;
  if (lead.lastIndexOf("“") > lead.lastIndexOf("”")) return /”/;
  return isOpen("`") ? /`/ : new RegExp(`${CLOSING_TAG.source}|"""`);
}

function piecesAfter(text: string, from: number, limit: number, lead: string): TextPiece[] {
  const margin = (line: string): string => MARGIN.exec(line)?.[0] ?? "";
  const mark = (line: string): string => margin(line).replace(/\s/g, "");
  // A block quote may start inside a bullet.
  const leadMark = mark(lead.replace(/(?:[-*+]|\d{1,3}[.)])[ \t]+(?=>)/g, ""));
  const closer = closerFor(lead);
  const pieces: TextPiece[] = [];
  let recent = "";
  let isList = false;
  for (const span of linesFrom(text, from)) {
    const line = text.slice(span.start, Math.min(span.end, limit));
    const piece: TextPiece = { start: span.start, end: span.start + line.length };
    if (pieces.length > 0) {
      const isEmpty = recent === "";
      const sameMargin = mark(line) === leadMark;
      const content = sameMargin ? line.slice(margin(line).length) : line.trimStart();
      if (content.trim() === "" && isEmpty) continue;
      // Inside brackets, "5) or" and "| head" are the rest of a wrapped example.
      const inBrackets = /(?<![$<])\([^()]*$/.test(recent);
      const bullet = inBrackets ? undefined : BULLET.exec(content)?.[0];
      isList ||= isEmpty && bullet !== undefined;
      const leavesComment = !sameMargin && !isEmpty && /[#/-]/.test(leadMark);
      if (content.trim() === "" || leavesComment || (bullet ? !isList : !inBrackets && OTHER_BLOCK.test(content)))
        break;
      piece.start = piece.end - content.length + (bullet?.length ?? 0);
      piece.breaks = bullet !== undefined && !isEmpty;
    }
    const content = text.slice(piece.start, piece.end);
    const close = content.search(closer);
    pieces.push(close < 0 ? piece : { ...piece, end: piece.start + close });
    recent = (recent + content).trim().slice(-LONGEST_EXAMPLE);
    if (close >= 0 || span.end >= limit) break;
  }
  return pieces;
}

/** Every copy of the RTK paragraph in a text, found by its label. */
export function findCopies(text: string, label = DEFAULT_LABEL): Copy[] {
  const labels = [...text.matchAll(labelPattern(label))].filter((match) => !isMention(text, match));
  let line = 1;
  return labels.map(({ 0: found, index: start }, nth) => {
    line += text.slice(labels[nth - 1]?.index ?? 0, start).match(/\r\n?|\n/g)?.length ?? 0;
    // The label may close a code span that opens just ahead of it.
    const lead = text.slice(startOfLine(text, start), start) + found.replace(/[^`]/g, "");
    const body = flatten(text, piecesAfter(text, start + found.length, labels[nth + 1]?.index ?? text.length, lead));
    return { start, end: body.origins[body.text.length - 1]?.end ?? start + found.length, line, body };
  });
}
