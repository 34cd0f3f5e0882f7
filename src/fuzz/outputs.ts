// Property-tests what RTK prints. It draws plans for fixtures and read-only commands, runs each with and without RTK,
// and shrinks both the fixture and the command of each loss. No text of the shell fuzzer's or the user's gets here.

import fc from "fast-check";
import pMap from "p-map";
import { groupBy } from "../base/lists.js";
import type { Rtk } from "../rtk/open.js";
import { LARGEST_SIZE, type Plan } from "../rtk/probes/grammar.js";
import { type Measure, withMeasure } from "../rtk/probes/measure-outputs.js";
import { generatedProbe, type OutputProbe } from "../rtk/probes/output-probes.js";
import { faultOfLoss, type Loss } from "../rtk/probes/results.js";
import { loadClassifier } from "../shell/classify.js";

const index = fc.noBias(fc.nat(5039));
const indexes = (maxLength: number): fc.Arbitrary<number[]> => fc.array(index, { maxLength });

/** Most commands have no pipe, and most fixtures are small: a loss is easiest to see where RTK cuts nothing. */
const PLANS: fc.Arbitrary<Plan> = fc.record({
  tool: index,
  form: index,
  options: fc.oneof(indexes(0), indexes(1), indexes(3)),
  outlet: fc.oneof({ arbitrary: fc.constant(0), weight: 4 }, { arbitrary: fc.nat(2), weight: 1 }),
  size: fc.oneof({ withCrossShrink: true }, ...[8, 20, 70, LARGEST_SIZE].map((most) => fc.noBias(fc.nat(most)))),
  traits: indexes(4),
});

export interface OutputSearch {
  seed: number;
  runs?: number;
  seconds?: number;
  against?: Rtk;
  interrupt: AbortSignal;
}

/** The smallest probe that was found to show one cause. */
export interface OutputCounterexample {
  probe: OutputProbe;
  loss: Loss;
  /** The other binary does not have this loss on the same probe. */
  isNew: boolean;
  seen: number;
}

type Found = Omit<OutputCounterexample, "seen"> & { plan: Plan; key: string };

/** The losses on one probe. With another binary, a loss is new if that one loses nothing of the kind there, or less. */
async function lossesOn(plan: Plan, measure: Measure, other?: Measure): Promise<Found[] | undefined> {
  const probe = generatedProbe(plan);
  const { losses = [], bytes } = await measure(probe);
  const theirs = losses.length > 0 ? await other?.(probe) : undefined;
  const found = losses.map((loss) => {
    const same = theirs?.losses?.find(({ sign, facts }) => sign === loss.sign && facts === loss.facts);
    const isNew = theirs !== undefined && theirs.verdict !== "unchecked" && (loss.count ?? 0) > (same?.count ?? 0);
    return { plan, probe, loss, isNew, key: `${isNew} ${faultOfLoss(probe.heading, loss).cause}` };
  });
  return bytes && found;
}

/** Enough runs to keep the cores busy. */
const AT_ONCE = 4;
/** The search gets this share of the time, and shrinking the rest. */
const SEARCH_SHARE = 0.7;
/** A standing fault of RTK's is shrunk for this many steps at most, and a new one for more. */
const MOST_STEPS = { standing: 12, new: 60 };

async function shrink(
  first: Found,
  find: (plan: Plan) => Promise<Found[] | undefined>,
  isOver: () => boolean,
): Promise<Found> {
  let [smallest, steps] = [first, MOST_STEPS[first.isNew ? "new" : "standing"]];
  const { plan } = first;
  // The tool stays as it is, since another would have another cause.
  const smaller = fc.record({
    size: fc.nat(LARGEST_SIZE),
    traits: fc.subarray([...new Set(plan.traits)]),
    options: fc.subarray([...new Set(plan.options)]),
    outlet: fc.constantFrom(0, plan.outlet),
  });
  const example = {
    size: plan.size,
    traits: [...new Set(plan.traits)],
    options: [...new Set(plan.options)],
    outlet: plan.outlet,
  };
  const isSound = fc.asyncProperty(smaller, async (parts) => {
    const same = steps-- > 0 && !isOver() && (await find({ ...plan, ...parts }))?.find(({ key }) => key === first.key);
    smallest = same || smallest;
    return !same;
  });
  await fc.check(isSound, { examples: [[example]], numRuns: 1, seed: 0 });
  return smallest;
}

/** One counterexample for each cause, the new ones first, and how many probes RTK rewrote and ran. */
export async function searchOutputs(
  rtk: Rtk,
  { seed, runs = Infinity, seconds = Infinity, against, interrupt }: OutputSearch,
): Promise<{ counterexamples: OutputCounterexample[]; compared: number }> {
  const [classify, start] = [await loadClassifier(), performance.now()];
  const isPast = (share: number): boolean => interrupt.aborted || performance.now() - start > share * seconds * 1000;
  const search = async (measure: Measure, other?: Measure) => {
    const find = (plan: Plan): Promise<Found[] | undefined> => lossesOn(plan, measure, other);
    function* plans(): Generator<Plan> {
      for (let run = 0; run < runs && !isPast(SEARCH_SHARE); run++)
        yield { ...(fc.sample(PLANS, { seed: seed + 7919 * run, numRuns: 1 })[0] as Plan), tool: run };
    }
    const results = (await pMap(plans(), find, { concurrency: AT_ONCE })).filter((one) => one !== undefined);
    const bySize = results.flat().sort((a, b) => +b.isNew - +a.isNew || a.plan.size - b.plan.size);
    const counterexamples = await pMap(
      groupBy(bySize, ({ key }) => key).values(),
      async (same) => ({ ...(await shrink(same[0] as Found, find, () => isPast(1))), seen: same.length }),
      { concurrency: AT_ONCE },
    );
    return { counterexamples, compared: results.length };
  };
  return withMeasure(rtk, classify, false, (measure) =>
    against ? withMeasure(against, classify, false, (other) => search(measure, other)) : search(measure),
  );
}
