import { groupBy } from "../base/lists.js";
import { needsAction } from "../compare/result.js";
import type { Witness } from "../fuzz/confirm.js";
import type { FuzzOutcome } from "../fuzz/fuzz.js";
import type { Rtk } from "../rtk/open.js";
import { reproduce } from "./findings.js";
import { brief, inert } from "./inert.js";
import { count, describeAnswer, describeRtk, fields, rtkJson, type Style } from "./style.js";

export interface FuzzReport extends FuzzOutcome {
  rtk: Rtk;
  against?: Rtk;
  seed: number;
  interrupted: boolean;
  /** Causes that the built-in cases accept. */
  familiar: ReadonlySet<string>;
  /** The flags that name the RTK. */
  flags: string;
  /** The arguments that run the same search again. */
  again: string;
}

export function fuzzTotals({ witnesses }: FuzzOutcome): { errors: number; warnings: number; known: number } {
  const errors = witnesses.filter(({ finding }) => needsAction(finding)).length;
  const known = witnesses.filter(({ finding }) => finding.known).length;
  return { errors, warnings: witnesses.length - errors - known, known };
}

function inFull({ finding, result, seen, shrunk }: Witness, report: FuzzReport, style: Style): string[] {
  const { kind, cause, severity, message, span } = finding;
  const { command } = result;
  const part = span && command.slice(span.start, span.end);
  const rows: [string, string | false][] = [
    ["command", brief(command)],
    ["at", !!part && part !== command && brief(part, 80)],
    ["predicted", kind === "model-wrong" && describeAnswer(result.predicted)],
    ["handbook", kind === "handbook-wrong" && describeAnswer(result.handbook)],
    ["against", kind === "release-changed" && describeAnswer(result.against ?? null)],
    ["actual", describeAnswer(result.actual)],
    ["hook check", kind === "surface-mismatch" && describeAnswer(result.check)],
    ["seen in", `${count(seen, "command")}${shrunk ? "" : "; stopped before this one was fully shrunk"}`],
    ["reproduce", reproduce(result, report.flags)],
  ];
  const paint = needsAction(finding) ? style.colors.red : style.colors.yellow;
  const level = report.familiar.has(cause) ? severity : `new ${severity}`;
  return [
    `${paint(level)}: ${kind} [${cause}]: ${brief(message, 300)}`,
    ...fields(
      rows.filter((row): row is [string, string] => row[1] !== false),
      style,
    ),
    "",
  ];
}

function inOneLine({ finding, result }: Witness, { colors }: Style): string {
  const level = finding.known ? colors.dim("known") : colors.yellow("warning");
  return `${level}: ${finding.kind} [${finding.cause}]: ${brief(result.command, 60)}${finding.reason ? ` (${brief(finding.reason)})` : ""}`;
}

/** Indented, and broken between items. */
function wrapped(items: string[], { width }: Style): string[] {
  const lines: string[] = [];
  for (const [index, item] of items.entries()) {
    const text = ` ${item}${index < items.length - 1 ? "," : ""}`;
    const last = lines.at(-1);
    if (last && last.length + text.length < Math.min(width, 120)) lines[lines.length - 1] = last + text;
    else lines.push(` ${text}`);
  }
  return lines;
}

function coverageLines({ coverage: { constructs, pairs } }: FuzzReport, style: Style, verbose: boolean): string[] {
  const kinds = Object.entries(constructs);
  const covered = kinds.filter(([, commands]) => commands > 0).length;
  const allPairs = pairs.covered.length + pairs.missed.length;
  return [
    `Covered ${covered} of ${kinds.length} constructs and ${pairs.covered.length} of ${allPairs} pairs of them. Commands with each:`,
    ...wrapped(
      kinds.map(([kind, commands]) => `${kind} ${commands}`),
      style,
    ),
    ...(verbose && pairs.missed.length > 0 ? ["Pairs not covered:", ...wrapped(pairs.missed, style)] : []),
    "",
  ];
}

export function fuzzText(report: FuzzReport, style: Style, verbose = false): string[] {
  const { colors } = style;
  const { witnesses, runs, compared, against } = report;
  const { errors, warnings, known } = fuzzTotals(report);
  const folded = witnesses.filter(({ finding }) => !verbose && !needsAction(finding));
  const verdict = `${errors > 0 ? "FAIL" : "OK"}: ${count(runs, "command")}, ${count(errors, "error")}, ${count(warnings, "warning")}, ${known} known`;
  return [
    `${describeRtk(report.rtk)}, seed ${report.seed}`,
    ...(against ? [`against ${describeRtk(against)}`] : []),
    "",
    ...witnesses.filter((witness) => !folded.includes(witness)).flatMap((witness) => inFull(witness, report, style)),
    ...folded.map((witness) => inOneLine(witness, style)),
    ...(folded.length > 0
      ? [colors.dim("--verbose shows these in full, and the pairs that were not covered."), ""]
      : []),
    ...coverageLines(report, style, verbose),
    ...(report.interrupted ? ["Interrupted: this is what was found so far."] : []),
    ...(compared < runs
      ? [`The search ended before the voices were heard on its last ${count(runs - compared, "command")}.`]
      : []),
    inert(`Search the same commands again: rtk-conform fuzz ${report.again}`),
    (errors > 0 ? colors.red : colors.green)(verdict),
  ];
}

/** The JSON document, less its `results`. */
export function fuzzJson(report: FuzzReport): object {
  const { rtk, against, seed, runs, compared, interrupted, coverage } = report;
  const summary = { runs, compared, interrupted, ...fuzzTotals(report) };
  return { schema: 1, rtk: rtkJson(rtk), against: against ? rtkJson(against) : null, seed, summary, coverage };
}

/** One result for each command, with the findings that it is the witness of. */
export function fuzzResults({ witnesses, familiar }: FuzzReport): object[] {
  return [...groupBy(witnesses, ({ result }) => result.command).values()].map((group) => ({
    ...group[0]?.result,
    findings: group.map(({ finding, seen, shrunk }) => ({
      ...finding,
      new: !familiar.has(finding.cause),
      seen,
      shrunk,
    })),
  }));
}
