import { abridge, escapeForTerminal } from "../base/escape.js";
import { count } from "../base/numbers.js";
import type { FileChange } from "../base/write-files.js";
import { CHECKS, type Finding, needsAction } from "../checks/index.js";
import { claimEvidence } from "../checks/statement-false/index.js";
import type { Settings } from "../config/settings.js";
import { examineSurvey } from "../engine/examine.js";
import { addRemedies } from "../engine/mend.js";
import { countFindings } from "../engine/tally.js";
import type { HandbookResult, PlacedClaim } from "../handbook/check-files.js";
import type { Verdict } from "../handbook/verify/try-statement.js";
import { describeRtk, flagsFor } from "../rtk/describe.js";
import type { Rtk } from "../rtk/open.js";
import { describeAnswer } from "../rtk/reply.js";
import { quote } from "../shell/edit.js";
import { diffLines } from "./diff.js";
import { findingEntry, findingsJson } from "./findings.js";
import type { Entry, Report, Section } from "./report.js";

const VERDICTS: Verdict[] = ["holds", "contradicted", "vacuous", "unchecked"];

/** The command that mends these files, or with none in those of the config file. */
export function mendCommand(
  files: string[],
  {
    label,
    maxBytes,
    checksums,
    wholeFile,
  }: { label?: string; maxBytes?: number; checksums?: string; wholeFile?: boolean },
  rtk: Rtk,
): string {
  const given = Object.entries({ "--label": label, "--max-bytes": maxBytes, "--checksums": checksums });
  const words = [...files, ...given.flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]))];
  return [
    "rtk-conform handbook",
    ...words.map(quote),
    flagsFor(rtk),
    "--write",
    ...(wholeFile ? ["--whole-file"] : []),
  ].join(" ");
}

/** Documents that were checked, and what was found in them. */
export interface CheckedDocuments {
  result: HandbookResult;
  findings: Finding[];
}

/** Runs the checks of statements on a result, and gives each finding its edit. */
export async function checkedDocuments(
  result: HandbookResult,
  rtk: Rtk,
  settings: Settings,
): Promise<CheckedDocuments> {
  const findings = examineSurvey({ rtk, settings, handbook: result }, "handbook");
  await addRemedies(rtk, findings);
  return { result, findings };
}

const statementsIn = (findings: Finding[]): PlacedClaim[] =>
  findings.flatMap(({ subject }) => ("statement" in subject ? subject.statement : []));

function summary({ result: { claims, copies, files }, findings }: CheckedDocuments): string {
  const tally = VERDICTS.flatMap((verdict) => {
    const total = claims.filter((claim) => claim.verdict === verdict).length;
    return total > 0 ? [`${total} ${verdict === "holds" && total > 1 ? "hold" : verdict}`] : [];
  });
  const { errors, warnings } = countFindings(findings);
  const bullets = findings.filter((one) => needsAction(one) && "file" in one.subject).length;
  const parts = [
    `${copies.length > 0 ? `${count(copies.length, "copy", "copies")} in ` : ""}${count(files.length, "file")}, ${count(claims.length, "claim")}: ${tally.join(", ")}`,
    warnings > 0 && count(warnings, "warning"),
    bullets > 0 && `${count(bullets, "bullet")} not verbatim`,
  ];
  return `${errors === 0 ? "OK" : "FAIL"}: ${parts.filter(Boolean).join("; ")}`;
}

export function claimsJson(claims: PlacedClaim[], findings: Finding[]): object[] {
  const accepted = new Set(statementsIn(findings.filter(({ known }) => known)));
  return claims.map((claim) => {
    const { text, verdict, sentence, places, failure, expected, exceptions, severity, cause, message, write, advice } =
      claim;
    return {
      ...{ text, verdict, sentence, places },
      counterexample: failure ? { command: failure.command, expected, actual: failure.actual } : null,
      exceptions: exceptions.map(({ when, command, actual }) => ({ when, command, actual })),
      observed: claim.observed?.map(({ command, actual }) => ({ command, actual })),
      ...{ severity, cause, message, write, advice, known: accepted.has(claim) },
    };
  });
}

