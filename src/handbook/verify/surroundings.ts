import type { Copy } from "../read/find-copies.js";

export interface Mention {
  line: number;
  text: string;
}

const NEARBY_LINES = 10;
// "RTK v0.50.0" and "measured on 0.50.0", but not "Node 20.1.0".
const RTK_VERSION =
  /(?:\brtk\b\D{0,24}?|(?<=\b(?:on|with|for|of|since|against|version|release) )(?=v?\d+\.\d+\.\d))\bv?(\d+\.\d+(?:\.\d+)?)(?!\.?\d)/gi;

const linesOf = (text: string): string[] => text.replace(/^\ufeff/, "").split(/\r\n?|\n/);

/** Where the text near a copy of the RTK paragraph names an RTK version other than `version`. */
export function otherVersions(text: string, copies: Copy[], version: string): Mention[] {
  const ranges = copies.map(({ line, start, end }) => ({
    first: line,
    last: line + linesOf(text.slice(start, end)).length - 1,
  }));
  return linesOf(text).flatMap((content, index) => {
    const line = index + 1;
    if (!ranges.some(({ first, last }) => first - NEARBY_LINES <= line && line <= last + NEARBY_LINES)) return [];
    return [...content.matchAll(RTK_VERSION)]
      .filter(([, named]) => !`${version}.`.startsWith(`${named}.`))
      .map(([found]) => ({ line, text: found }));
  });
}

const unwrap = (lines: string[]): string =>
  lines
    .map((line) => line.replace(/^[\s>]*/, ""))
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();

/** The bullets of a block that do not stand in the handbook word for word. Either may be wrapped. */
export function strayBullets(block: string, handbook: string): Mention[] {
  const bullets: { line: number; parts: string[] }[] = [];
  let open: string[] | undefined;
  for (const [index, content] of linesOf(block).entries()) {
    const bullet = /^\s*(?:[-*+]|\d+\.)\s+(.*)/.exec(content)?.[1];
    if (bullet !== undefined) {
      open = [bullet];
      bullets.push({ line: index + 1, parts: open });
    } else if (/^\s+\S/.test(content)) open?.push(content);
    else open = undefined;
  }
  const whole = unwrap(linesOf(handbook));
  return bullets.map(({ line, parts }) => ({ line, text: unwrap(parts) })).filter(({ text }) => !whole.includes(text));
}
