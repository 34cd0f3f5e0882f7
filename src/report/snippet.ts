import { escapeForTerminal } from "../base/escape.js";
import type { Tone } from "../base/rows.js";
import { withCommas } from "../base/words.js";
import type { Span } from "../shell/parsed-command.js";
import type { Mark } from "./report.js";

const MOST_LINES = 12;
const WIDEST = 160;

interface Ruler {
  /** The columns that escaped text takes on a terminal. */
  measure(text: string): number;
  /** The text cut to the columns, with `…` in place of its end or its start. */
  cut(text: string, columns: number, side: "start" | "end"): string;
}

const ASCII: Ruler = {
  measure: ({ length }) => length,
  cut: (text, columns, side) =>
    text.length <= columns ? text : side === "end" ? `${text.slice(0, columns - 1)}…` : `…${text.slice(1 - columns)}`,
};

/** The tables of wide characters take time to load, so they are loaded only for text that could hold one. */
async function rulerFor(text: string): Promise<Ruler> {
  if (!/[^\0-\x7f]/.test(text)) return ASCII;
  const [width, truncate] = await Promise.all([import("string-width"), import("cli-truncate")]);
  return { measure: width.default, cut: (line, columns, position) => truncate.default(line, columns, { position }) };
}

/** A line cut to the columns, around the mark, with the mark's column and width. */
function windowOf(
  line: string,
  { start, end }: Span,
  columns: number,
  { measure, cut }: Ruler,
): [text: string, column: number, width: number] {
  const part = (from: number, to: number): string => escapeForTerminal(line.slice(Math.max(0, from), to));
  const marked = measure(part(start, Math.min(end, start + columns)));
  let before = part(start - columns, start);
  if (measure(before) + Math.min(marked, columns / 2) >= columns)
    before = cut(before, Math.floor(columns / 3), "start");
  const column = measure(before);
  return [
    cut(before + part(start, start + columns * 2), columns, "end"),
    column,
    Math.max(1, Math.min(marked, columns - column)),
  ];
}

/** The command's lines with each mark underlined, as a compiler shows them. Of many lines, the first and the marked. */
export async function snippetLines(
  text: string,
  marks: Mark[],
  width: number,
  paint: (tone: Tone, text: string) => string,
  wrap: (text: string, columns: number) => string[],
): Promise<string[]> {
  const ruler = await rulerFor(text);
  const lines = text.replace(/\n$/, "").split("\n");
  const digits = String(lines.length).length;
  const columns = Math.max(12, Math.min(width, WIDEST) - digits - 5);
  const gutter = (label: number | string): string => paint("dim", ` ${String(label).padStart(digits)} | `);
  const output: string[] = [];
  let [offset, hidden] = [0, 0];
  const countHidden = (): void => {
    if (hidden > 0) output.push(gutter("") + paint("dim", `… ${withCommas(hidden)} more`));
    hidden = 0;
  };
  for (const [index, line] of lines.entries()) {
    const own = marks.filter(({ start }) => start >= offset && start <= offset + line.length);
    if (own.length === 0 && lines.length > MOST_LINES && index >= 3) hidden++;
    else {
      countHidden();
      let shown: string | undefined;
      for (const mark of own.length > 0 ? own : [undefined]) {
        const span = mark ? { start: mark.start - offset, end: mark.end - offset } : { start: 0, end: 0 };
        const [view, column, length] = windowOf(line, span, columns, ruler);
        if (view !== shown) output.push(gutter(index + 1) + view);
        shown = view;
        if (!mark) continue;
        const [carets, label] = [" ".repeat(column) + "^".repeat(length), escapeForTerminal(mark.label)];
        const rows =
          carets.length + 1 + label.length <= columns ? [`${carets} ${label}`] : [carets, ...wrap(label, columns)];
        output.push(...rows.map((row) => gutter("") + paint(mark.tone, row)));
      }
    }
    offset += line.length + 1;
  }
  countHidden();
  return output;
}
