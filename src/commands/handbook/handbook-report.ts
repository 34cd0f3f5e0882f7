import { abridge, escapeForTerminal } from "../../base/escape.js";
import { count } from "../../base/numbers.js";
import { describeLocation } from "../../base/paths.js";
import type { HandbookResult } from "../../handbook/check-files.js";
import { isFalse } from "../../handbook/verify/claims.js";
import type { Verdict } from "../../handbook/verify/try-statement.js";
import { diffLines } from "../../report/diff.js";
import { type Entry, type Report, rowsOf } from "../../report/report.js";
import { describeRtk, flagsFor } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import { describeAnswer } from "../../rtk/reply.js";
import { quote } from "../../shell/edit.js";

const VERDICTS: Verdict[] = ["holds", "contradicted", "vacuous", "unchecked"];

/** The command that mends the line in these files, or with none in those of the config file. */
export function mendCommand(
  files: string[],
  { label, maxBytes, checksums }: { label?: string; maxBytes?: number; checksums?: string },
  rtk: Rtk,
): string {
  const given = Object.entries({ "--label": label, "--max-bytes": maxBytes, "--checksums": checksums });
  const words = [...files, ...given.flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]))];
  return ["rtk-conform handbook", ...words.map(quote), flagsFor(rtk), "--write"].join(" ");
}

function claimEntry(claim: HandbookResult["claims"][number], version: string): Entry {
  const {
    verdict,
    text,
    failure,
    expected = "",
    places: [source, ...others],
  } = claim;
  if (!isFalse(claim)) return { level: "notice", word: verdict, title: abridge(text), source, rows: [] };
  const isVacuous = verdict === "vacuous";
  const rows = rowsOf(
    failure && [isVacuous ? "control" : "command", failure.command],
    failure && [isVacuous ? "needed" : "handbook", expected],
    failure && ["actual", describeAnswer(failure.actual)],
    others.length > 0 && ["also at", others.map(describeLocation).join(", ")],
  );
  return { level: "error", word: `${verdict} on RTK ${version}`, title: text, source, rows };
}

function summary({ ok, claims, copies, files, strayBullets }: HandbookResult): string {
  const tally = VERDICTS.flatMap((verdict) => {
    const total = claims.filter((claim) => claim.verdict === verdict).length;
    return total > 0 ? [`${total} ${verdict === "holds" && total > 1 ? "hold" : verdict}`] : [];
  });
  const strays = strayBullets.length > 0 ? `; ${count(strayBullets.length, "bullet")} not verbatim` : "";
  return `${ok ? "OK" : "FAIL"}: ${count(copies.length, "copy", "copies")} in ${count(files.length, "file")}, ${count(claims.length, "claim")}: ${tally.join(", ")}${strays}`;
}

function handbookJson({ claims, changes, ...rest }: HandbookResult): object {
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
    edits: changes.map((change) => ({ file: change.path, diff: diffLines(change).map(escapeForTerminal).join("\n") })),
  };
}

/** `mendWith` is the command that makes the result's changes. Without it, they have been made. */
export function handbookReport(result: HandbookResult, rtk: Rtk, mendWith?: string): Report {
  const { claims, changes, refusal } = result;
  const entriesOf = (...verdicts: Verdict[]): Entry[] =>
    claims.filter(({ verdict }) => verdicts.includes(verdict)).map((claim) => claimEntry(claim, rtk.version));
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
      { entries: [...entriesOf("contradicted", "vacuous"), ...strays] },
      { title: mendWith ? "--write would change:" : "Changed:", diff: changes.flatMap((change) => diffLines(change)) },
      { entries: [...versions, ...entriesOf("unchecked")] },
      { verbose: true, entries: entriesOf("holds") },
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
      ...(mendWith && changes.length > 0 ? [`Mend the line: ${mendWith}`] : []),
      ...(refusal ? [`--write would refuse: ${refusal}`] : []),
      ...(strays.length > 0 ? ["Word each stray bullet as the handbook does."] : []),
    ],
    verdict: summary(result),
    ok: result.ok,
    json: handbookJson(result),
  };
}
