import { randomInt } from "node:crypto";
import { type Command, InvalidArgumentError } from "commander";
import { SetupError } from "../base/errors.js";
import { builtInCases, readCorpus } from "../corpus/read.js";
import { appendCases } from "../corpus/save-cases.js";
import type { Witness } from "../fuzz/confirm.js";
import { fuzz } from "../fuzz/fuzz.js";
import { type FuzzReport, fuzzJson, fuzzResults, fuzzText, fuzzTotals } from "../report/fuzz.js";
import { inert } from "../report/inert.js";
import { count, styleFor } from "../report/style.js";
import { openRtk } from "../rtk/open.js";
import { loadClassifier } from "../shell/classify.js";
import { quote } from "../shell/edit.js";
import {
  addCommonFlags,
  type CommonFlags,
  examples,
  rtkOptions,
  sameRtkFlags,
  wholeNumber,
  withRtk,
} from "./options.js";
import { print, printJsonRows } from "./output.js";
import { startProgress } from "./progress.js";
import { handbookVoice } from "./rule.js";
import { onInterrupt } from "./signals.js";

interface Flags extends CommonFlags {
  seed?: number;
  runs?: number;
  time?: number;
  against?: string;
  save?: string;
  verbose?: boolean;
}

const DEFAULT_RUNS = 1000;
const LONGEST_ORIGINAL = 2000;
/** A timer holds no more than 24 days. */
const MOST_SECONDS = 1_000_000;

function parseSeed(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function parseSeconds(text: string): number {
  const seconds = /^[\d.]+$/.test(text) ? Number(text) : 0;
  if (seconds > 0 && seconds <= MOST_SECONDS) return seconds;
  throw new InvalidArgumentError(`It must be a number of seconds, above 0 and at most ${MOST_SECONDS}.`);
}

export function define(command: Command): void {
  addCommonFlags(command)
    .description(
      "Search generated commands for broken rewrites and other divergence, and shrink each cause to one short command. No command is ever run.",
    )
    .argument("[files...]", "commands to mutate as well: case files, JSON Lines or transcripts")
    .option("--seed <number>", "the same seed and runs give the same report (default: random)", parseSeed)
    .option(
      "--runs <number>",
      `how many commands to try (default: ${DEFAULT_RUNS}, or all that --time allows)`,
      wholeNumber,
    )
    .option("--time <seconds>", "stop after this long, shrinking included", parseSeconds)
    .option("--against <version|path>", "also search for commands on which this other RTK differs")
    .option("--save <file>", "append the findings that are not known to a case file")
    .option("--verbose", "show every finding in full, and the pairs of constructs not covered")
    .addHelpText("after", examples("fuzz --time 40", "fuzz --rtk 1.1.0 --against 0.50.0 --save found.sh history.jsonl"))
    .action(run);
}

async function readOriginals(files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const [{ inputs }, classify] = await Promise.all([readCorpus(files), loadClassifier()]);
  const commands = [...new Set(inputs.map(({ command }) => command))];
  const usable = commands.filter((command) => command.length <= LONGEST_ORIGINAL && !classify(command).error);
  if (usable.length > 0) return usable;
  throw new SetupError(
    `${files.join(", ")}: nothing to mutate: no command is valid bash of at most ${LONGEST_ORIGINAL} characters`,
  );
}

function save(path: string, witnesses: Witness[]): void {
  const cases = witnesses
    .filter(({ finding }) => !finding.known)
    .map(({ finding, result: { command, actual } }) => ({
      command,
      case: { title: `${finding.kind} [${finding.cause}]: ${finding.message}`, expected: actual, known: [] },
    }));
  process.stderr.write(`${inert(`Saved ${count(appendCases(path, cases), "new case")} to ${path}`)}\n`);
}

async function run(files: string[], flags: Flags): Promise<void> {
  const { seed = randomInt(2 ** 31), time, runs = time ? undefined : DEFAULT_RUNS, exact } = flags;
  // A file that cannot take the findings should fail before the search, not after it.
  if (flags.save !== undefined) appendCases(flags.save, []);
  const originals = await readOriginals(files);
  const familiar = new Set(
    (await builtInCases()).flatMap((input) => input.case?.known.map(({ cause }) => cause) ?? []),
  );
  await withRtk(flags, async (rtk, settings) => {
    const { rule } = await handbookVoice(settings);
    const against =
      flags.against === undefined ? undefined : await openRtk({ ...rtkOptions(flags, settings), rtk: flags.against });
    const interrupt = new AbortController();
    onInterrupt(() => interrupt.abort());
    const progress = startProgress();
    const outcome = await fuzz(rtk, {
      ...{ seed, runs, originals, against, familiar, exact, rule, known: settings.known },
      seconds: time,
      interrupt: interrupt.signal,
      onProgress: progress.update,
    }).finally(() => {
      progress.clear();
      against?.close();
    });

    const named = sameRtkFlags(rtk);
    const rest = [
      ...(flags.against ? ["--against", flags.against] : []),
      "--seed",
      `${seed}`,
      "--runs",
      `${outcome.runs}`,
      ...files,
    ];
    const again = [named, ...rest.map(quote)].join(" ");
    const report: FuzzReport = {
      ...outcome,
      rtk,
      against,
      seed,
      familiar,
      interrupted: interrupt.signal.aborted,
      flags: named,
      again,
    };
    if (flags.json) await printJsonRows(fuzzJson(report), "results", fuzzResults(report));
    else print(fuzzText(report, styleFor(process.stdout), flags.verbose));
    if (flags.save !== undefined) save(flags.save, outcome.witnesses);
    process.exitCode = fuzzTotals(outcome).errors > 0 ? 1 : 0;
  });
}
