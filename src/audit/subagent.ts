import { setImmediate as nextTurn } from "node:timers/promises";
import { askerFor } from "../answers/asker.js";
import { chunks } from "../base/lists.js";
import { isBreak } from "../compare/result.js";
import { findBreaks } from "../compare/same-program/index.js";
import type { Call } from "../corpus/transcript.js";
import type { Rtk } from "../rtk/open.js";
import { type HeardCall, hearCalls } from "./hear.js";
import { byCause } from "./summary.js";

export interface Losses {
  missed: number;
  broken: number;
  causes: Record<string, number>;
}

/** Where RTK would have rewritten the call, its hook is absent or runs with another config. */
const causesOf = ({ result, standing }: HeardCall): string[] => [
  ...(standing === "absent" ? ["no-rewrite-recorded"] : []),
  ...result.missed,
];

/** Few enough that the hook's timer never waits long for its turn. */
const CALLS_AT_ONCE = 250;

/** What these calls lost when they were made: `broken` judges the recorded rewrite, not this binary's. */
export async function lossesOf(rtk: Rtk, calls: Call[]): Promise<Losses> {
  const { classify } = await askerFor(rtk);
  const isBroken = ({ command, recorded }: Call): boolean =>
    recorded !== null && findBreaks(classify(command), classify(recorded), classify, rtk.config).some(isBreak);
  const heard: HeardCall[] = [];
  let broken = 0;
  for (const some of chunks(calls, CALLS_AT_ONCE)) {
    heard.push(...(await hearCalls(rtk, some, { confirm: false })));
    broken += some.filter(isBroken).length;
    await nextTurn();
  }
  return {
    missed: heard.filter((call) => causesOf(call).length > 0).length,
    broken,
    causes: Object.fromEntries(byCause(heard, causesOf).map(({ cause, calls }) => [cause, calls])),
  };
}
