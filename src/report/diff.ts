import { structuredPatch } from "diff/lib/patch/create.js";
import type { FileChange } from "../base/write-files.js";

/** A diff takes time by the square of its length. */
const MOST_LINES = 600;

/** The hunks of a unified diff. */
export function hunkLines({ before, after }: FileChange, context: number): string[] {
  const patch = structuredPatch("", "", before ?? "", after ?? "", "", "", { context, maxEditLength: MOST_LINES });
  if (!patch) return [`@@ over ${MOST_LINES} lines change @@`];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

/** A diff for reading and not for `patch`: it has no carriage returns, and each format spells out its tabs. */
export const diffLines = (change: FileChange, context = 0): string[] => [
  `--- ${change.path}`,
  `+++ ${change.path}`,
  ...hunkLines(change, context).map((line) => line.replace(/\r$/, "")),
];
