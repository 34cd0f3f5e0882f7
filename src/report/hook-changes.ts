import { basename } from "node:path";
import { structuredPatch } from "diff";
import type { Change } from "../hooks/install.js";
import { FILES } from "../hooks/manifest.js";
import { shownPath } from "./hook.js";
import { inert } from "./inert.js";
import type { Style } from "./style.js";

/** The same in every install, and long. */
const PROGRAMS = [FILES.launcher, FILES.handler];

const actionOf = ({ before, after }: Change): string =>
  before === null ? "create" : after === null ? "remove" : "update";

function diffOf({ before, after }: Change): string[] {
  const { hunks } = structuredPatch("", "", before ?? "", after ?? "", "", "", { context: 2 });
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

export function changesText(changes: Change[], dryRun: boolean, { colors }: Style): string[] {
  const paint = (line: string): string =>
    line[0] === "+" ? colors.green(line) : line[0] === "-" ? colors.red(line) : line;
  return changes.flatMap((change) => {
    const heading = `${actionOf(change)} ${shownPath(change.path)}`;
    if (!dryRun) return [`  ${heading}`];
    const diff = PROGRAMS.includes(basename(change.path)) ? [] : diffOf(change);
    return [
      colors.bold(`would ${heading}`),
      ...diff.map((line) => paint(inert(line.replace(/\r$/, "").replaceAll("\t", "    ")))),
    ];
  });
}

export const changesJson = (changes: Change[]): object[] =>
  changes.map((change) => ({ path: change.path, action: actionOf(change), diff: diffOf(change).join("\n") }));
