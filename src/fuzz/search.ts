import { chunks, shortestFirst } from "../base/lists.js";
import { Coverage } from "./coverage.js";
import { causeKey, type Sighting, type Suspect } from "./finding.js";
import { constructsIn, loadGrammar } from "./grammar.js";
import { type Bench, batches, type Look, lookAtRewrites, lookAtVoices } from "./properties.js";
import { checkpoint } from "./stop.js";
import { CommandStream } from "./stream.js";

// A round that the clock cuts off is lost, so rounds start small.
const FIRST_ROUND = 64;
const LARGEST_ROUND = 1024;
/** Without batches a round is slow, and what it shows is kept after every few commands. */
const UNBATCHED_STEP = 6;

interface Step {
  look: Look;
  commands: string[];
}

/** Tries generated commands, and keeps the shortest that shows each cause. It can be read at any time. */
export class Search {
  readonly suspects = new Map<string, Suspect>();
  readonly coverage: Coverage;
  readonly stream: CommandStream;
  /** Commands whose rewrite was checked, and those on which the voices were heard as well. */
  readonly tried = { runs: 0, compared: 0 };
  private readonly steps: Generator<Step, undefined>;

  constructor(
    readonly bench: Bench,
    seed: number,
    originals: string[],
    runs: number,
  ) {
    const grammar = loadGrammar();
    this.coverage = new Coverage(constructsIn(grammar));
    this.stream = new CommandStream(bench.asker, grammar, seed, originals);
    this.steps = this.plan(runs);
  }

  /** Goes on from where it last stopped, until `runs` commands are done or `enough` holds. */
  async run(enough = (): boolean => false): Promise<void> {
    while (!enough()) {
      const { done, value } = this.steps.next();
      if (done) return;
      const sightings = await value.look(this.bench, value.commands);
      await checkpoint();
      for (const sighting of sightings) this.note(sighting);
      if (value.look === lookAtVoices) this.tried.compared += sightings.length;
      else for (const sighting of sightings) this.count(sighting);
    }
  }

  private *plan(runs: number): Generator<Step, undefined> {
    for (let size = FIRST_ROUND; this.tried.runs < runs; size = Math.min(3 * size, LARGEST_ROUND)) {
      const round = this.stream.take(Math.min(size, runs - this.tried.runs));
      for (const look of [lookAtRewrites, lookAtVoices]) {
        for (const commands of chunks(round, batches(this.bench) ? size : UNBATCHED_STEP)) yield { look, commands };
      }
    }
  }

  private count({ command, actual }: Sighting): void {
    this.tried.runs++;
    this.coverage.add(this.bench.asker.classify(command));
    if (actual.kind !== "rewritten") this.stream.leftAlone(command);
  }

  private note({ command, findings }: Sighting): void {
    for (const finding of findings) {
      const earlier = this.suspects.get(causeKey(finding));
      const shortest =
        earlier && shortestFirst(earlier.command, command) < 0 ? earlier : { finding, command, generated: command };
      this.suspects.set(causeKey(finding), { ...shortest, seen: (earlier?.seen ?? 0) + 1, shrunk: false });
    }
  }
}