export function handbookJson({ result: { claims, changes, ...rest }, findings }: CheckedDocuments): object {
  return {
    ok: !findings.some(needsAction),
    ...rest,
    claims: claimsJson(claims, findings),
    edits: changes.map((change) => ({ file: change.path, diff: diffLines(change).map(escapeForTerminal).join("\n") })),
    findings: findingsJson(findings),
  };
}

/** What is left for a person, once `--write` has done its part. */
export function stepsByHand({ result: { refusal }, findings }: CheckedDocuments): string[] {
  const [open, errors] = [statementsIn(findings.filter(({ known }) => !known)), findings.filter(needsAction)];
  const steps = [
    open.some(({ mendedBy }) => mendedBy === "rtk-init") &&
      "Run `rtk init` again: it wrote some of this text, and would undo an edit to it.",
    statementsIn(errors).some(({ mendedBy }) => mendedBy === "hand") && CHECKS["statement-false"].nextStep,
    errors.some(({ kind }) => kind === "stale-mention") && CHECKS["stale-mention"].nextStep,
    refusal !== null && `--write would refuse: ${refusal}`,
  ];
  return steps.filter((step) => step !== false);
}

/** `mendWith` is the command that makes the result's changes. */
export function handbookSteps(checked: CheckedDocuments, mendWith: string, written = false): string[] {
  const open = statementsIn(checked.findings.filter(({ known }) => !known));
  return [
    ...(!written && checked.result.changes.length > 0 ? [`Apply the corrections in the diff: ${mendWith}`] : []),
    ...(open.some(({ mendedBy }) => mendedBy === "whole-file")
      ? [`To correct the warnings too: ${mendWith} --whole-file`]
      : []),
    ...stepsByHand(checked),
  ];
}

export const changeSection = (changes: FileChange[], written: boolean): Section & { diff: string[] } => ({
  title: written ? "Changed:" : "--write would change:",
  diff: changes.flatMap((change) => diffLines(change)),
});

export function handbookReport(checked: CheckedDocuments, rtk: Rtk, mendWith: string, written = false): Report {
  const { result, findings } = checked;
  const entriesOf = (some: Finding[]): Entry[] => some.map((finding) => findingEntry(finding, { rtk }));
  const claimsThat = (verdict: Verdict): Entry[] =>
    result.claims
      .filter((claim) => claim.verdict === verdict && !claim.severity)
      .map((claim) => ({
        level: "notice",
        word: verdict,
        title: abridge(claim.text),
        source: claim.places[0],
        rows: verdict === "unchecked" ? claimEvidence(claim) : [],
      }));
  const exceptions = result.claims.flatMap(({ text, exceptions }) =>
    exceptions.map(({ when, command }) => `${text}, except when ${when}: ${command}`),
  );
  return {
    heading: [describeRtk(rtk)],
    sections: [
      { entries: entriesOf(findings.filter(needsAction)) },
      changeSection(result.changes, written),
      { entries: [...entriesOf(findings.filter((one) => !needsAction(one))), ...claimsThat("unchecked")] },
      { verbose: true, entries: claimsThat("holds") },
      { verbose: true, title: "Exceptions", lines: exceptions },
      {
        verbose: true,
        title: "What RTK does that the RTK paragraph does not mention",
        lines: result.omissions.map(({ text, command, actual }) => `${text}: ${command} → ${describeAnswer(actual)}`),
      },
      {
        verbose: true,
        lines: result.files.flatMap(({ path, bytes, maxBytes }) =>
          maxBytes ? [`${path}: ${bytes} of ${maxBytes} bytes`] : [],
        ),
      },
    ],
    next: handbookSteps(checked, mendWith, written),
    verdict: summary(checked),
    ok: !findings.some(needsAction),
    json: handbookJson(checked),
  };
}
