import { groupBy } from "../base/lists.js";
import { REWRITTEN_TWICE } from "../checks/broken-rewrite/index.js";
import type { Finding } from "../checks/index.js";
import { routeOf } from "../observe/bulk/route.js";
import { type Reduction, reductionsOf } from "./reductions.js";
import { checkpoint } from "./stop.js";
import { batches, examineGenerated, type FuzzTarget, familyOf, type Suspect } from "./suspect.js";

/** One step tries at most this many reductions of a command. */
const MOST_AT_ONCE = 120;
/** A step ends once this many of its reductions need a call to RTK of their own. */
const MOST_ALONE = 2;
/** A command of up to this many characters is readable already, so shrinking it is less urgent. */
const READABLE = 50;

/**
 * Shrinks one suspect, by repeatedly replacing its command with the first reduction that still shows the cause. The
 * reductions have a fixed order, so the number tried at once changes the cost but never the result.
 */
class Shrinker {
  private readonly failed = new Set<string>();
  private open: Reduction[] = [];
  private trying: Reduction[] = [];

  constructor(
    readonly suspect: Suspect,
    private readonly target: FuzzTarget,
  ) {
    this.restart();
  }

  private restart(): void {
    const { command, finding } = this.suspect;
    this.open = reductionsOf(this.target.asker.classify(command), finding.span).filter(
      ({ id }) => !this.failed.has(id),
    );
  }

  /** The next reductions to try. Empty once the suspect cannot be shrunk further. */
  propose(): string[] {
    const { asker } = this.target;
    this.trying = [];
    for (let alone = 0; alone < MOST_ALONE && this.trying.length < MOST_AT_ONCE; ) {
      const reduction = this.open.shift();
      if (!reduction) break;
      const parsed = asker.classify(reduction.text);
      if (parsed.error || parsed.incomplete) continue;
      this.trying.push(reduction);
      if (!batches(this.target) || routeOf(parsed, asker.profile).way !== "batch") alone++;
    }
    this.suspect.shrunk = this.trying.length === 0;
    return this.trying.map(({ text }) => text);
  }

  learn(findings: Map<string, Finding[]>): void {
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

/**
 * Lower numbers are shrunk first, in case time runs out. Errors and broken rewrites come before other warnings and
 * accepted findings. Within each of those two classes, long commands come first.
 */
function priority({ finding: { kind, severity, known }, command }: Suspect): number {
  const urgent = !known && (severity === "error" || kind === "broken-rewrite");
  return (urgent ? 0 : 2) + (command.length > READABLE ? 0 : 1);
}

/** Shrinks the suspects in place. They advance together, one step at a time, so that their reductions share batches. */
export async function shrinkAll(target: FuzzTarget, suspects: Suspect[], onStep: () => void): Promise<void> {
  let open = suspects.map((suspect) => new Shrinker(suspect, target));
  for (; open.length > 0; open = open.filter(({ suspect }) => !suspect.shrunk)) {
    const first = Math.min(...open.map(({ suspect }) => priority(suspect)));
    const due = open.filter(({ suspect }) => priority(suspect) === first);
    const steps = [...groupBy(due, ({ suspect }) => suspect.finding.kind)].map(async ([kind, group]) => {
      const again = group.some(({ suspect }) => suspect.finding.cause === REWRITTEN_TWICE);
      const commands = group.flatMap((shrinker) => shrinker.propose());
      const results = await examineGenerated(target, commands, { kinds: [kind], also: again ? ["again"] : [] });
      await checkpoint();
      const findings = new Map(results.map((result) => [result.command, result.findings]));
      for (const shrinker of group) shrinker.learn(findings);
    });
    await Promise.all(steps);
    onStep();
  }
}
