import { askerFor, type OnProgress } from "../answers/asker.js";
import { SetupError } from "../base/errors.js";
import { byText, groupBy } from "../base/lists.js";
import type { Rtk } from "../rtk/open.js";
import { confirmAll, examine, type Witness } from "./confirm.js";
import type { CoverageReport } from "./coverage.js";
import type { FuzzFinding } from "./finding.js";
import { accept, type Bench } from "./properties.js";
import { Search } from "./search.js";
import { shrinkAll } from "./shrink.js";
import { runUntil, stoppable } from "./stop.js";

export interface FuzzOptions extends Pick<Bench, "rule" | "known" | "exact"> {
  seed: number;
  /** How many commands to try. Without it, `seconds` or `interrupt` must end the search. */
  runs?: number;
  /** For the whole run, shrinking included. */
  seconds?: number;
  /** Valid commands to mutate. */
  originals?: string[];
  against?: Rtk;
  /** Causes that are not news, though nobody has accepted them. */
  familiar?: ReadonlySet<string>;
  /** Ends the search and the shrinking. What was found is still confirmed. */
  interrupt?: AbortSignal;
  onProgress?: OnProgress;
}

export interface FuzzOutcome {
  runs: number;
  /** Fewer than `runs` if the search was cut off before the voices were heard on its last commands. */
  compared: number;
  /** New errors first, then familiar ones, warnings, and what is known. */
  witnesses: Witness[];
  coverage: CoverageReport;
}

/** Of a timed run, the share kept back for each later phase, and the most seconds that it needs. */
const RESERVED = { shrinking: [0.5, 45], confirming: [0.18, 10] } as const;

function rank({ known, severity, cause }: FuzzFinding, familiar?: ReadonlySet<string>): number {
  return known ? 4 : (severity === "error" ? 0 : 2) + Number(familiar?.has(cause) ?? false);
}

export async function fuzz(rtk: Rtk, options: FuzzOptions): Promise<FuzzOutcome> {
  const { seed, runs = Infinity, seconds = Infinity, originals = [], familiar, interrupt, onProgress } = options;
  const start = performance.now();
  const deadline = ([share, most]: readonly [number, number]): number =>
    start + 1000 * (seconds - Math.min(share * seconds, most));

  let running: { bench: Bench; search: Search } | undefined;
  const ticker = setInterval(() => {
    const [tried, causes] = [running?.search.tried.runs ?? 0, running?.search.suspects.size ?? 0];
    const share = Math.max(tried / runs, (performance.now() - start) / (deadline(RESERVED.shrinking) - start));
    onProgress?.(`searching: ${tried} commands, ${causes} causes`, share, 1);
  }, 100);
  await runUntil(deadline(RESERVED.shrinking), interrupt, async () => {
    const [asker, against] = await Promise.all([
      askerFor(stoppable(rtk)),
      options.against && askerFor(stoppable(options.against)),
    ]);
    const bench = { ...options, asker, against };
    running = { bench, search: new Search(bench, seed, originals) };
    await running.search.run(runs);
  }).finally(() => clearInterval(ticker));
  if (!running?.search.tried.runs) {
    throw new SetupError(
      interrupt?.aborted
        ? "interrupted before any command was tried"
        : `no command was tried within ${seconds} seconds; allow more with --time`,
    );
  }

  const { bench, search } = running;
  const suspects = [...search.suspects.values()];
  const onStep = (): void => onProgress?.("shrinking", suspects.filter(({ shrunk }) => shrunk).length, suspects.length);
  await runUntil(deadline(RESERVED.confirming), interrupt, async () => {
    const urgent = groupBy(suspects, ({ finding }) => rank(finding) === 0);
    for (const first of [true, false]) await shrinkAll(bench, urgent.get(first) ?? [], onStep);
  });

  onProgress?.("confirming", 1, 1);
  const witnesses = [...(await confirmAll(bench, suspects)), ...(await classifierWitness(bench, search))];
  witnesses.sort(
    ({ finding: a }, { finding: b }) =>
      rank(a, familiar) - rank(b, familiar) || byText(a.kind, b.kind) || byText(a.cause, b.cause),
  );
  return { ...search.tried, witnesses, coverage: search.coverage.report() };
}

async function classifierWitness(bench: Bench, { stream }: Search): Promise<Witness[]> {
  const { misread } = stream.scripts;
  if (!misread) return [];
  const message = `the classifier does not recover the generated tree: it ${misread.why}`;
  const finding = accept({ kind: "model-wrong", cause: "misclassified", severity: "error", message }, bench);
  const results = await examine(bench, [misread.command]);
  return [...results.values()].map((result) => ({ finding, result, seen: 1, shrunk: true }));
}
