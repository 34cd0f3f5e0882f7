import { abridge } from "../../base/escape.js";
import { describeLocation } from "../../base/paths.js";
import { type Row, rowsOf } from "../../base/rows.js";
import { count } from "../../base/words.js";
import { type Finding, type FindingKind, needsAction } from "../../checks/index.js";
import { permissionRows } from "../../checks/permission-changed/index.js";
import { type Examined, mergeResults, publicResults } from "../../checks/result.js";
import { codex } from "../../hosts/codex.js";
import { remediesOf } from "../../remedies/index.js";
import { isExposure } from "../../report/exposure.js";
import { levelOf, messageOf, resultTest, titleOf } from "../../report/findings.js";
import { nextSteps, remedyRows } from "../../report/remedies.js";
import type { Mark, Report, TestCase } from "../../report/report.js";
import { describeRtk, nameAmong, type RtkFacts, rtkJson } from "../../rtk/describe.js";
import { labelsOf } from "../../rtk/environment.js";
import { worstFirst } from "../../rtk/probes/results.js";
import { describeMeasured } from "../../rtk/probes/shipped.js";
import { DEFAULT_RELEASE } from "../../rtk/releases.js";
import { describeAnswer, goesThroughRtk, sameDecision, sameReply } from "../../rtk/reply.js";
import type { Releases } from "../open-releases.js";
import { describeChanges, type Run, runsOf, unavailableLines } from "../release-runs.js";
import type { Explanation } from "./explain.js";

