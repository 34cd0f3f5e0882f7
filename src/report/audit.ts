import type { History } from "../audit/history.js";
import { type Cause, SHOWN_DIFFERENCES, type Summary } from "../audit/summary.js";
import { needsAction } from "../compare/result.js";
import { describeReason } from "../model/reasons.js";
import type { Rtk } from "../rtk/open.js";
import { textOf } from "../rtk/reply.js";
import { placeOf } from "./findings.js";
import { brief, inert } from "./inert.js";
import { count, describeAnswer, describeRtk, fields, number, percent, rtkJson, type Style, table } from "./style.js";
import { describeEvidence } from "./test.js";

export interface AuditReport {
  rtk: Rtk;
  /** Where the handbook voice comes from. */
  rule: string;
  history: History;
  summary: Summary;
  /** No command, and no message or path, which can quote one. */
  countsOnly: boolean;
}

function shares({ summary }: AuditReport): string[] {
  const { calls, rewritten, missed, broken, handbook } = summary;
  const judged = handbook.right + handbook.wrong;
  const row = (name: string, part: number, whole: number): string[] => [
    name,
    number(part),
    `of ${number(whole)}`,
    percent(part, whole),
  ];
  return table([
    row("rewritten by this RTK", rewritten, calls),
    row("missed a rewrite", missed, calls),
    row("broken by the rewrite", broken, calls),
    row("handbook line right (compound calls)", handbook.right, judged),
  ]);
}

function causes({ summary, countsOnly }: AuditReport, { colors }: Style): string[] {
  if (summary.causes.length === 0) return [];
  const width = number(summary.causes[0]?.calls ?? 0).length;
  return [
    colors.bold("What costs the most rewrites"),
    ...summary.causes.flatMap(({ cause, calls, example }) => [
      `  ${number(calls).padStart(width)}  ${describeReason(cause)} ${colors.dim(`[${cause}]`)}`,
      ...(countsOnly ? [] : [colors.dim(`${" ".repeat(width + 6)}${brief(example.command, 100)}`)]),
    ]),
    "",
  ];
}

function findings({ summary, countsOnly }: AuditReport, style: Style): string[] {
  const { bold, dim, red, yellow } = style.colors;
  // An error gets a compiler's message, and the rest a line each.
  const lines = summary.findings.flatMap(({ finding, calls, example: { command, source, result } }) => {
    const level = finding.known ? dim("known") : needsAction(finding) ? red("error") : yellow("warning");
    const heading = `${level}: ${finding.kind} [${inert(finding.cause)}], ${count(calls, "call")}`;
    if (countsOnly) return [heading];
    const message = `${heading}: ${brief(finding.reason ?? finding.message, 300)}`;
    if (!needsAction(finding)) return [message];
    const expected: [string, string][] =
      finding.kind === "handbook-wrong" ? [["handbook", describeAnswer(result.handbook)]] : [];
    return [
      `${bold(placeOf(source))}: ${message}`,
      ...fields([["command", brief(command)], ...expected, ["actual", describeAnswer(result.actual)]], style),
      "",
    ];
  });
  return lines.at(-1) ? [...lines, ""] : lines;
}

function records({ summary: { recorded, differences }, countsOnly }: AuditReport, style: Style): string[] {
  const shown = countsOnly ? [] : differences.slice(0, SHOWN_DIFFERENCES);
  const rows = table([
    ["  the same as this RTK", number(recorded.same)],
    ["  a rewrite that differs from this RTK's", number(recorded.differs)],
    ["  no rewrite, where this RTK makes one", number(recorded.absent)],
    ["  unknown (no result yet, or Codex)", number(recorded.unknown)],
  ]);
  return [
    style.colors.bold("What the transcripts record"),
    ...rows,
    "",
    ...shown.flatMap(({ calls, example: { command, source, recorded, result } }) => [
      `${style.colors.bold(placeOf(source))}: the recorded rewrite differs, ${count(calls, "call")}`,
      ...fields(
        [
          ["command", brief(command)],
          ["recorded", brief(recorded ?? "")],
          ["this RTK", describeAnswer(result.actual)],
        ],
        style,
      ),
      "",
    ]),
    ...(shown.length > 0 && differences.length > shown.length
      ? [`--json lists all ${number(differences.length)} commands that differ.`]
      : []),
  ];
}

function skips({ skipped: { unreadable, unknown, tooLong } }: History): string[] {
  const parts = [
    count(unreadable, "torn or unreadable line"),
    count(unknown, "unknown record"),
    count(tooLong, "overlong call"),
  ];
  const some = parts.filter((part) => !part.startsWith("0"));
  return some.length > 0 ? [`Skipped ${some.join(", ")}.`] : [];
}

export const auditText = (report: AuditReport, style: Style): string[] => [
  `${describeRtk(report.rtk)} against ${inert(report.rule)}`,
  `${count(report.summary.calls, "Bash call")} in ${count(report.history.files, "file")}`,
  "",
  ...shares(report),
  "",
  ...causes(report, style),
  ...findings(report, style),
  ...records(report, style),
  ...skips(report.history),
  `Answers: ${describeEvidence(report.summary.evidence)}.`,
];

export function auditJson({ rtk, history, summary, countsOnly }: AuditReport): object {
  const { causes, findings, differences, ...counts } = summary;
  const unlessSecret = <T>(value: T): T | undefined => (countsOnly ? undefined : value);
  const sample = ({ example: { command, source, recorded, result } }: Cause): object => ({
    command,
    source,
    recorded,
    actual: textOf(result.actual),
  });
  return {
    schema: 1,
    rtk: rtkJson(rtk),
    files: history.files,
    skipped: history.skipped,
    ...counts,
    causes: causes.map((group) => ({
      cause: group.cause,
      reason: describeReason(group.cause),
      calls: group.calls,
      example: unlessSecret(sample(group)),
    })),
    findings: findings.map((group) => {
      const { kind, cause, severity, known, message } = group.finding;
      return {
        kind,
        cause,
        severity,
        known,
        calls: group.calls,
        message: unlessSecret(message),
        example: unlessSecret(sample(group)),
      };
    }),
    differences: unlessSecret(differences.map((group) => ({ ...sample(group), calls: group.calls }))),
  };
}
