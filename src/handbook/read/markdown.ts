import type { SyntaxNode } from "@lezer/common";
import { GFM, parser } from "@lezer/markdown";
import type { Span } from "../../shell/parsed-command.js";
import type { Code } from "../statement.js";

/** One piece of a document, in order. Its text is that of its `pieces`, which leave the markup out. */
export type MarkdownBlock = Span & { pieces: Span[] } & (
    | { kind: "heading"; level: number }
    | { kind: "paragraph" | "item" | "front-matter" }
    /** One line of a code block. */
    | { kind: "code"; language: string }
    | { kind: "header" | "row"; cells: Span[][] }
  );

// Hard line breaks mean nothing here, and the parser's search for them takes quadratic time on a long run of spaces.
const markdown = parser.configure([GFM, { remove: ["HardBreak"] }]);

const FRONT_MATTER = /^\ufeff?---[ \t]*[\r\n].*?[\r\n](?:---|\.\.\.)[ \t]*(?=[\r\n]|$)/s;
/** A tag on a line of its own, as prompts use them, would hide the Markdown after it in a block of HTML. */
const LONE_TAG = /^[ \t]*<\/?[a-z][\w-]*(?: [^<>\n]*)?>[ \t]*$/gim;
/** The parser sees no table if its `|---|` line ends in spaces, so those are moved before the last bar. */
const PADDED_RULER = /^([ \t>|:-]*)\|([ \t]+)$/gm;
const MARKUP = /^(QuoteMark|HeaderMark|TaskMarker|Strikethrough|Comment|Image)$/;

const blank = (text: string): string => text.replace(/[^\r\n]/g, " ");

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** What is no part of the wording. Of a link its text stays, and plain brackets stay whole. */
function markupIn(node: SyntaxNode): SyntaxNode[] {
  if (MARKUP.test(node.name)) return [node];
  const isLink = node.name === "Link" && node.getChild("URL") !== null;
  return childrenOf(node).flatMap((child) => (isLink && /^(Link|URL)/.test(child.name) ? child : markupIn(child)));
}

function linesIn(source: string, start: number, end: number): Span[] {
  return [...source.slice(start, end).matchAll(/\S(?:.*\S)?/g)].map(({ 0: line, index }) => ({
    start: start + index,
    end: start + index + line.length,
  }));
}

function piecesOf(node: SyntaxNode, source: string): Span[] {
  const gaps = markupIn(node);
  return [...gaps, null].flatMap((gap, index) =>
    linesIn(source, gaps[index - 1]?.to ?? node.from, gap?.from ?? node.to),
  );
}

/** The blocks of a node that has text of its own. Undefined for a list, a quote or a table. */
function blocksOfLeaf(node: SyntaxNode, source: string): MarkdownBlock[] | undefined {
  const { name, from: start, to: end } = node;
  const level = Number(/Heading(\d)$/.exec(name)?.[1]);
  if (level) return [{ kind: "heading", level, start, end, pieces: piecesOf(node, source) }];
  if (/^(Paragraph|Task|HTMLBlock)$/.test(name))
    return [
      { kind: node.parent?.name === "ListItem" ? "item" : "paragraph", start, end, pieces: piecesOf(node, source) },
    ];
  if (/^Table(Header|Row)$/.test(name)) {
    const cells = node.getChildren("TableCell").map((cell) => piecesOf(cell, source));
    return [{ kind: name === "TableRow" ? "row" : "header", start, end, cells, pieces: cells.flat() }];
  }
  if (!/^(FencedCode|CodeBlock)$/.test(name)) return undefined;
  const info = node.getChild("CodeInfo");
  const language = info ? (source.slice(info.from, info.to).toLowerCase().split(/\s/)[0] ?? "") : "";
  const lines = node.getChildren("CodeText").flatMap(({ from, to }) => linesIn(source, from, to));
  return lines.map((line) => ({ kind: "code", language, ...line, pieces: [line] }));
}

export function readBlocks(text: string): MarkdownBlock[] {
  const front = FRONT_MATTER.exec(text)?.[0] ?? "";
  // Each step keeps the length, so that the parser's offsets are the file's.
  const source = (blank(front) + text.slice(front.length))
    .replace(/^\ufeff/, "\n")
    .replace(/\r(\n?)/g, (_, newline) => (newline ? " \n" : "\n"))
    .replace(PADDED_RULER, "$1$2|")
    .replace(LONE_TAG, blank);
  const blocks: MarkdownBlock[] = linesIn(text, 0, front.length).map((line) => ({
    kind: "front-matter",
    ...line,
    pieces: [line],
  }));
  markdown.parse(source).iterate({
    enter({ node }) {
      const found = blocksOfLeaf(node, source);
      for (const block of found ?? []) blocks.push(block);
      return found === undefined;
    },
  });
  return blocks;
}

export const codeOf = (text: string, { start, end }: Span): Code => ({ start, end, text: text.slice(start, end) });

/** A line of code less its prompt and its comment. A `#` in quotes starts none. */
export function commandOfLine({ text, start }: Code): Code {
  const prompt = /^\$ +/.exec(text)?.[0].length ?? 0;
  const command = text
    .slice(prompt)
    .replace(/('[^']*'|"[^"]*")|(?:^|\s)#.*/g, "$1")
    .trimEnd();
  return { text: command, start: start + prompt, end: start + prompt + command.length };
}
