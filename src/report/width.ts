/** The columns that inert text takes on a terminal. */
export type Measure = (text: string) => number;

/** The tables of wide characters are loaded only for text that could hold one. */
export async function measureFor(text: string): Promise<Measure> {
  return /[^\0-\x7f]/.test(text) ? (await import("string-width")).default : ({ length }) => length;
}

/** The longest start of `text` that fits. */
export function fit(text: string, columns: number, measure: Measure): string {
  if (text.length * 2 <= columns) return text;
  const chars = [...text.slice(0, columns * 4)];
  let [low, high] = [0, chars.length];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (measure(chars.slice(0, middle).join("")) <= columns) low = middle;
    else high = middle - 1;
  }
  return chars.slice(0, low).join("");
}

/** Breaks at blanks where it can. */
export function wrap(text: string, columns: number, measure: Measure): string[] {
  const lines: string[] = [];
  for (let rest = text; ; ) {
    const start = fit(rest, Math.max(8, columns), measure);
    if (start.length === rest.length) return [...lines, rest];
    const blank = rest.lastIndexOf(" ", start.length);
    lines.push(blank > 0 ? rest.slice(0, blank) : start);
    rest = rest.slice(blank > 0 ? blank + 1 : start.length);
  }
}
