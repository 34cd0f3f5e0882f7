import { SetupError } from "../base/errors.js";
import { byText } from "../base/lists.js";
import type { Finding } from "../checks/index.js";
import { accept } from "../checks/result.js";
import { askerFor, type OnProgress } from "../observe/bulk/asker.js";
import type { ExamineOptions } from "../observe/examine.js";
import type { Rtk } from "../rtk/open.js";
import type { CoverageReport } from "./coverage.js";
import { Search } from "./search.js";
import { shrinkAll } from "./shrink.js";
import { runUntil, stoppable } from "./stop.js";
import { type Counterexample, confirmSuspects, examineGenerated } from "./suspect.js";

// Runs the fuzzer's three phases within its time limit: searching, shrinking and confirming.

export interface FuzzOptions extends Pick<ExamineOptions, "rule" | "known" | "exact"> {
  seed: number;
  /** How many commands to try. Without it, `seconds` or `interrupt` must end the search. */
  runs?: number;
  /** For the whole run, shrinking included. */
  seconds?: number;
  /** Valid commands to mutate. */
  originals?: string[];
  against?: Rtk;
  /** Causes that are not reported as new, although the user has not accepted them. */
  familiar?: ReadonlySet<string>;
  /** Ends the search and the shrinking. What was found is still confirmed. */
  interrupt?: AbortSignal;
  onProgress?: OnProgress;
}

export interface FuzzResult {
  runs: number;
  /**
   * How many commands went through all the checks. Fewer than `runs` if the search was stopped partway through a round.
   */
  compared: number;
  /** New errors first, then familiar errors, then warnings, and accepted findings last. */
  counterexamples: Counterexample[];
  coverage: CoverageReport;
}

/** The time that is still left when each later phase starts: a share of the time limit, up to a number of seconds. */
const RESERVED = { shrinking: [0.5, 45], confirming: [0.18, 10] } as const;

function rank({ known, severity, cause }: Finding, familiar?: ReadonlySet<string>): number {
  return known ? 4 : (severity === "error" ? 0 : 2) + Number(familiar?.has(cause) ?? false);
}

/**
 * Measures the binary and tries the first commands. This may use the whole time limit, since there is nothing to report
 * until it is done.
 */
async function begin(rtk: Rtk, options: FuzzOptions, deadline: number): Promise<Search> {
  const { seed, runs = Infinity, seconds, originals = [], interrupt, rule, known, exact } = options;
  let begun: Search | undefined;
  await runUntil(deadline, interrupt, async () => {
    const [asker, against] = await Promise.all([
      askerFor(stoppable(rtk)),
      options.against && askerFor(stoppable(options.against)),
    ]);
    const search = new Search({ asker, against, options: { rule, known, exact } }, seed, originals, runs);
    await search.run(() => search.tried.runs > 0);
    begun = search;
  });
  if (begun) return begun;
  throw new SetupError(
    interrupt?.aborted
      ? "interrupted before any command was tried"
      : `no command was tried within ${seconds} seconds; allow more with --time`,
  );
}

export async function runPhases(rtk: Rtk, options: FuzzOptions): Promise<FuzzResult> {
  const { runs = Infinity, seconds = Infinity, familiar, interrupt, onProgress } = options;
  const start = performance.now();
  const deadline = ([share, most]: readonly [number, number]): number =>
    start + 1000 * (seconds - Math.min(share * seconds, most));
  const search = await begin(rtk, options, deadline([0, 0]));
  const { target, tried } = search;

  const ticker = setInterval(() => {
    const share = Math.max(tried.compared / runs, (performance.now() - start) / (deadline(RESERVED.shrinking) - start));
    onProgress?.(`searching: ${tried.runs} commands, ${search.suspects.size} causes`, share, 1);
  }, 100);
  await runUntil(deadline(RESERVED.shrinking), interrupt, () => search.run()).finally(() => clearInterval(ticker));

  const suspects = [...search.suspects.values()];
  const onStep = (): void => onProgress?.("shrinking", suspects.filter(({ shrunk }) => shrunk).length, suspects.length);
  await runUntil(deadline(RESERVED.confirming), interrupt, () => shrinkAll(target, suspects, onStep));

  onProgress?.("confirming", 1, 1);
  const counterexamples = [...(await confirmSuspects(target, suspects)), ...(await classifierCounterexample(search))];
  counterexamples.sort(
    ({ finding: a }, { finding: b }) =>
      rank(a, familiar) - rank(b, familiar) || byText(a.kind, b.kind) || byText(a.cause, b.cause),
  );
  return { ...tried, counterexamples, coverage: search.coverage.report() };
}

async function classifierCounterexample({ target, stream: { misread } }: Search): Promise<Counterexample[]> {
  if (!misread) return [];
  const message = `the classifier does not recover the generated tree: it ${misread.why}`;
  const fault = { cause: "misclassified", severity: "error", message } as const;
  const results = await examineGenerated(target, [misread.command], { exact: true });
  return results.map((result) => {
    const finding = accept("model-wrong", { ...fault, subject: { command: result } }, target.options.known);
    return { command: result.command, finding, result, seen: 1, shrunk: true };
  });
}
