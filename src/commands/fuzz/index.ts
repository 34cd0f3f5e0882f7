import { randomInt } from "node:crypto";
import { SetupError } from "../../base/errors.js";
import { groupBy } from "../../base/lists.js";
import { note } from "../../base/notes.js";
import type { Row } from "../../base/rows.js";
import { count, withCommas } from "../../base/words.js";
import { isError } from "../../checks/check.js";
import { expectationOf, publicResults, resultFinding } from "../../checks/result.js";
import type { CoverageReport } from "../../fuzz/coverage.js";
import { runPhases } from "../../fuzz/phases.js";
import type { Counterexample } from "../../fuzz/suspect.js";
import { findingEntry, titleOf, verdictOf, withheld } from "../../report/findings.js";
import { nextSteps } from "../../report/remedies.js";
import type { Entry, Report, Section } from "../../report/report.js";
import { countFindings } from "../../report/tally.js";
import { describeRtk, flagsFor, rtkJson } from "../../rtk/describe.js";
import { loadClassifier } from "../../shell/classify.js";
import { quote } from "../../shell/edit.js";
import { type Input, isPrivate } from "../../subjects/commands/input.js";
import { builtInCases, readCorpus } from "../../subjects/commands/read.js";
import { appendCases } from "../../subjects/commands/save-cases.js";
import { type CommonFlags, engineOptions, type Session } from "../session.js";
import { bugReports } from "./bug-reports.js";
import { fuzzOutputs } from "./outputs.js";

export interface FuzzFlags extends CommonFlags {
  seed?: number;
  runs?: number;
  time?: number;
  against?: string;
  save?: string;
  format?: string;
  verbose?: boolean;
}

const DEFAULT_RUNS = 1000;
const LONGEST_ORIGINAL = 2000;
/** A reproduction takes about ten lines, so those of further warnings wait for `--verbose`. */
const MOST_REPRODUCED = 3;
/**
 * With `--run-probes`, the output probes get this share of `--time`. Each is slow, so there is one for every three of
 * `--runs`.
 */
const PROBES_SHARE = 0.8;

async function readOriginals(files: string[]): Promise<Input[]> {
  if (files.length === 0) return [];
  const [{ inputs }, classify] = await Promise.all([readCorpus(files), loadClassifier()]);
  const usable = inputs.filter(({ command }) => command.length <= LONGEST_ORIGINAL && !classify(command).error);
  if (usable.length > 0) return usable;
  throw new SetupError(
    `${files.join(", ")}: nothing to mutate: no command is valid bash of at most ${LONGEST_ORIGINAL} characters`,
  );
}

function save(path: string, counterexamples: Counterexample[]): void {
  const cases = counterexamples
    .filter(({ finding }) => !finding.known)
    .map(({ command, finding, result }) => ({
      command,
      case: { title: `${titleOf(finding)}: ${finding.message}`, expected: expectationOf(result), known: [] },
    }));
  note(`Saved ${count(appendCases(path, cases), "new case")} to ${path}`);
}

function coverageSections({ constructs, pairs }: CoverageReport): Section[] {
  const kinds = Object.entries(constructs);
  const covered = kinds.filter(([, commands]) => commands > 0).length;
  return [
    {
      lines: [
        `Covered ${covered} of ${kinds.length} constructs and ${pairs.covered.length} of ${pairs.covered.length + pairs.missed.length} pairs of them.`,
      ],
    },
    {
      verbose: true,
      table: [["construct", "commands"], ...kinds.map(([kind, commands]) => [kind, withCommas(commands)])],
    },
    { verbose: true, title: "Pairs not covered", lines: pairs.missed },
  ];
}

