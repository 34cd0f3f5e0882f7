import type { Span } from "./shape.js";

export interface Edit extends Span {
  text: string;
}

export const slice = (text: string, { start, end }: Span): string => text.slice(start, end);

export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** An edit inside an earlier one is dropped. */
export function applyEdits(text: string, edits: Edit[]): string {
  let result = "";
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start < at) continue;
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

/** Text as one shell word. Control characters are spelled out, so that the word is safe to print and to paste. */
export function quote(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  if (!/[\p{Cc}\p{Cf}\u2028\u2029]/u.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  const named: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "'": "\\'", "\\": "\\\\" };
  const bytes = (char: string): string => Buffer.from(char).toString("hex").replace(/../g, "\\x$&");
  return `$'${text.replace(/[\p{Cc}\p{Cf}\u2028\u2029'\\]/gu, (char) => named[char] ?? bytes(char))}'`;
}
