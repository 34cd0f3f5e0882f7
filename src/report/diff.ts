import { diffArrays, structuredPatch } from "diff";
import type { FileChange } from "../base/write-files.js";

/** A diff takes time by the square of its length. */
const MOST_EDITS = 600;

/** A line of these files may hold much else beside an edit, such as an API key. */
const SETTINGS = /\.(json|toml|rules)$/i;

/** A string, a run of white space, a word, or any other character. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"|\s+|\w+|./gs;

/** Only the text that is added or removed, with the line on which it starts. */
function editLines({ before, after }: FileChange): string[] | undefined {
  const [old = [], now = []] = [before, after].map((text) => text?.match(TOKEN) ?? []);
  let line = 1;
  return diffArrays(old, now, { maxEditLength: 10 * MOST_EDITS })?.flatMap(({ added, removed, value }) => {
    const [text, start] = [value.join(""), line];
    line += removed ? 0 : text.split("\n").length - 1;
    // A comma at either end only joins the edit to the values around it.
    const lines = text
      .trim()
      .replace(/^,|,$/g, "")
      .split("\n")
      .map((one) => one.trim());
    const shown = added || removed ? lines.filter(Boolean).map((one) => `${added ? "+" : "-"}${one}`) : [];
    return shown.length > 0 ? [`@@ line ${start} @@`, ...shown] : [];
  });
}

function unifiedLines({ before, after }: FileChange, context: number): string[] | undefined {
  const patch = structuredPatch("", "", before ?? "", after ?? "", "", "", { context, maxEditLength: MOST_EDITS });
  return patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

/** Whole new lines read best, but in JSON they could start with the bracket that closes another list. */
function settingsLines(change: FileChange): string[] | undefined {
  const lines = /\.json$/i.test(change.path) ? undefined : unifiedLines(change, 0);
  return lines?.every((line) => !line.startsWith("-")) ? lines : editLines(change);
}

/** The hunks of a unified diff. Of a settings file they show the edit, and none of the values around it. */
export function hunkLines(change: FileChange, context: number): string[] {
  const isSettings = SETTINGS.test(change.path) && change.before && change.after;
  return (
    (isSettings ? settingsLines(change) : unifiedLines(change, context)) ?? [`@@ over ${MOST_EDITS} lines change @@`]
  );
}

/** A diff for reading and not for `patch`: it has no carriage returns, and each format spells out its tabs. */
export const diffLines = (change: FileChange, context = 0): string[] => [
  `--- ${change.path}`,
  `+++ ${change.path}`,
  ...hunkLines(change, context).map((line) => line.replace(/\r$/, "")),
];