export async function fuzz(files: string[], flags: FuzzFlags, session: Session): Promise<Report> {
  const { seed = randomInt(2 ** 31), time, runs = time ? undefined : DEFAULT_RUNS } = flags;
  // A file that cannot take the findings should fail before the search, not after it.
  if (flags.save !== undefined) appendCases(flags.save, []);
  const inputs = await readOriginals(files);
  const familiar = new Set(
    (await builtInCases()).flatMap((input) => input.case?.known.map(({ cause }) => cause) ?? []),
  );
  const rtk = await session.open();
  const against = flags.against === undefined ? undefined : await session.open(flags.against);
  const interrupt = session.catchInterrupt();
  const originals = [...new Set(inputs.map(({ command }) => command))];
  const { options } = await engineOptions(session, flags);
  const outcome = await runPhases(rtk, {
    ...options,
    seed,
    runs,
    seconds: time && flags.runProbes ? time * (1 - PROBES_SHARE) : time,
    originals,
    against,
    familiar,
    interrupt,
  });
  const { counterexamples, compared, coverage } = outcome;
  if (flags.save !== undefined) save(flags.save, counterexamples);
  const search = { seed, runs: runs && Math.ceil(runs / 3), seconds: time && time * PROBES_SHARE, against, interrupt };
  const outputs = flags.runProbes ? await fuzzOutputs(rtk, search, options.known) : undefined;
  const printed = outputs?.found ?? [];

  const entryOf = (counterexample: Counterexample): Entry => {
    const { finding, seen, shrunk } = counterexample;
    const seenIn: Row = [
      "seen in",
      `${count(seen, "command")}${shrunk ? "" : "; stopped before this one was fully shrunk"}`,
      { prose: true, isPublic: true },
    ];
    const entry = findingEntry(finding, { rtk, against }, seenIn);
    const word = familiar.has(finding.cause) || finding.known ? undefined : `new ${finding.severity}`;
    // A mutation of a private command may still hold its secret.
    return { ...entry, word, shared: inputs.some(isPrivate) ? withheld(entry.title, [seenIn]) : undefined };
  };
  const again = [
    ...(flags.against ? ["--against", flags.against] : []),
    "--seed",
    `${seed}`,
    "--runs",
    `${outcome.runs}`,
    ...(outputs ? ["--run-probes"] : []),
    ...files,
  ];
  const findings = [...counterexamples, ...printed].map(({ finding }) => finding);
  const counts = countFindings(findings);
  const results = [...groupBy(counterexamples, ({ result }) => result)].map(([result, group]) => ({
    ...[...publicResults([result])][0],
    against: result.baseline?.hook,
    findings: group.map(({ finding, seen, shrunk }) => ({
      ...resultFinding(finding),
      new: !familiar.has(finding.cause),
      seen,
      shrunk,
    })),
  }));
  return {
    heading: [...(against ? [`against ${describeRtk(against)}`] : []), `${describeRtk(rtk)}, seed ${seed}`],
    sections: [
      { entries: counterexamples.map(entryOf) },
      {
        title: "What RTK prints, on generated fixtures",
        full: true,
        entries: printed.map(({ entry, finding }, at) =>
          at < MOST_REPRODUCED || flags.verbose || isError(finding)
            ? entry
            : { ...entry, rows: entry.rows.slice(0, 1) },
        ),
      },
      ...(flags.format === "markdown"
        ? await bugReports(counterexamples, rtk, session, { rule: options.rule, baseline: against })
        : []),
      ...coverageSections(coverage),
      {
        lines: [
          ...(outputs ? [`Ran ${count(outputs.compared, "generated probe")} with and without RTK.`] : []),
          ...(interrupt.aborted ? ["Interrupted: this is what was found so far."] : []),
          ...(compared < outcome.runs
            ? [`Only the rewrites of the last ${count(outcome.runs - compared, "command")} were checked.`]
            : []),
        ],
      },
      { rows: [["again", `rtk-conform fuzz ${flagsFor(rtk)} ${again.map(quote).join(" ")}`, { pasted: true }]] },
    ],
    next: nextSteps(findings),
    verdict: verdictOf(outcome.runs, counts),
    ok: counts.errors === 0,
    json: {
      ...{ rtk: rtkJson(rtk), against: against ? rtkJson(against) : null, seed },
      summary: { runs: outcome.runs, compared, probes: outputs?.compared, interrupted: interrupt.aborted, ...counts },
      coverage,
      results: [...results, ...printed.map(({ json }) => json)],
    },
  };
}
