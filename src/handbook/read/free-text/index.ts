// Finds what a document says about RTK outside the RTK paragraph, in whatever words. An example:
//
//   ## Tokens (RTK)
//   The hook leaves `curl` alone.
//
// 1. passages.ts keeps the paragraph, since its heading names RTK. A section on Redux Toolkit would be dropped.
// 2. prose.ts splits it into sentences. table-row.ts and code-line.ts make a sentence of a row and of a line of code.
// 3. skeleton.ts puts one character in place of each piece of code, here shown as ¤: "the hook leaves ¤ alone."
// 4. A pattern of commands.ts matches that, and gives { about: "command", typed: "curl", rewritten: false }.
//    A sentence on shell structure goes to the grammar of the RTK paragraph (structure.ts), and any other to free-wording.ts.
// 5. sentence.ts drops the statement if it is about the past, and marks it as doubtful if it stands under a condition.
//
// ../../verify/index.ts then asks the binary. A doubtful statement can hold, and is never called false.

import { isDeepStrictEqual } from "node:util";
import { countBefore, lastBefore } from "../../../shell/edit.js";
import type { Span } from "../../../shell/parsed-command.js";
import type { Code, FoundStatement, Statement } from "../../statement.js";
import { type MarkdownBlock, readBlocks } from "../markdown.js";
import { readCodeLine } from "./code-line.js";
import { generatedSpans, type Passage, passagesOf, silencedBlocks } from "./passages.js";
import { readProse } from "./prose.js";
import type { Found } from "./sentence.js";
import { readRow } from "./table-row.js";

const subjectOf = (statement: Statement): Code | undefined =>
  "typed" in statement ? [statement.typed].flat()[0] : "name" in statement ? statement.name : undefined;

/** All that a document says about RTK outside the `copies` of the RTK paragraph, and the subcommands that it names. */
export function readFreeText(text: string, copies: Span[] = []): FoundStatement[] {
  const blocks = readBlocks(text);
  const [silenced, generated] = [silencedBlocks(text, blocks), generatedSpans(text)];
  const lineEnds = [...text.matchAll(/\r\n?|\n/g)].map(({ index }) => ({ start: index, end: index }));
  const read = (passage: Passage, previous?: MarkdownBlock): Found[] => {
    const { block } = passage;
    if (silenced.has(block) || block.kind === "header") return [];
    if (block.kind === "row") return readRow(text, block.cells, passage, copies);
    if (block.kind === "code") return readCodeLine(text, passage, previous);
    const { alone, ...inContext } = passage;
    const found = passage.isOffTopic ? [] : readProse(text, block.pieces, passage, copies);
    if (!alone || isDeepStrictEqual(alone, inContext)) return found;
    // The paragraphs around a sentence may make it read as advice, and so hide it. Such a sentence is read again by
    // itself, and kept as doubtful.
    const isOnCommands = ({ statement }: Found): boolean => statement.about !== "subcommand";
    const told = new Set(found.filter(isOnCommands).map(({ at }) => at));
    const hidden = readProse(text, block.pieces, alone, copies).filter((one) => isOnCommands(one) && !told.has(one.at));
    return [...found, ...hidden.map((one) => ({ ...one, isDoubtful: true }))];
  };
  const found = passagesOf(text, blocks).flatMap((passage, index, all) =>
    read(passage, all[index - 1]?.block).map((one) => ({
      ...one,
      block: passage.block,
      nextBlock: all[index + 1]?.block,
    })),
  );
  return found.map(({ at, ...one }) => {
    const start = subjectOf(one.statement)?.start ?? at;
    const isGenerated = (lastBefore(generated, start)?.end ?? 0) > start;
    return { ...one, line: countBefore(lineEnds, start) + 1, isGenerated };
  });
}
