import fc from "fast-check";
import type { Asker } from "../answers/asker.js";
import { sha256 } from "../base/digest.js";
import { type Generated, generatorsOf, misclassified } from "./generate.js";
import type { Grammar } from "./grammar.js";
import { mutationsOf } from "./mutate.js";
import { featuresOf, Novelty } from "./novelty.js";

const DRAWS_PER_SEED = 256;
/** Each command is the most novel of so many. The first ones matter most, as a slow binary gets no further. */
const rivals = (chosen: number, alone: boolean): number => (alone || chosen < 256 ? 12 : 2);
/** A command that cannot join a batch costs as much as hundreds that can. */
const mostAlone = (chosen: number): number => 16 + 4 * Math.sqrt(chosen);

interface Entry {
  text: string;
  features: string[];
  novelty: number;
}

/** The commands to try, without end. Their order depends on the seed, the originals and RTK's answers alone. */
export class CommandStream {
  /** The shortest command whose tree the classifier does not recover, and what it gets wrong. */
  misread: { command: string; why: string } | undefined;
  private readonly sources: Iterator<Generated, never>[];
  private readonly novelty = new Novelty();
  private readonly chosen = new Set<string>();
  private readonly taken = new Map<string, string[]>();
  private alone = 0;

  constructor(
    private readonly asker: Asker,
    grammar: Grammar,
    seed: number,
    originals: string[],
  ) {
    const generators = generatorsOf(grammar);
    const mutations = originals.length > 0 ? [mutationsOf(originals, generators, asker.classify)] : [];
    this.sources = [generators("script"), ...mutations].map((source, index) => this.draw(source, `${seed} ${index}`));
  }

  take(count: number): string[] {
    this.taken.clear();
    return Array.from({ length: count }, () => {
      const alone = this.alone < mostAlone(this.chosen.size) && this.chosen.size % 2 === 1;
      const { text, features } = this.mostNovel(alone);
      this.novelty.add(features);
      this.chosen.add(text);
      this.taken.set(text, features);
      this.alone += Number(alone);
      return text;
    });
  }

  /** RTK left this command of the last `take` alone, so that most of what it holds has yet to be put to the test. */
  leftAlone(command: string): void {
    const features = this.taken.get(command) ?? [];
    if (features.length > 1) this.novelty.add(features, -0.75);
  }

  private mostNovel(alone: boolean): Entry {
    const { size } = this.chosen;
    const wanted = rivals(size, alone);
    const entries: Entry[] = [];
    for (let drawn = 0; entries.length < wanted && (drawn < 8 * wanted || entries.length === 0); drawn++) {
      // The originals may have no mutation left that is new, valid and of the wanted kind.
      const source = this.sources[drawn < 8 * wanted ? (size >> 1) % this.sources.length : 0];
      const entry = source && this.weigh(source.next().value, alone);
      if (entry) entries.push(entry);
    }
    return entries.reduce((best, entry) => (entry.novelty > best.novelty ? entry : best));
  }

  private weigh({ text, productions }: Generated, alone: boolean): Entry | undefined {
    if (this.chosen.has(text)) return undefined;
    const shape = this.asker.classify(text);
    const [route] = this.asker.routes([shape]);
    if (shape.error || alone === (route?.way === "batch")) return undefined;
    const features = featuresOf(shape, productions, route?.way === "blocked" ? route.group : undefined);
    return { text, features, novelty: this.novelty.of(features, text.length) };
  }

  private *draw(source: fc.Arbitrary<Generated>, name: string): Generator<Generated, never> {
    const fault = (generated: Generated): string | null =>
      misclassified(generated, this.asker.classify(generated.text));
    for (let round = 0; ; round++) {
      const options = { seed: Number.parseInt(sha256(`${name} ${round}`).slice(0, 7), 16), numRuns: DRAWS_PER_SEED };
      const drawn: Generated[] = [];
      // This property needs no RTK, so fast-check itself checks and shrinks it.
      const recovered = fc.property(source, (generated) => {
        if (drawn.length < DRAWS_PER_SEED) drawn.push(generated);
        return this.misread !== undefined || fault(generated) === null;
      });
      const [smallest] = fc.check(recovered, options).counterexample ?? [];
      if (smallest) this.misread = { command: smallest.text, why: fault(smallest) ?? "" };
      yield* drawn;
    }
  }
}
