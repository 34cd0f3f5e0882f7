import { groupBy } from "../base/lists.js";
import { type FuzzFinding, familyOf, type Suspect } from "./finding.js";
import { type Bench, batches, lookFor } from "./properties.js";
import { type Reduction, reductionsOf } from "./reductions.js";
import { checkpoint } from "./stop.js";

/** A step tries so many reductions of one command, of which so many may need a call of their own. */
const MOST_AT_ONCE = 120;
const MOST_ALONE = 2;

/**
 * Shrinks one suspect to the first reduction, in a fixed order, that still shows its cause, again and again.
 * How many are tried at once changes the cost and never the outcome.
 */
class Shrinker {
  private readonly failed = new Set<string>();
  private open: Reduction[] = [];
  private trying: Reduction[] = [];

  constructor(
    readonly suspect: Suspect,
    private readonly bench: Bench,
  ) {
    this.restart();
  }

  private restart(): void {
    const { command, finding } = this.suspect;
    this.open = reductionsOf(this.bench.asker.classify(command), finding.span).filter(({ id }) => !this.failed.has(id));
  }

  /** The next commands to look at. None once the suspect is shrunk. */
  propose(): string[] {
    const { asker } = this.bench;
    this.trying = [];
    for (let alone = 0; alone < MOST_ALONE && this.trying.length < MOST_AT_ONCE; ) {
      const reduction = this.open.shift();
      if (!reduction) break;
      const shape = asker.classify(reduction.text);
      if (shape.error || shape.incomplete) continue;
      this.trying.push(reduction);
      if (!batches(this.bench) || asker.routes([shape])[0]?.way !== "batch") alone++;
    }
    this.suspect.shrunk = this.trying.length === 0;
    return this.trying.map(({ text }) => text);
  }

  learn(findings: Map<string, FuzzFinding[]>): void {
    for (const { text, id } of this.trying) {
      const finding = findings.get(text)?.find((found) => familyOf(found) === familyOf(this.suspect.finding));
      if (finding) {
        Object.assign(this.suspect, { command: text, finding });
        this.restart();
        return;
      }
      this.failed.add(id);
    }
  }
}

/** Shrinks the suspects in place and in step, so that their reductions share batches. */
export async function shrinkAll(bench: Bench, suspects: Suspect[], onStep: () => void): Promise<void> {
  const shrinkers = suspects.map((suspect) => new Shrinker(suspect, bench));
  await Promise.all(
    [...groupBy(shrinkers, ({ suspect }) => lookFor(suspect.finding))].map(async ([look, group]) => {
      for (;;) {
        const commands = [...new Set(group.flatMap((shrinker) => shrinker.propose()))];
        if (commands.length === 0) return;
        const sightings = await look(bench, commands);
        await checkpoint();
        const findings = new Map(sightings.map((sighting) => [sighting.command, sighting.findings]));
        for (const shrinker of group) shrinker.learn(findings);
        onStep();
      }
    }),
  );
}
