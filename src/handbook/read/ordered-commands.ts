import { lineAt } from "../../base/paths.js";
import type { Classify } from "../../shell/classify.js";
import { codeOf, commandOfLine, type MarkdownBlock, readBlocks } from "./markdown.js";

const SHELLS = /^(|bash|sh|shell|zsh|console|shell-session|terminal|text)$/;
/** A command that is still open after so many lines is something else. */
const MOST_LINES = 40;

/** The words before a command, after it, or in its comment, by which a document forbids it. "Never skip `a`" does not. */
const FORBIDS_NEXT =
  /\b(never|not|don't|avoid|no|instead of|rather than|forbidden|wrong|bad)\b(?![^.;]*\b(without|before|until|forget|skip|omit|instead)\b|[^.;]*[,—–] *(use|run|always)\b)[^.;—–]*$|❌[^✅]*$/i;
const FORBIDS_LAST = /^[\s*_]*(is|are) (forbidden|banned|not allowed)|^\s*#\W*(wrong|bad|never|don't|do not|no\b|❌)/i;

type Placed = { command: string; line: number };

/** The code that may be a command: lines of shell blocks, and spans of several words or after "run". Blocks on `skipped` lines are left out. */
export function commandsIn(text: string, classify: Classify, skipped: Set<number>): Placed[] {
  const found: Placed[] = [];
  let open: Placed | undefined;
  /** The heading, comment or sentence above a list or a code block, as in "Never run these:". */
  let lead = "";
  const readCode = (block: MarkdownBlock, line: number): void => {
    const { text: command } = commandOfLine(codeOf(text, block));
    const lines = open?.command.split("\n").length ?? 0;
    const goesOn = open && open.line + lines === line && lines < MOST_LINES;
    const whole = open && goesOn ? { ...open, command: `${open.command}\n${command}` } : { command, line };
    open = classify(whole.command).incomplete || command.endsWith("\\") ? whole : undefined;
    if (!open) found.push(whole);
  };
  for (const block of readBlocks(text)) {
    const [first, source] = [lineAt(text, block.start), text.slice(block.start, block.end)];
    if (source.split("\n").some((_, index) => skipped.has(first + index))) continue;
    if (block.kind === "code" ? source.startsWith("#") : block.kind === "paragraph" || block.kind === "heading")
      lead = block.kind === "paragraph" && !/:\W*$/.test(source) ? "" : source.replace(/`[^`]*`/g, "X");
    if (block.kind !== "paragraph" && FORBIDS_NEXT.test(lead.slice(-200))) continue;
    if (block.kind === "code" && SHELLS.test(block.language) && !FORBIDS_LAST.test(source.replace(/^[^#]*/, "")))
      readCode(block, first);
    if (block.kind === "code") continue;
    for (const { 0: whole, 2: span = "", index } of source.matchAll(/(`+)([^`]+)\1/g)) {
      const before = source.slice(Math.max(0, index - 200), index).replace(/`[^`]*`/g, "X");
      if (FORBIDS_NEXT.test(before) || FORBIDS_LAST.test(source.slice(index + whole.length, index + whole.length + 40)))
        continue;
      const command = span
        .trim()
        .replace(/^\$ /, "")
        .replace(/\s*\n\s*/g, " ");
      // A table's cell escapes its pipes.
      const unescaped = block.kind === "row" ? command.replaceAll("\\|", "|") : command;
      if (command.includes(" ") || /\brun\W*$/i.test(before))
        found.push({ command: unescaped, line: lineAt(text, block.start + index) });
    }
  }
  return found.filter(({ command }) => /^[\w./(]/.test(command) && !classify(command).error);
}
