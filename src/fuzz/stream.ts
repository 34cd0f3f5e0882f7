import type { BulkAsker } from "../observe/bulk/asker.js";
import { routeOf } from "../observe/bulk/route.js";
import { Draws } from "./draws.js";
import { generatorsOf } from "./generate.js";
import type { Grammar } from "./grammar.js";
import { mutationsOf } from "./mutate.js";
import { featuresOf, Novelty, neighbours } from "./novelty.js";

/** The first so many commands are chosen with the most care, since a slow binary may get no further. */
const OPENING = 64;
/** How many of the commands chosen so far may need a call of their own. Each costs as much as hundreds in a batch. */
const mostAlone = (chosen: number): number => 16 + 4 * Math.sqrt(chosen);

/** How to choose the next command: draw `candidates` commands from `source`, and take the most novel. */
interface NextDraw {
  source: Draws;
  candidates: number;
  /** True if the command must need a call of its own, false if it must fit a batch, and undefined if either will do. */
  alone?: boolean;
}

interface Drawn {
  text: string;
  features: string[];
  novelty: number;
}

/** An endless stream of commands to try. Their order depends only on the seed, the originals and RTK's answers. */
export class CommandStream {
  private readonly scripts: Draws;
  private readonly chains: Draws;
  private readonly mutations: Draws | undefined;
  private readonly novelty = new Novelty();
  private readonly chosen = new Set<string>();
  private readonly taken = new Map<string, string[]>();
  private alone = 0;

  constructor(
    private readonly asker: BulkAsker,
    grammar: Grammar,
    seed: number,
    originals: string[],
  ) {
    const { classify } = asker;
    const generators = generatorsOf(grammar);
    this.scripts = new Draws(generators("script"), `${seed} scripts`, classify);
    this.chains = new Draws(generators("everyday-chain"), `${seed} chains`, classify);
    this.mutations =
      originals.length > 0
        ? new Draws(mutationsOf(originals, generators, classify), `${seed} mutations`, classify)
        : undefined;
  }

  get misread(): Draws["misread"] {
    return this.scripts.misread ?? this.chains.misread;
  }

  take(count: number): string[] {
    this.taken.clear();
    return Array.from({ length: count }, () => {
      const turn = this.nextTurn();
      const { text, features } = this.mostNovel(turn);
      this.novelty.add(features);
      this.chosen.add(text);
      this.taken.set(text, features);
      if (turn.alone) this.alone++;
      return text;
    });
  }

  /**
   * Records that RTK did not rewrite this command from the last `take`. Its features were then hardly tested, so they
   * count as only a quarter of a try.
   */
  leftAlone(command: string): void {
    const features = this.taken.get(command) ?? [];
    if (features.length > 1) this.novelty.add(features, -0.75);
  }

  private nextTurn(): NextDraw {
    const { size } = this.chosen;
    if (size < OPENING && size % 2 === 0) return { source: this.chains, candidates: 48 };
    const source = (size % 4 < 2 && this.mutations) || this.scripts;
    const alone = size % 2 === 1 && this.alone < mostAlone(size);
    return { source, alone, candidates: alone || size < 4 * OPENING ? 12 : 2 };
  }

  private mostNovel(turn: NextDraw): Drawn {
    const entries: Drawn[] = [];
    for (let drawn = 0; drawn < 8 * turn.candidates && entries.length < turn.candidates; drawn++)
      entries.push(...this.weigh(turn));
    // The originals may have no mutation left that is new, valid and of the wanted kind.
    if (entries.length === 0)
      return this.mostNovel({
        source: this.scripts,
        candidates: turn.candidates,
        alone: turn.source === this.scripts ? undefined : turn.alone,
      });
    return entries.reduce((best, entry) => (entry.novelty > best.novelty ? entry : best));
  }

  private weigh({ source, alone }: NextDraw): Drawn[] {
    const { text, productions, parsed } = source.next();
    if (parsed.error || this.chosen.has(text)) return [];
    const route = routeOf(parsed, this.asker.profile);
    if (alone === (route.way === "batch")) return [];
    const features =
      source === this.chains
        ? neighbours(productions)
        : featuresOf(parsed, productions, route.way === "blocked" ? route.group : undefined);
    return [{ text, features, novelty: this.novelty.of(features, text.length) }];
  }
}
