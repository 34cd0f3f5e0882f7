import type { Fixed, Group } from "../compare/groups.js";
import type { Result } from "../compare/result.js";
import { type Agreement, type Tally, tally } from "../compare/summary.js";
import type { Rtk } from "../rtk/open.js";
import { findingsMarkdown, findingsText, placeOf } from "./findings.js";
import { brief, inert, markdownText } from "./inert.js";
import { count, describeRtk, markdownTable, number, percent, rtkJson, type Style, table } from "./style.js";

export interface TestReport {
  rtk: Rtk;
  /** The flags that name this RTK on a command line. */
  flags: string;
  /** Where the handbook voice comes from. */
  rule: string;
  topics: Map<string, Result[]>;
  total: Tally;
  groups: Group[];
  fixed: Fixed[];
  skipped: number;
}

const right = ({ right, wrong }: Agreement): string => percent(right, right + wrong);
const unsure = ({ right, wrong, unsure }: Agreement): string => percent(unsure, right + wrong + unsure);

function rows({ topics, total }: TestReport, escapeText: (text: string) => string): string[][] {
  const row = (name: string, sum: Tally): string[] => [
    escapeText(name),
    number(sum.commands),
    number(sum.rewritten),
    right(sum.predicted),
    unsure(sum.predicted),
    right(sum.handbook),
    right(sum.check),
    number(sum.errors),
  ];
  return [
    ["topic", "commands", "rewritten", "predicted", "unsure", "handbook", "hook check", "errors"],
    ...[...topics].map(([topic, results]) => row(topic, tally(results))),
    ...(topics.size > 1 ? [row("all", total)] : []),
  ];
}

export const describeEvidence = ({ alone, batch, inferred }: Tally["evidence"]): string =>
  `${number(alone)} asked alone, ${number(batch)} in batches, ${number(inferred)} inferred`;

function notes({ total, skipped, fixed }: TestReport): string[] {
  return [
    ...fixed.map(
      ({ cause, source }) =>
        `fixed: ${cause} is accepted ${source ? `at ${placeOf(source)}` : "in the config file"} and does not occur`,
    ),
    ...(skipped > 0 ? [`Skipped ${count(skipped, "transcript line")} that could not be read.`] : []),
    `Answers: ${describeEvidence(total.evidence)}. Percentages are agreement with the hook, on compound commands.`,
  ];
}

const verdict = ({ commands, errors, warnings, known }: Tally): string =>
  `${errors > 0 ? "FAIL" : "OK"}: ${count(commands, "command")}, ${count(errors, "error")}, ${count(warnings, "warning")}, ${number(known)} known`;

export function testText(report: TestReport, style: Style, verbose = false): string[] {
  const { colors } = style;
  const [head = "", ...body] = table(rows(report, (text) => brief(text, 40)));
  return [
    `${describeRtk(report.rtk)} against ${inert(report.rule)}`,
    "",
    ...findingsText(report.groups, report.flags, style, verbose),
    colors.bold(head),
    ...body,
    "",
    ...notes(report).map(inert),
    (report.total.errors > 0 ? colors.red : colors.green)(verdict(report.total)),
  ];
}

export const testMarkdown = (report: TestReport): string[] => [
  `## rtk-conform test: ${verdict(report.total)}`,
  "",
  markdownText(`${describeRtk(report.rtk)} against ${report.rule}.`),
  "",
  ...markdownTable(rows(report, markdownText)),
  "",
  ...notes(report).map((note) => `- ${markdownText(note)}`),
  "",
  ...findingsMarkdown(report.groups, report.flags),
];

/** The JSON document, less its `results`. */
export const testJson = ({ rtk, total, topics, fixed, skipped }: TestReport): object => ({
  schema: 1,
  rtk: rtkJson(rtk),
  summary: { ...total, skipped },
  topics: [...topics].map(([topic, results]) => ({ topic, ...tally(results) })),
  fixed,
});
