import picocolors from "picocolors";
import { abridge, escapeForTerminal } from "../base/escape.js";
import { describeLocation } from "../base/paths.js";
import type { Row, Tone } from "../base/rows.js";
import { type Entry, type Format, headlineOf, type Section, shownValue } from "./report.js";
import { snippetLines } from "./snippet.js";
import { visibleSections } from "./visible.js";

type Paint = (tone: Tone | undefined, text: string) => string;

interface Terminal {
  paint: Paint;
  width: number;
  /** Breaks escaped text into lines of so many columns. */
  wrap(text: string, columns: number): string[];
}

const COLORS = { good: "green", bad: "red", warn: "yellow", hint: "cyan", strong: "bold", dim: "dim" } as const;
const LEVEL_TONES = { error: "bad", warning: "warn", notice: "hint", known: "dim" } as const;
const DIFF_TONES: Record<string, Tone> = { "+": "good", "-": "bad" };

function rowLines(rows: Row[], { paint, width, wrap }: Terminal, least = 0): string[] {
  const column = Math.max(least, ...rows.map(([label]) => label.length));
  return rows.flatMap((row) => {
    const [label, , { tone = "dim", pasted = false } = {}] = row;
    const value = escapeForTerminal(shownValue(row));
    return (pasted ? [value] : wrap(value, width - column - 4)).map(
      (line, index) => `  ${paint(tone, escapeForTerminal(index === 0 ? label : "").padEnd(column))}  ${line}`,
    );
  });
}

function entryLines(entry: Entry, terminal: Terminal): string[] {
  const { level, word = level, source, rows } = entry;
  const place = source ? `${terminal.paint("strong", escapeForTerminal(describeLocation(source)))}: ` : "";
  const headline = `${place}${terminal.paint(LEVEL_TONES[level], escapeForTerminal(word))}: ${escapeForTerminal(headlineOf(entry))}`;
  return rows.length > 0 ? [headline, ...rowLines(rows, terminal), ""] : [headline];
}

/** The first column flush left, and the rest flush right. */
function tableLines(table: string[][], { paint }: Terminal): string[] {
  const cells = table.map((row) => row.map((cell) => escapeForTerminal(abridge(cell, 60))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row, index) => {
    const line = row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i] ?? 0) : cell.padStart(widths[i] ?? 0)));
    return paint(index === 0 ? "strong" : undefined, line.join("  "));
  });
}

async function sectionLines(section: Section, terminal: Terminal): Promise<string[]> {
  const { paint, width, wrap } = terminal;
  if ("entries" in section) return section.entries.flatMap((entry) => entryLines(entry, terminal));
  if ("rows" in section) return rowLines(section.rows, terminal, 10);
  if ("table" in section) return tableLines(section.table, terminal);
  if ("diff" in section) return section.diff.map((line) => paint(DIFF_TONES[line.charAt(0)], escapeForTerminal(line)));
  if ("lines" in section) return section.lines.flatMap((line) => wrap(escapeForTerminal(line), width));
  return snippetLines(section.snippet, section.marks, width, paint, wrap);
}

export const textFormat: Format = async (report, { verbose, colored, width }) => {
  if (report.plain !== undefined) return report.plain.split("\n").map((line) => escapeForTerminal(line));
  const colors = picocolors.createColors(colored);
  const paint: Paint = (tone, text) => (tone ? colors[COLORS[tone]](text) : text);
  // Only a terminal has a width, and the wrapping takes time to load.
  const wrapAnsi = Number.isFinite(width) ? (await import("wrap-ansi")).default : undefined;
  const wrap: Terminal["wrap"] = (text, columns) =>
    wrapAnsi?.(text, Math.max(8, columns), { hard: true }).split("\n") ?? [text];
  const sections = visibleSections(report, verbose).map(async (section) => [
    ...(section.title ? [paint("strong", escapeForTerminal(section.title))] : []),
    ...(await sectionLines(section, { paint, width, wrap })),
  ]);
  const steps = (report.next ?? []).flatMap((step) => {
    const line = `${paint("hint", "Next:")} ${escapeForTerminal(step)}`;
    // A step that ends in a command stays one line, to be pasted.
    return step.endsWith(".") ? wrap(line, width) : [line];
  });
  const verdict = report.verdict ? [paint(report.ok ? "good" : "bad", escapeForTerminal(report.verdict))] : [];
  const blocks = [
    // A summary is to be decided from, so the verdict stands above it too.
    [...report.heading.flatMap((line) => wrap(escapeForTerminal(line), width)), ...(report.summary ? verdict : [])],
    rowLines(report.summary ?? [], { paint, width, wrap }),
    report.stepsFirst ? steps : [],
    ...(await Promise.all(sections)),
    [...(report.stepsFirst ? [] : steps), ...verdict],
  ];
  return blocks.flatMap((lines) => (lines.at(-1) ? [...lines, ""] : lines)).slice(0, -1);
};
