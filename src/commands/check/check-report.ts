import { abridge } from "../../base/escape.js";
import { count } from "../../base/numbers.js";
import { CHECKS, needsAction } from "../../checks/index.js";
import { publicResults, type Result } from "../../engine/result.js";
import {
  describePermission,
  levelOf,
  messageOf,
  nextSteps,
  remediesOf,
  remedyRows,
  resultTest,
  titleOf,
} from "../../report/findings.js";
import { type Mark, type Report, type Row, rowsOf, type TestCase } from "../../report/report.js";
import { describeRtk, rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import { describeAnswer, sameReply } from "../../rtk/reply.js";
import type { Explanation } from "./explain.js";

export interface ReleaseAnswer {
  rtk: Rtk;
  explanation: Explanation;
}

const MOST_MARKS = 6;
const PROSE = { prose: true };

function marksOf({ result, segments, invalid }: Explanation): Mark[] {
  const at = invalid && { start: Math.min(invalid.at, result.command.trimEnd().length), end: invalid.at + 1 };
  const breaks = result.findings.filter(needsAction);
  return [
    ...(at ? [{ ...at, label: `not valid bash: ${invalid.message}`, tone: "bad" as const }] : []),
    ...breaks.flatMap(({ span, cause }) =>
      span ? [{ ...span, label: `the rewrite breaks this (${cause})`, tone: "bad" as const }] : [],
    ),
    ...segments.flatMap(({ reasons }) =>
      reasons.flatMap(({ blame }) => (blame ? [{ ...blame, tone: "warn" as const }] : [])),
    ),
  ];
}

function segmentRows({ result, segments, omitted, invalid }: Explanation): Row[] {
  const rows = segments.flatMap(({ text, rewrite, reasons }): Row[] =>
    rewrite === null
      ? [
          ["left alone", abridge(text, 100), { tone: "warn" }],
          ...reasons.map(({ message }, index): Row => [index === 0 ? "   because" : "       and", message, PROSE]),
        ]
      : [
          ["rewritten", abridge(text, 100), { tone: "good" }],
          ["        to", abridge(rewrite, 140)],
        ],
  );
  const why =
    result.command.trim() === ""
      ? "the command is empty, so there is nothing to rewrite"
      : "there is no simple command here for RTK to rewrite";
  return rowsOf(
    ...rows,
    omitted > 0 && ["", `and ${count(omitted, "more command")}, not explained`, PROSE],
    rows.length === 0 &&
      !invalid &&
      result.actual.kind !== "rewritten" && ["left alone", why, { tone: "warn", prose: true }],
  );
}

function answerRows({ predicted, handbook, actual, check, findings, permission }: Result): Row[] {
  const isPlain =
    findings.every(({ kind }) => CHECKS[kind].needs.every((need) => need === "rulings")) &&
    predicted.kind !== "unsure" &&
    handbook.kind !== "unsure";
  const others: Row[] = isPlain
    ? [["", `as predicted and as the handbook says${check ? "; hook check agrees" : ""}`, PROSE]]
    : [
        ["predicted", describeAnswer(predicted)],
        ["handbook", describeAnswer(handbook)],
        ["hook check", describeAnswer(check)],
      ];
  return rowsOf(
    ["actual", describeAnswer(actual), { tone: "strong" }],
    ...others,
    actual.decision && ["decision", actual.decision],
    permission && ["permission", describePermission(permission)],
  );
}

const findingRows = ({ findings }: Result): Row[] =>
  findings.flatMap((finding): Row[] => [
    [
      levelOf(finding),
      `${titleOf(finding)}: ${messageOf(finding)}`,
      { tone: needsAction(finding) ? "bad" : "warn", prose: true },
    ],
    ...(finding.remedy ? [] : remedyRows(finding)),
  ]);

function adviceRows({ advice, note }: Explanation): Row[] {
  return rowsOf(
    ...advice.flatMap(({ title, command, rewrite, caveat }): Row[] => [
      ...command
        .split("\n")
        .map((line, index): Row => [index === 0 ? "try" : "", line, { tone: "hint", pasted: true }]),
      [
        "",
        `${title}: RTK makes it \`${abridge(rewrite, 140)}\`. ${caveat ? `Not the same, though: ${caveat}.` : "It does the same."}`,
        PROSE,
      ],
    ]),
    note && ["note", note, { tone: "hint", prose: true }],
  );
}

/** One of several releases: its answer, with its reasons and findings under it. */
const releaseRows = ({ rtk, explanation: { result, segments } }: ReleaseAnswer): Row[] =>
  rowsOf(
    [rtk.version, describeAnswer(result.actual), { tone: "strong" }],
    ...segments.map(
      ({ text, reasons: [reason] }): Row | undefined =>
        reason && ["", `${abridge(text, 40)}: ${reason.message}`, PROSE],
    ),
    ...findingRows(result).map(([label, value]): Row => ["", `${label}: ${value}`, PROSE]),
  );

export function checkReport(answers: ReleaseAnswer[]): Report {
  const explanations = answers.map(({ explanation }) => explanation);
  const [first] = explanations as [Explanation];
  const results = explanations.map(({ result }) => result);
  const marks = new Map(explanations.flatMap(marksOf).map((mark) => [`${mark.start} ${mark.label}`, mark]));
  const rows =
    answers.length > 1
      ? [answers.flatMap(releaseRows)]
      : [segmentRows(first), [...answerRows(first.result), ...findingRows(first.result)], adviceRows(first)];
  const documents = answers.map(({ rtk, explanation: { result, ...explanation } }) => ({
    schema: 1,
    rtk: rtkJson(rtk),
    results: [...publicResults([result])],
    explanation,
    remedies: remediesOf(result.findings),
  }));
  const isSame = results.every(({ actual }) => sameReply(actual, first.result.actual));
  const testOf = ({ rtk, explanation: { result } }: ReleaseAnswer): [string, TestCase[]] => [
    `RTK ${rtk.version}`,
    [resultTest(result, { rtk })],
  ];
  return {
    heading: answers.map(({ rtk }) => describeRtk(rtk)),
    sections: [
      { snippet: first.result.command, marks: [...marks.values()].slice(0, MOST_MARKS) },
      ...rows.map((some) => ({ rows: some })),
    ],
    next: nextSteps(results.flatMap(({ findings }) => findings)),
    verdict: answers.length > 1 ? `The releases ${isSame ? "agree" : "differ"}.` : undefined,
    ok: !results.some(({ findings }) => findings.some(needsAction)),
    json: { ...documents[0], releases: answers.length > 1 ? documents : undefined },
    suites: () => answers.map(testOf),
  };
}
