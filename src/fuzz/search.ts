import { chunks, shortestFirst } from "../base/lists.js";
import { REWRITTEN_TWICE } from "../checks/broken-rewrite/index.js";
import { causeKey } from "../checks/groups.js";
import { type Finding, kindsFor } from "../checks/index.js";
import type { Examined } from "../checks/result.js";
import type { ExamineOptions } from "../observe/examine.js";
import { ConstructCoverage } from "./coverage.js";
import { constructsIn, loadGrammar } from "./grammar.js";
import { checkpoint } from "./stop.js";
import { CommandStream } from "./stream.js";
import { batches, examineGenerated, type FuzzTarget, type Suspect } from "./suspect.js";

// A round that the time limit interrupts is lost, so the first rounds are small.
const FIRST_ROUND = 64;
const LARGEST_ROUND = 1024;
/** Without batches a round is slow, so its findings are recorded after every so many commands. */
const UNBATCHED_STEP = 6;

/** The checks that need only RTK's rewrite run first, so that an interrupted round still has their findings. */
const REWRITES: ExamineOptions = { kinds: ["broken-rewrite", "release-changed"] };
const THE_REST: ExamineOptions = {
  kinds: kindsFor("fuzz").filter((kind) => kind !== "release-changed"),
  also: ["again"],
};

interface SearchStep {
  pass: ExamineOptions;
  commands: string[];
}

/** Tries generated commands, and keeps the shortest one that shows each cause. Its results can be read at any time. */
export class Search {
  readonly suspects = new Map<string, Suspect>();
  readonly coverage: ConstructCoverage;
  readonly stream: CommandStream;
  /** `runs` counts the commands whose rewrite was checked, and `compared` those that had all the other checks too. */
  readonly tried = { runs: 0, compared: 0 };
  private readonly steps: Generator<SearchStep, undefined>;

  constructor(
    readonly target: FuzzTarget,
    seed: number,
    originals: string[],
    runs: number,
  ) {
    const grammar = loadGrammar();
    this.coverage = new ConstructCoverage(constructsIn(grammar));
    this.stream = new CommandStream(target.asker, grammar, seed, originals);
    this.steps = this.plan(runs);
  }

  /** Resumes the search, until the planned number of commands has been tried or `enough` returns true. */
  async run(enough = (): boolean => false): Promise<void> {
    while (!enough()) {
      const { done, value } = this.steps.next();
      if (done) return;
      const results = await examineGenerated(this.target, value.commands, value.pass);
      await checkpoint();
      const isNew = ({ kind, cause }: Finding): boolean =>
        value.pass === REWRITES || kind !== "broken-rewrite" || cause === REWRITTEN_TWICE;
      for (const { command, findings } of results) this.note(command, findings.filter(isNew));
      if (value.pass === THE_REST) this.tried.compared += results.length;
      else for (const result of results) this.count(result);
    }
  }

  private *plan(runs: number): Generator<SearchStep, undefined> {
    for (let size = FIRST_ROUND; this.tried.runs < runs; size = Math.min(3 * size, LARGEST_ROUND)) {
      const round = this.stream.take(Math.min(size, runs - this.tried.runs));
      for (const pass of [REWRITES, THE_REST]) {
        for (const commands of chunks(round, batches(this.target) ? size : UNBATCHED_STEP)) yield { pass, commands };
      }
    }
  }

  private count({ command, actual }: Examined): void {
    this.tried.runs++;
    this.coverage.add(this.target.asker.classify(command));
    if (actual.kind !== "rewritten") this.stream.leftAlone(command);
  }

  private note(command: string, findings: Finding[]): void {
    for (const finding of findings) {
      const earlier = this.suspects.get(causeKey(finding));
      const shortest =
        earlier && shortestFirst(earlier.command, command) < 0 ? earlier : { finding, command, generated: command };
      this.suspects.set(causeKey(finding), { ...shortest, seen: (earlier?.seen ?? 0) + 1, shrunk: false });
    }
  }
}
