import type { Span } from "../shell/shape.js";
import { inert } from "./inert.js";
import { number, type Style } from "./style.js";
import { fit, type Measure, wrap } from "./width.js";

export interface Mark extends Span {
  label: string;
  paint: (text: string) => string;
}

const MOST_LINES = 12;
const WIDEST = 160;

/** A line cut to the columns, around the mark if it has one, with the mark's column and width. */
function windowOf(
  line: string,
  mark: Span | undefined,
  columns: number,
  measure: Measure,
): [text: string, column: number, width: number] {
  const { start, end } = mark ?? { start: 0, end: 0 };
  const near = Math.max(0, start - columns * 2);
  let before = inert(line.slice(near, start));
  const marked = inert(line.slice(start, Math.min(end, start + columns * 2)));
  if (near > 0 || measure(before) + Math.min(measure(marked), columns / 2) >= columns) {
    before = `…${[...fit([...before].reverse().join(""), Math.floor(columns / 3), measure)].reverse().join("")}`;
  }
  const whole = before + inert(line.slice(start, start + columns * 4));
  const text = fit(whole, columns, measure) === whole ? whole : `${fit(whole, columns - 1, measure)}…`;
  return [text, measure(before), Math.max(1, Math.min(measure(marked), columns - measure(before)))];
}

/** The command's lines with each mark underlined, as a compiler shows them. Of many lines, the first and the marked. */
export function snippet(text: string, marks: Mark[], { colors, width }: Style, measure: Measure): string[] {
  const lines = text.replace(/\n$/, "").split("\n");
  const digits = String(lines.length).length;
  const columns = Math.max(12, Math.min(width, WIDEST) - digits - 5);
  const gutter = (label: number | string): string => colors.dim(` ${String(label).padStart(digits)} | `);
  const output: string[] = [];
  let offset = 0;
  let hidden = 0;
  const flushHidden = (): void => {
    if (hidden > 0) output.push(`${gutter("")}${colors.dim(`… ${number(hidden)} more`)}`);
    hidden = 0;
  };
  for (const [index, line] of lines.entries()) {
    const own = marks.filter(({ start }) => start >= offset && start <= offset + line.length);
    if (own.length === 0 && lines.length > MOST_LINES && index >= 3) hidden++;
    else {
      flushHidden();
      let shown: string | undefined;
      for (const mark of own.length > 0 ? own : [undefined]) {
        const [view, column, length] = windowOf(
          line,
          mark && { start: mark.start - offset, end: mark.end - offset },
          columns,
          measure,
        );
        if (view !== shown) output.push(`${gutter(index + 1)}${view}`);
        shown = view;
        if (!mark) continue;
        const carets = `${" ".repeat(column)}${"^".repeat(length)}`;
        const label = inert(mark.label);
        const rows =
          carets.length + 1 + measure(label) <= columns
            ? [`${carets} ${label}`]
            : [carets, ...wrap(label, columns, measure)];
        output.push(...rows.map((row) => `${gutter("")}${mark.paint(row)}`));
      }
    }
    offset += line.length + 1;
  }
  flushHidden();
  return output;
}
