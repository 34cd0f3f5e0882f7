import { structuredPatch } from "diff";
import type { Colors } from "./style.js";

/** The hunks of a unified diff, not yet inert. Null is no file. */
export function hunkLines(before: string | null, after: string | null, context: number): string[] {
  const { hunks } = structuredPatch("", "", before ?? "", after ?? "", "", "", { context });
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

export const tintDiff = (line: string, colors: Colors): string =>
  line[0] === "+" ? colors.green(line) : line[0] === "-" ? colors.red(line) : line;
