import { needsAction, type Result } from "../compare/result.js";
import type { Explanation } from "../explain/explain.js";
import type { Rtk } from "../rtk/open.js";
import { textOf } from "../rtk/reply.js";
import { quote } from "../shell/edit.js";
import { brief, inert } from "./inert.js";
import { type Mark, snippet } from "./snippet.js";
import { count, describeAnswer, describeRtk, type Style } from "./style.js";
import { type Measure, wrap } from "./width.js";

type Paint = (text: string) => string;
/** A label, an inert value, and the label's colour. */
type Row = [string, string, Paint?];

const MOST_MARKS = 6;

function layOut(rows: Row[], { colors, width }: Style, measure: Measure): string[] {
  const column = Math.max(...rows.map(([label]) => label.length));
  return rows.flatMap(([label, value, paint = colors.dim]) =>
    wrap(value, width - column - 4, measure).map(
      (line, index) => `  ${paint((index === 0 ? label : "").padEnd(column))}  ${line}`,
    ),
  );
}

function marksOf({ result, segments, invalid }: Explanation, { colors }: Style): Mark[] {
  const blames = segments.flatMap(({ reasons }) => reasons.flatMap(({ blame }) => blame ?? []));
  const marks: Mark[] = [
    ...(invalid
      ? [
          {
            start: Math.min(invalid.at, result.command.trimEnd().length),
            end: invalid.at + 1,
            label: `not valid bash: ${invalid.message}`,
            paint: colors.red,
          },
        ]
      : []),
    ...result.findings
      .filter(needsAction)
      .flatMap(({ span, cause }) =>
        span ? [{ ...span, label: `the rewrite breaks this (${cause})`, paint: colors.red }] : [],
      ),
    ...blames.map((blame) => ({ ...blame, paint: colors.yellow })),
  ];
  return [...new Map(marks.map((mark) => [`${mark.start} ${mark.label}`, mark])).values()].slice(0, MOST_MARKS);
}

function segmentRows({ result, segments, omitted, invalid }: Explanation, { colors }: Style): Row[] {
  const rows = segments.flatMap(({ text, rewrite, reasons }): Row[] =>
    rewrite === null
      ? [
          ["left alone", brief(text, 100), colors.yellow],
          ...reasons.map(({ message }, index): Row => [index === 0 ? "   because" : "       and", brief(message, 400)]),
        ]
      : [
          ["rewritten", brief(text, 100), colors.green],
          ["        to", brief(rewrite, 140)],
        ],
  );
  if (omitted > 0) rows.push(["", `and ${count(omitted, "more command")}, not explained`]);
  const empty =
    result.command.trim() === ""
      ? "the command is empty, so there is nothing to rewrite"
      : "there is no simple command here for RTK to rewrite";
  if (rows.length === 0 && !invalid && result.actual.kind !== "rewritten")
    rows.push(["left alone", empty, colors.yellow]);
  return rows;
}

function voiceRows({ predicted, handbook, actual, check, findings }: Result, { colors }: Style): Row[] {
  const differs =
    findings.some(({ kind }) => kind !== "broken-rewrite") || predicted.kind === "unsure" || handbook.kind === "unsure";
  const answer: Row = ["actual", describeAnswer(actual, 400), colors.bold];
  if (!differs) return [answer, ["", `as predicted and as the handbook says${check ? "; hook check agrees" : ""}`]];
  return [
    answer,
    ["predicted", describeAnswer(predicted, 400)],
    ["handbook", describeAnswer(handbook, 400)],
    ["hook check", describeAnswer(check, 400)],
  ];
}

function findingRows({ findings }: Result, { colors }: Style): Row[] {
  return findings.map((finding) => [
    finding.known ? "known" : finding.severity,
    `${finding.kind} [${finding.cause}]: ${brief(finding.message, 300)}${finding.reason ? ` (${inert(finding.reason)})` : ""}`,
    needsAction(finding) ? colors.red : colors.yellow,
  ]);
}

function adviceRows({ advice, homeConfig }: Explanation, { colors }: Style): Row[] {
  const rows = advice.flatMap(({ title, command, rewrite, caveat }): Row[] => [
    ...command.split("\n").map((line, index): Row => [index === 0 ? "try" : "", inert(line), colors.cyan]),
    [
      "",
      `${title}: RTK makes it \`${brief(rewrite, 140)}\`. ${caveat ? `Not the same, though: ${brief(caveat, 300)}.` : "It does the same."}`,
    ],
  ]);
  if (!homeConfig) return rows;
  const { path, reply } = homeConfig;
  const outcome = reply.kind === "rewritten" ? `rewritten to \`${brief(reply.text, 140)}\`` : reply.kind;
  return [
    ...rows,
    [
      "note",
      `your RTK config is not in use here; with it this command is ${outcome}. Add --rtk-config ${inert(quote(path))}`,
      colors.cyan,
    ],
  ];
}

export function checkText(explanation: Explanation, style: Style, measure: Measure): string[] {
  const { result } = explanation;
  const sections = [
    segmentRows(explanation, style),
    [...voiceRows(result, style), ...findingRows(result, style)],
    adviceRows(explanation, style),
  ];
  const padded = (rows: Row[]): Row[] => rows.map(([label, ...rest]) => [label.padEnd(10), ...rest]);
  return [
    ...snippet(result.command, marksOf(explanation, style), style, measure),
    ...sections.filter((rows) => rows.length > 0).flatMap((rows) => ["", ...layOut(padded(rows), style, measure)]),
  ];
}

export const checkHeading = (rtk: Rtk, { colors, width }: Style, measure: Measure): string[] =>
  wrap(describeRtk(rtk), width, measure).map(colors.dim);

/** One command on several releases: each one's answer, with its reasons and findings under it. */
export function sideBySide(
  answers: { rtk: Rtk; explanation: Explanation }[],
  style: Style,
  measure: Measure,
): string[] {
  const explanations = answers.map(({ explanation }) => explanation);
  const marks = new Map(
    explanations
      .flatMap((explanation) => marksOf(explanation, style))
      .map((mark) => [`${mark.start} ${mark.label}`, mark]),
  );
  const rows = answers.flatMap(({ rtk, explanation: { result, segments } }): Row[] => [
    [inert(rtk.version), describeAnswer(result.actual, 400), style.colors.bold],
    ...segments.flatMap(({ text, reasons: [reason] }): Row[] =>
      reason ? [["", `${brief(text, 40)}: ${brief(reason.message, 400)}`]] : [],
    ),
    ...findingRows(result, style).map(([label, value]): Row => ["", `${label}: ${value}`]),
  ]);
  const same = new Set(explanations.map(({ result }) => textOf(result.actual))).size === 1;
  return [
    ...answers.flatMap(({ rtk }) => checkHeading(rtk, style, measure)),
    "",
    ...snippet(explanations[0]?.result.command ?? "", [...marks.values()], style, measure),
    "",
    ...layOut(rows, style, measure),
    "",
    same ? "The releases agree." : "The releases differ.",
  ];
}
