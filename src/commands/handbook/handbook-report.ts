import { abridge, escapeForTerminal } from "../../base/escape.js";
import { count } from "../../base/numbers.js";
import { describePlaces } from "../../base/paths.js";
import { failsCheck, type HandbookResult, type PlacedClaim } from "../../handbook/check-files.js";
import { isFalse } from "../../handbook/verify/claims.js";
import type { Verdict } from "../../handbook/verify/try-statement.js";
import { diffLines } from "../../report/diff.js";
import { type Entry, type Report, rowsOf } from "../../report/report.js";
import { describeRtk, flagsFor } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import { describeAnswer } from "../../rtk/reply.js";
import { quote } from "../../shell/edit.js";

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

const MOST_PLACES = 8;

export function claimEntry(claim: PlacedClaim, version: string): Entry {
  const { verdict, text, failure, expected = "", severity, cause, message, reason, write, mendedBy } = claim;
  const [source, ...others] = claim.places;
  if (!severity) return { level: "notice", word: verdict, title: abridge(text), source, rows: [] };
  const isVacuous = verdict === "vacuous";
  const rows = rowsOf(
    failure && [isVacuous ? "control" : "command", failure.command],
    failure && !message && [isVacuous ? "needed" : cause ? "claimed" : "handbook", expected],
    failure && ["actual", describeAnswer(failure.actual)],
    write && mendedBy === "hand" && ["write", write],
    others.length > 0 && ["also at", describePlaces(others, MOST_PLACES)],
    reason && ["accepted", reason, { prose: true }],
  );
  const level = reason === undefined ? severity : "known";
  const judged = `${verdict} on RTK ${version}`;
  const title = `${message ?? text}${cause ? ` [${cause}]` : ""}`;
  if (level === "error") return { level, word: judged, title, source, rows };
  return { level, title: isFalse(claim) ? `${judged}: ${title}` : title, source, rows };
}

function summary({ ok, claims, copies, files, strayBullets }: HandbookResult): string {
  const tally = VERDICTS.flatMap((verdict) => {
    const total = claims.filter((claim) => claim.verdict === verdict).length;
    return total > 0 ? [`${total} ${verdict === "holds" && total > 1 ? "hold" : verdict}`] : [];
  });
  const warnings = claims.filter(({ severity, reason }) => severity === "warning" && reason === undefined).length;
  const parts = [
    `${copies.length > 0 ? `${count(copies.length, "copy", "copies")} in ` : ""}${count(files.length, "file")}, ${count(claims.length, "claim")}: ${tally.join(", ")}`,
    warnings > 0 && count(warnings, "warning"),
    strayBullets.length > 0 && `${count(strayBullets.length, "bullet")} not verbatim`,
  ];
  return `${ok ? "OK" : "FAIL"}: ${parts.filter(Boolean).join("; ")}`;
}

export const claimJson = (claim: PlacedClaim): object => {
  const { text, verdict, sentence, places, failure, expected, exceptions, severity, cause, message, write } = claim;
  return {
    text,
    verdict,
    sentence,
    places,
    counterexample: failure ? { command: failure.command, expected, actual: failure.actual } : null,
    exceptions: exceptions.map(({ when, command, actual }) => ({ when, command, actual })),
    ...{ severity, cause, message, write, known: claim.reason !== undefined },
  };
};

export const needsRewording = (claim: PlacedClaim): boolean => claim.mendedBy === "hand" && failsCheck(claim);

/** What is left for a person, once `--write` has done its part. */
export function stepsByHand(claims: PlacedClaim[]): string[] {
  const open = claims.filter(({ reason }) => reason === undefined);
  const steps = [
    open.some(({ mendedBy }) => mendedBy === "rtk-init") &&
      "Run `rtk init` again: it owns some of this text, which is not edited here.",
    open.some(needsRewording) &&
      "Reword by hand each statement that has a `write` row, or put <!-- rtk-conform: ignore --> above it.",
  ];
  return steps.filter((step) => step !== false);
}

function handbookJson({ claims, changes, ...rest }: HandbookResult): object {
  return {
    ...rest,
    claims: claims.map(claimJson),
    edits: changes.map((change) => ({ file: change.path, diff: diffLines(change).map(escapeForTerminal).join("\n") })),
  };
}

/** `mendWith` is the command that makes the result's changes, unless they are `written` already. */
export function handbookReport(result: HandbookResult, rtk: Rtk, mendWith: string, written = false): Report {
  const { claims, changes, refusal } = result;
  const entriesOf = (holds: (claim: PlacedClaim) => boolean): Entry[] =>
    claims.filter(holds).map((claim) => claimEntry(claim, rtk.version));
  const strays = result.strayBullets.map(
    ({ text, handbook, ...source }): Entry => ({
      level: "error",
      title: `this bullet does not stand verbatim in ${handbook}`,
      source,
      rows: [["bullet", text]],
    }),
  );
  const versions = result.otherVersions.map(
    ({ text, ...source }): Entry => ({
      level: "warning",
      title: `another RTK version is named near the line, and is not edited: ${text}`,
      source,
      rows: [],
    }),
  );
  const exceptions = claims.flatMap(({ text, exceptions }) =>
    exceptions.map(({ when, command }) => `${text}, except when ${when}: ${command}`),
  );
  return {
    heading: [describeRtk(rtk)],
    sections: [
      { entries: [...entriesOf(failsCheck), ...strays] },
      { title: written ? "Changed:" : "--write would change:", diff: changes.flatMap((change) => diffLines(change)) },
      {
        entries: [
          ...entriesOf((claim) => claim.severity !== null && !failsCheck(claim)),
          ...versions,
          ...entriesOf(({ verdict }) => verdict === "unchecked"),
        ],
      },
      { verbose: true, entries: entriesOf(({ verdict, severity }) => verdict === "holds" && !severity) },
      { verbose: true, title: "Exceptions", lines: exceptions },
      {
        verbose: true,
        title: "Left out of the line",
        lines: result.omissions.map(({ text, command, actual }) => `${text}: ${command} → ${describeAnswer(actual)}`),
      },
      {
        verbose: true,
        lines: result.files.flatMap(({ path, bytes, maxBytes }) =>
          maxBytes ? [`${path}: ${bytes} of ${maxBytes} bytes`] : [],
        ),
      },
    ],
    next: [
      ...(!written && changes.length > 0
        ? [
            `Mend ${claims.some(({ mendedBy }) => mendedBy === "write") ? "what has one true form" : "the line"}: ${mendWith}`,
          ]
        : []),
      ...(claims.some(({ mendedBy, reason }) => mendedBy === "whole-file" && !reason)
        ? [`To mend the warnings too: ${mendWith} --whole-file`]
        : []),
      ...stepsByHand(claims),
      ...(refusal ? [`--write would refuse: ${refusal}`] : []),
      ...(strays.length > 0 ? ["Word each stray bullet as the handbook does."] : []),
    ],
    verdict: summary(result),
    ok: result.ok,
    json: handbookJson(result),
  };
}
