import { abridge, escapeForTerminal } from "../base/escape.js";
import { uniqueBy } from "../base/lists.js";
import { describePlaces } from "../base/paths.js";
import { count } from "../base/words.js";
import type { FileChange } from "../base/write-files.js";
import { CHECKS, type Finding, needsAction } from "../checks/index.js";
import { severityOf, statementEvidence } from "../checks/statement-false/index.js";
import type { HandbookResult, PlacedStatement } from "../handbook/result.js";
import type { Verdict } from "../handbook/verify/try-statement.js";
import { describeRtk, flagsFor, type RtkFacts } from "../rtk/describe.js";
import { describeAnswer } from "../rtk/reply.js";
import { quote } from "../shell/edit.js";
import { diffLines } from "./diff.js";
import { findingEntry, findingsJson } from "./findings.js";
import { notCheckedRows, unreadStatements } from "./not-checked.js";
import type { Entry, Report, Section } from "./report.js";
import { countFindings } from "./tally.js";

const VERDICTS: Verdict[] = ["holds", "contradicted", "vacuous", "unchecked"];

/** The `handbook --write` command for these files. With no files, it mends those that the config file lists. */
export function mendCommand(
  files: string[],
  {
    label,
    maxBytes,
    checksums,
    wholeFile,
  }: { label?: string; maxBytes?: number; checksums?: string; wholeFile?: boolean },
  rtk: RtkFacts,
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

const statementsIn = (findings: Finding[]): PlacedStatement[] =>
  findings.flatMap(({ subject }) => ("statement" in subject ? subject.statement : []));

function summary({ result: { statements, copies, files }, findings }: CheckedDocuments): string {
  const tally = VERDICTS.flatMap((verdict) => {
    const total = statements.filter((statement) => statement.verdict === verdict).length;
    return total > 0 ? [`${total} ${verdict === "holds" && total > 1 ? "hold" : verdict}`] : [];
  });
  const { errors, warnings } = countFindings(findings);
  const bullets = findings.filter((one) => needsAction(one) && "file" in one.subject).length;
  const parts = [
    `${copies.length > 0 ? `${count(copies.length, "copy", "copies")} in ` : ""}${count(files.length, "file")}, ${count(statements.length, "statement")}: ${tally.join(", ")}`,
    warnings > 0 && count(warnings, "warning"),
    bullets > 0 && `${count(bullets, "bullet")} not verbatim`,
  ];
  return `${errors === 0 ? "OK" : "FAIL"}: ${parts.filter(Boolean).join("; ")}`;
}

export function statementsJson(statements: PlacedStatement[], findings: Finding[]): object[] {
  const accepted = new Set(statementsIn(findings.filter(({ known }) => known)));
  return statements.map((statement) => {
    const { text, verdict, sentence, places, failure, expected, exceptions, cause, message, write, advice } = statement;
    return {
      ...{ text, verdict, sentence, places },
      counterexample: failure ? { command: failure.command, expected, actual: failure.actual } : null,
      exceptions: exceptions.map(({ when, command, actual }) => ({ when, command, actual })),
      observed: statement.observed?.map(({ command, actual }) => ({ command, actual })),
      ...{ severity: severityOf(statement), cause, message, write, advice, known: accepted.has(statement) },
    };
  });
}

export function handbookJson({ result: { statements, changes, ...rest }, findings }: CheckedDocuments): object {
  return {
    ok: !findings.some(needsAction),
    ...rest,
    claims: statementsJson(statements, findings),
    edits: changes.map((change) => ({ file: change.path, diff: diffLines(change).map(escapeForTerminal).join("\n") })),
    findings: findingsJson(findings),
  };
}

/** What is left for a person, once `--write` has done its part. */
export function stepsByHand({ result: { refusal }, findings }: CheckedDocuments): string[] {
  const [open, errors] = [statementsIn(findings.filter(({ known }) => !known)), findings.filter(needsAction)];
  const steps = [
    open.some(({ mendedBy }) => mendedBy === "rtk-init") &&
      "Run `rtk init` again: it wrote some of this text, and would undo an edit to it. Commit first, since it can replace text in CLAUDE.md.",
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
    ...(!written && checked.result.changes.length > 0 ? [`Apply the corrections: ${mendWith}`] : []),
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

/** A report that passes shows this many warnings, and so stays within 12 lines. */
const MOST_WARNINGS = 3;

export function handbookReport(checked: CheckedDocuments, rtk: RtkFacts, mendWith: string, written = false): Report {
  const { result, findings } = checked;
  const entriesOf = (some: Finding[]): Entry[] => some.map((finding) => findingEntry(finding, { rtk }));
  const sentencesThat = (verdict: Verdict): Entry[] =>
    uniqueBy(
      result.statements.filter((one) => one.verdict === verdict && !severityOf(one)),
      ({ sentence, places }) => sentence + describePlaces(places),
    ).map((statement) => ({
      level: "notice",
      word: verdict,
      title: abridge(statement.sentence),
      source: statement.places[0],
      rows: verdict === "unchecked" ? statementEvidence(statement) : [],
    }));
  const [ok, warnings] = [!findings.some(needsAction), findings.filter((one) => !needsAction(one))];
  const [unread, steps] = [unreadStatements(result), handbookSteps(checked, mendWith, written)];
  const exceptions = result.statements.flatMap(({ text, exceptions }) =>
    exceptions.map(({ when, command }) => `${text}, except when ${when}: ${command}`),
  );
  return {
    heading: [describeRtk(rtk)],
    sections: [
      { entries: entriesOf(findings.filter(needsAction)) },
      { ...changeSection(result.changes, written), verbose: ok && !written },
      { entries: entriesOf(ok ? warnings.slice(0, MOST_WARNINGS) : warnings) },
      {
        verbose: true,
        entries: [
          ...entriesOf(ok ? warnings.slice(MOST_WARNINGS) : []),
          ...sentencesThat("unchecked"),
          ...sentencesThat("holds"),
        ],
      },
      { rows: notCheckedRows(unread ? [unread] : []) },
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
    next: ok ? steps.slice(0, 1) : steps,
    verdict: summary(checked),
    ok,
    json: handbookJson(checked),
  };
}
