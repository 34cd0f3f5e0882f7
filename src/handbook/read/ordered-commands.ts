import type { Classify } from "../../shell/classify.js";
import { codeOf, commandOfLine, type MarkdownBlock, readBlocks } from "./markdown.js";

const SHELLS = /^(|bash|sh|shell|zsh|console|shell-session|terminal|text)$/;
/** A command that is still open after so many lines is something else. */
const MOST_LINES = 40;

type Placed = { command: string; line: number };

/** The code that may be a command: lines of shell blocks, and spans of more than a name. Blocks on `skipped` lines are left out. */
export function commandsIn(text: string, classify: Classify, skipped: Set<number>): Placed[] {
  const found: Placed[] = [];
  let [line, counted] = [1, 0];
  const lineOf = (offset: number): number => {
    for (; counted < offset; counted++) if (text[counted] === "\n") line++;
    return line;
  };
  let open: Placed | undefined;
  const readCode = (block: MarkdownBlock, line: number): void => {
    const { text: command } = commandOfLine(codeOf(text, block));
    const lines = open?.command.split("\n").length ?? 0;
    const goesOn = open && open.line + lines === line && lines < MOST_LINES;
    const whole = open && goesOn ? { ...open, command: `${open.command}\n${command}` } : { command, line };
    open = classify(whole.command).incomplete || command.endsWith("\\") ? whole : undefined;
    if (!open) found.push(whole);
  };
  for (const block of readBlocks(text)) {
    const [first, source] = [lineOf(block.start), text.slice(block.start, block.end)];
    if (source.split("\n").some((_, index) => skipped.has(first + index))) continue;
    if (block.kind === "code" && SHELLS.test(block.language)) readCode(block, first);
    if (block.kind === "code") continue;
    for (const { 2: span = "", index } of source.matchAll(/(`+)([^`]+)\1/g)) {
      const command = span
        .trim()
        .replace(/^\$ /, "")
        .replace(/\s*\n\s*/g, " ");
      // A table's cell escapes its pipes.
      const unescaped = block.kind === "row" ? command.replaceAll("\\|", "|") : command;
      if (command.includes(" ")) found.push({ command: unescaped, line: lineOf(block.start + index) });
    }
  }
  return found.filter(({ command }) => /^[\w./(]/.test(command) && !classify(command).error);
}
