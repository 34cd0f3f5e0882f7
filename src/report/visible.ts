import { abridge } from "../base/escape.js";
import type { Entry, Report, Section } from "./report.js";

/** Without `--verbose`, at most this many entries that ask nothing get a line each, and a table gets this many rows. */
const MOST_BRIEF = 6;
const MOST_ROWS = 16;

const sizeOf = (section: Section): number =>
  "table" in section
    ? section.table.length - 1
    : "snippet" in section
      ? 1
      : ("entries" in section
          ? section.entries
          : "rows" in section
            ? section.rows
            : "diff" in section
              ? section.diff
              : section.lines
        ).length;

function inOneLine({ rows, message, brief, ...entry }: Entry): Entry {
  const example = rows[0] && abridge(rows[0][1], 60);
  return { ...entry, message: brief ?? message ?? example, rows: [] };
}

/**
 * The sections that a person sees. Errors are shown in full. Without `--verbose`, what asks nothing of anyone gets a
 * line or is only counted, so that a pass fits on one screen.
 */
export function visibleSections(
  { sections, ok, countsHidden }: Pick<Report, "sections" | "ok" | "countsHidden">,
  verbose: boolean,
): Section[] {
  const filled = sections.filter((section) => sizeOf(section) > 0);
  if (verbose) return filled;
  let [room, hidden] = [MOST_BRIEF, false];
  const shorten = (section: Section): Section[] => {
    if ("table" in section && section.table.length > MOST_ROWS) {
      hidden = true;
      // The last two rows stay, since they may be totals.
      return [{ ...section, table: section.table.toSpliced(MOST_ROWS - 2, section.table.length - MOST_ROWS) }];
    }
    if (!("entries" in section)) return [section];
    const entries = section.entries.flatMap((entry) => {
      if (entry.level === "error" || section.full || (entry.level === "notice" && !ok)) return [entry];
      const isListed = entry.level !== "known" && room-- > 0;
      hidden ||= !isListed || entry.rows.length > 0;
      return isListed ? [inOneLine(entry)] : [];
    });
    return entries.length > 0 ? [{ ...section, entries }] : [];
  };
  const shown = filled.filter((section) => !section.verbose).flatMap(shorten);
  return !countsHidden && (hidden || filled.some((section) => section.verbose))
    ? [...shown, { lines: ["--verbose shows more."] }]
    : shown;
}