export interface ReleaseAnswer {
  rtk: RtkFacts;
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

/**
 * Whether a finding is against the built-in RTK paragraph, which stands in for a user who has none. The report rewords
 * or hides those.
 */
const isOfReference = ({ kind }: Finding, hasHandbook: boolean): boolean => kind === "handbook-wrong" && !hasHandbook;

function answerRows(
  { predicted, handbook, actual, check, findings, permission }: Examined,
  hasHandbook: boolean,
): Row[] {
  const has = (kind: FindingKind): boolean => findings.some((one) => one.kind === kind);
  return rowsOf(
    ["RTK's answer", describeAnswer(actual), { tone: "strong" }],
    has("model-wrong") && ["we predicted", describeAnswer(predicted)],
    hasHandbook && has("handbook-wrong") && ["your files say", describeAnswer(handbook)],
    has("surface-mismatch") && ["rtk hook check", describeAnswer(check)],
    actual.decision && ["the hook says", actual.decision],
    ...permissionRows(permission),
  );
}

const findingRows = ({ findings }: Examined, hasHandbook: boolean): Row[] =>
  findings.flatMap((finding): Row[] => {
    if (isExposure(finding)) return [];
    const style = { tone: needsAction(finding) ? "bad" : "warn", prose: true } as const;
    if (isOfReference(finding, hasHandbook))
      return needsAction(finding)
        ? [
            [
              "error",
              `this release treats the command differently from RTK ${DEFAULT_RELEASE}, the default [${finding.cause}]`,
              style,
            ],
          ]
        : [];
    const place = finding.source ? `, at ${describeLocation(finding.source)}` : "";
    return [
      [levelOf(finding), `${titleOf(finding)}: ${messageOf(finding)}${place}`, style],
      ...(finding.remedies?.length ? [] : remedyRows(finding)),
    ];
  });

const MOST_SPELLED_OUT = 3;

/** One entry for all that can go wrong with the call or its output: the worst in words, and the lesser ones by name. */
function exposureRows({ findings }: Examined): Row[] {
  const all = findings.filter(isExposure).sort(worstFirst);
  const spelled = all.filter(({ harm }, at) => at === 0 || (harm !== "detail" && at < MOST_SPELLED_OUT));
  const lesser = all.filter((one) => !spelled.includes(one)).map(({ cause }) => cause);
  return rowsOf(
    ...spelled.map(
      (one, at): Row => [at === 0 ? "warning" : "", `${titleOf(one)}: ${one.message}`, { tone: "warn", prose: true }],
    ),
    lesser.length > 0 && ["", `and, less harmful or rarer: ${lesser.join(", ")}`, PROSE],
  );
}

const OUTPUTS = {
  same: "the same as without RTK, at every size that was tried",
  shortened: "shortened; it keeps the facts, or says what it cut",
  misleading: "can mislead, as told above",
  unknown: "not known; no command like this one has been measured",
};

const PASSED_STUB = ". With a stub in its place, the arguments, a failure and its message all got through";

/** What becomes of the output, how to get the tool's own, and where that was measured. */
function outputRows({ command, output, actual, findings }: Examined, rtk: RtkFacts, wasMeasured: boolean): Row[] {
  if (output?.isPosthook)
    return [
      [
        "output",
        "not known: your pipeline has RTK shorten the output of every call afterwards, rewritten or not",
        PROSE,
      ],
    ];
  if (!output || !goesThroughRtk(command, actual) || (actual.kind !== "rewritten" && output.verdict === "same"))
    return [];
  const shipped = describeMeasured(rtk.version);
  const exact = rowsOf(
    ...(output.exact?.split("\n") ?? []).map(
      (line, index): Row => [index === 0 ? "exact output" : "", line, { pasted: true }],
    ),
    Boolean(output.exact) &&
      rtk.environment.agent === codex && ["", "Codex applies none of your rules to a call that is written so", PROSE],
  );
  if (!shipped && !wasMeasured)
    return [["output", "not known for this binary; add --run-probes to measure it", PROSE], ...exact];
  const [least, most] = output.savedRange?.map((share) => Math.round(100 * share)) ?? [];
  const saved = most ? `. RTK saves ${least === most ? "" : `${least}% to `}${most}% of the bytes` : "";
  const ofStub = `not known for the real tool${findings.some(({ kind }) => kind === "call-changed") ? "" : PASSED_STUB}`;
  const verdict = output.isStubOnly && output.verdict === "unknown" ? ofStub : OUTPUTS[output.verdict];
  const isHeld = output.holdsBack && !findings.some(({ cause }) => cause.endsWith("-held-back"));
  const where = wasMeasured ? "just now" : `with the default config, ${shipped}`;
  return rowsOf(
    ["output", `${verdict}${saved}`, PROSE],
    output.sameUpTo !== undefined && [
      "",
      `it was the same as without RTK up to ${count(output.sameUpTo, "line")}, and cut when longer`,
      PROSE,
    ],
    isHeld && ["", "nothing is shown until the command ends, which matters if it keeps running", PROSE],
    output.verdict !== "unknown" && ["", `measured on commands like it, ${where}`, PROSE],
    ...(output.verdict === "same" ? [] : exact),
  );
}

function adviceRows({ advice, note, probed }: Explanation): Row[] {
  const ran = probed?.filter(({ run }) => run).length;
  return rowsOf(
    ran !== undefined && [
      "probes",
      ran > 0 ? `ran ${ran} built-in for the same tool` : "no built-in probe is like this command",
      PROSE,
    ],
    ...advice.flatMap(({ title, command, rewrite, caveat }): Row[] => [
      ...command
        .split("\n")
        .map((line, index): Row => [index === 0 ? "try" : "", line, { tone: "hint", pasted: true }]),
      [
        "",
        `${title}: RTK makes it \`${abridge(rewrite, 140)}\`. ${caveat ? `One difference: ${caveat}.` : "It does the same."}`,
        PROSE,
      ],
    ]),
    note && ["note", note, { tone: "hint", prose: true }],
  );
}

/** Releases that agree: their answer, with the reasons and findings of the last under it. */
const runRows = (
  {
    label,
    last: {
      explanation: { result, segments },
    },
  }: Run<ReleaseAnswer>,
  hasHandbook: boolean,
): Row[] =>
  rowsOf(
    [label, describeAnswer(result.actual), { tone: "strong" }],
    result.actual.decision && ["", `decision: ${result.actual.decision}`, PROSE],
    ...segments.map(
      ({ text, reasons: [reason] }): Row | undefined =>
        reason && ["", `${abridge(text, 40)}: ${reason.message}`, PROSE],
    ),
    ...[...findingRows(result, hasHandbook), ...exposureRows(result)].map(
      ([label, value, style]): Row => ["", label ? `${label}: ${value}` : value, { ...style, tone: undefined }],
    ),
  );

const isSame = (
  { explanation: { result: a } }: ReleaseAnswer,
  { explanation: { result: b } }: ReleaseAnswer,
): boolean => sameReply(a.actual, b.actual) && sameDecision(a.actual, b.actual);

/** Releases with the same answer are shown apart if their findings differ, so that none is hidden. */
function looksSame(a: ReleaseAnswer, b: ReleaseAnswer): boolean {
  const causesOf = ({ explanation }: ReleaseAnswer): string =>
    explanation.result.findings.flatMap((one) => (needsAction(one) || isExposure(one) ? one.cause : [])).join();
  return isSame(a, b) && causesOf(a) === causesOf(b);
}

export function checkReport(
  answers: ReleaseAnswer[],
  hasHandbook: boolean,
  unavailable?: Releases["unavailable"],
): Report {
  const rtks = answers.map(({ rtk }) => rtk);
  const isSeveral = answers.length > 1 || unavailable !== undefined;
  const runs = runsOf(answers, isSame, unavailable !== undefined);
  const explanations = answers.map(({ explanation }) => explanation);
  const [first] = explanations as [Explanation];
  const results = explanations.map(({ result }) => result);
  const marks = new Map(explanations.flatMap(marksOf).map((mark) => [`${mark.start} ${mark.label}`, mark]));
  const shownRuns = runsOf(answers, looksSame, unavailable !== undefined);
  const rows = isSeveral
    ? [shownRuns.flatMap((run) => runRows(run, hasHandbook))]
    : [
        segmentRows(first),
        [
          ...answerRows(first.result, hasHandbook),
          ...findingRows(first.result, hasHandbook),
          ...exposureRows(first.result),
        ],
        [...outputRows(first.result, rtks[0] as RtkFacts, first.probed !== undefined), ...adviceRows(first)],
      ];
  const documents = answers.map(({ rtk, explanation: { result, probed, ...explanation } }) => ({
    schema: 1,
    rtk: rtkJson(rtk),
    results: [...publicResults(mergeResults([result], probed))],
    explanation,
    remedies: remediesOf(result.findings),
  }));
  const testOf = ({ rtk, explanation: { result } }: ReleaseAnswer): [string, TestCase[]] => [
    `RTK ${nameAmong(rtk, rtks)}`,
    [resultTest(result, { rtk })],
  ];
  return {
    heading: unavailable
      ? [
          `RTK ${rtks.map((rtk) => nameAmong(rtk, rtks)).join(", ")} (${labelsOf((rtks[0] as RtkFacts).environment).join(", ")})`,
        ]
      : rtks.map(describeRtk),
    sections: [
      { snippet: first.result.command, marks: [...marks.values()].slice(0, MOST_MARKS) },
      ...rows.map((some) => ({ rows: some })),
      { lines: unavailableLines(unavailable) },
    ],
    // Of a range, only the newest release is one that anybody would mend things for.
    next: nextSteps(
      (unavailable ? results.slice(-1) : results)
        .flatMap(({ findings }) => findings)
        .filter((one) => !isOfReference(one, hasHandbook)),
    ),
    verdict: isSeveral ? describeChanges(runs.length > 1 ? runs : shownRuns, unavailable) : undefined,
    ok: !results.some(({ findings }) => findings.some(needsAction)),
    json: {
      ...documents[0],
      ...(isSeveral && {
        changedIn: runs.slice(1).map(({ first }) => first.rtk.version),
        unavailable,
        releases: documents,
      }),
    },
    suites: () => answers.map(testOf),
  };
}
