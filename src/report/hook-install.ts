import { basename } from "node:path";
import type { FileChange } from "../base/write-files.js";
import type { HandbookReport } from "../handbook/check.js";
import type { Block } from "../hooks/block.js";
import { FILES } from "../hooks/manifest.js";
import type { Rtk } from "../rtk/open.js";
import { hunkLines, tintDiff } from "./diff.js";
import { handbookJson, handbookProblems } from "./handbook.js";
import { shownPath } from "./hook.js";
import { inert } from "./inert.js";
import { count, describeRtk, rtkJson, type Style } from "./style.js";

export interface InstallReport {
  rtk: Rtk;
  settings: string;
  dryRun: boolean;
  block: Block;
  /** On the block. Unless it is `ok`, there are no changes. */
  report: HandbookReport;
  changes: FileChange[];
  warnings: string[];
}

/** The same in every install, and long. */
const PROGRAMS = [FILES.launcher, FILES.handler];

const actionOf = ({ before, after }: FileChange): string =>
  before === null ? "create" : after === null ? "remove" : "update";

const diffOf = ({ before, after }: FileChange): string[] => hunkLines(before, after, 2);

export function changesText(changes: FileChange[], dryRun: boolean, { colors }: Style): string[] {
  return changes.flatMap((change) => {
    const heading = `${actionOf(change)} ${shownPath(change.path)}`;
    if (!dryRun) return [`  ${heading}`];
    const diff = PROGRAMS.includes(basename(change.path)) ? [] : diffOf(change);
    return [
      colors.bold(`would ${heading}`),
      ...diff.map((line) => tintDiff(inert(line.replace(/\r$/, "").replaceAll("\t", "    ")), colors)),
    ];
  });
}

export const changesJson = (changes: FileChange[]): object[] =>
  changes.map((change) => ({ path: change.path, action: actionOf(change), diff: diffOf(change).join("\n") }));

export function installText(
  { rtk, settings, dryRun, block, report, changes, warnings }: InstallReport,
  mendWith: string,
  style: Style,
): string[] {
  if (!report.ok) {
    const problems = handbookProblems(report, { version: rtk.version, mendWith }, style);
    return [describeRtk(rtk), ...problems, "", style.colors.red("Refused: nothing was installed.")];
  }
  const holding = report.claims.filter(({ verdict }) => verdict === "holds").length;
  const claims = `${count(holding, "claim holds", "claims hold")}, ${report.claims.length - holding} unchecked`;
  const outcome =
    changes.length === 0 ? "Already installed in" : dryRun ? "A dry run: nothing was written to" : "Installed in";
  return [
    describeRtk(rtk),
    `The block: ${Buffer.byteLength(block.text)} of ${block.maxBytes} bytes; ${claims}.`,
    ...changesText(changes, dryRun, style),
    `${outcome} ${shownPath(settings)}.${dryRun ? "" : " Prove it with: rtk-conform hook probe"}`,
    ...warnings.map((warning) => style.colors.yellow(inert(`warning: ${warning}`))),
  ];
}

export const installJson = ({ rtk, settings, dryRun, report, changes, warnings }: InstallReport): object => ({
  schema: 1,
  rtk: rtkJson(rtk),
  settings,
  dryRun,
  ...handbookJson(report),
  changes: changesJson(changes),
  warnings,
});
