import { structuredPatch } from "diff/lib/patch/create.js";
import type { FileChange } from "../base/write-files.js";

/** The hunks of a unified diff. */
export function hunkLines({ before, after }: FileChange, context: number): string[] {
  const { hunks } = structuredPatch("", "", before ?? "", after ?? "", "", "", { context });
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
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
