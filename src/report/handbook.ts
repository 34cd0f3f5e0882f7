import type { FileChange } from "../base/write-files.js";
import type { HandbookReport, Place } from "../handbook/check.js";
import { type Claim, isFalse } from "../handbook/verify.js";
import { textOf } from "../rtk/reply.js";
import { hunkLines, tintDiff } from "./diff.js";
import { brief, inert, markdownCode, markdownText } from "./inert.js";
import { count, describeAnswer, fields, markdownTable, PLAIN, type Style } from "./style.js";

export interface HandbookView {
  version: string;
  /** The command that makes the report's changes. Without it, they have been made. */
  mendWith?: string;
}

const TINTS = { holds: "green", contradicted: "red", vacuous: "yellow", unchecked: "dim" } as const;

const at = ({ file, line }: Place): string => `${file}:${line}`;
const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ["", title, ...lines] : []);

function evidence({ verdict, failure, expected = "" }: Claim): [label: string, value: string][] {
  if (!failure) return [];
  const actual = textOf(failure.actual) ?? failure.actual.kind;
  const isVacuous = verdict === "vacuous";
  return [
    [isVacuous ? "control" : "command", failure.command],
    [isVacuous ? "needed" : "handbook", expected],
    ["actual", actual],
  ];
}

/** A unified diff. Tabs and line ends are spelled out, so it is for reading and not for `patch`. */
function diffLines({ path, before, after }: FileChange): string[] {
  const body = hunkLines(before, after, 0).map((line) => line.replace(/\r$/, ""));
  return [`--- ${path}`, `+++ ${path}`, ...body].map(inert);
}

function summary({ claims, copies, files, strayBullets }: HandbookReport): string {
  const tally = Object.keys(TINTS).flatMap((verdict) => {
    const total = claims.filter((claim) => claim.verdict === verdict).length;
    return total > 0 ? [`${total} ${verdict === "holds" && total > 1 ? "hold" : verdict}`] : [];
  });
  const strays = strayBullets.length > 0 ? `; ${count(strayBullets.length, "bullet")} not verbatim` : "";
  return `${count(copies.length, "copy", "copies")} in ${count(files.length, "file")}, ${count(claims.length, "claim")}: ${tally.join(", ")}${strays}.`;
}

const strayLines = ({ strayBullets }: HandbookReport): string[] =>
  strayBullets.map(
    (stray) => `${at(stray)}: this bullet does not stand verbatim in ${stray.handbook}: ${stray.text.slice(0, 200)}`,
  );

/** What is wrong, as a compiler would say it, and what mends it. Empty for a true line. */
export function handbookProblems(report: HandbookReport, { version, mendWith }: HandbookView, style = PLAIN): string[] {
  const { colors } = style;
  const failures = report.claims.filter(isFalse).flatMap((claim) => {
    const [first, ...others] = claim.places.map(at);
    const rows: [string, string][] = [...evidence(claim), ["also at", others.join(", ")]];
    const verdict = colors[TINTS[claim.verdict]](`${claim.verdict} on RTK ${inert(version)}`);
    const shown = rows
      .filter(([, value]) => value)
      .map(([label, value]): [string, string] => [label, brief(value, 400)]);
    return ["", `${inert(first ?? "line")}: ${verdict}: ${inert(claim.text)}`, ...fields(shown, style)];
  });
  const diff = report.changes.flatMap(diffLines).map((line) => tintDiff(line, colors));
  return [
    ...failures,
    ...strayLines(report).flatMap((line) => ["", inert(line)]),
    ...section(colors.bold(mendWith ? "--write would change:" : "Changed:"), diff),
    ...(mendWith && diff.length > 0 ? ["", `Mend it: ${inert(mendWith)}`] : []),
    ...(report.refusal ? ["", `--write would refuse: ${inert(report.refusal)}`] : []),
  ];
}

export function handbookText(report: HandbookReport, view: HandbookView, style: Style = PLAIN): string[] {
  const { colors } = style;
  const example = (command: string): string => colors.dim(brief(command));
  const claims = report.claims.flatMap(({ verdict, text, exceptions }) => [
    `  ${colors[TINTS[verdict]](verdict.padEnd(12))}  ${brief(text, 400)}`,
    ...exceptions.map(({ when, command }) => `${" ".repeat(18)}except when ${when}: ${example(command)}`),
  ]);
  const omissions = report.omissions.map(
    ({ text, command, actual }) => `  ${inert(text)}: ${example(`${command} → ${describeAnswer(actual)}`)}`,
  );
  const versions = report.otherVersions.map((mention) => `  ${inert(`${at(mention)}: ${mention.text}`)}`);
  const budgets = report.files.flatMap(({ path, bytes, maxBytes }) =>
    maxBytes ? [`  ${inert(path)}: ${bytes} of ${maxBytes} bytes`] : [],
  );
  return [
    ...section(colors.bold(`The line at ${inert(report.copies.map(at).join(", "))}:`), claims),
    ...section(colors.bold("Left out of the line:"), omissions),
    ...section(colors.bold("Another RTK version is named nearby (not edited):"), versions),
    ...section(colors.bold("Budgets:"), budgets),
    ...handbookProblems(report, view, style),
    "",
    colors[report.ok ? "green" : "red"](summary(report)),
  ];
}

/** The summary, a table of the false claims, and the diff. It has no heading, so that another report can hold it. */
export function handbookMarkdown(report: HandbookReport, { mendWith }: HandbookView): string[] {
  const rows = report.claims.filter(isFalse).map((claim) => [
    claim.verdict,
    markdownText(claim.text),
    evidence(claim)
      .map(([label, value]) => `${label} ${markdownCode(value, true)}`)
      .join(", "),
    claim.places.map((place) => markdownCode(at(place), true)).join(", "),
  ]);
  const diff = report.changes.flatMap(diffLines);
  const blocks = [
    rows.length > 0 ? markdownTable([["Verdict", "Claim", "Evidence", "Where"], ...rows]) : [],
    strayLines(report).map((line) => `- ${markdownText(line)}`),
    // Each line starts with -, + or @, so none can close the fence.
    diff.length > 0 ? ["```diff", ...diff, "```"] : [],
    mendWith && diff.length > 0 ? [`Mend it: ${markdownCode(mendWith)}`] : [],
    report.refusal ? [`\`--write\` would refuse: ${markdownText(report.refusal)}`] : [],
  ];
  return [summary(report), ...blocks.flatMap((block) => (block.length > 0 ? ["", ...block] : []))];
}

export function handbookJson({ claims, changes, ...rest }: HandbookReport): object {
  return {
    ...rest,
    claims: claims.map(({ text, verdict, sentence, places, failure, expected, exceptions }) => ({
      text,
      verdict,
      sentence,
      places,
      counterexample: failure ? { command: failure.command, expected, actual: failure.actual } : null,
      exceptions: exceptions.map(({ when, command, actual }) => ({ when, command, actual })),
    })),
    changes: undefined,
    edits: changes.map((change) => ({ file: change.path, diff: diffLines(change).join("\n") })),
  };
}
