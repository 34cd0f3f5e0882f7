import { availableParallelism } from "node:os";
import pMap from "p-map";
import type { Rtk } from "../../rtk/open.js";
import { rulesForRtk } from "../../rtk/permissions.js";
import { type Reply, textOf } from "../../rtk/reply.js";
import type { Surface } from "../../rtk/surfaces.js";
import { type BatchMode, joinBatch, packBatches, splitBatch } from "./batch.js";

// Sends batches to RTK, and retries a failed batch in halves.

/** A failed batch of up to this size is not halved, since asking about its commands one by one costs less. */
const SMALLEST_RETRY = 8;
const QUEUED_BATCHES = 32;

/** A short batch is cached as one entry, not one for each command, since each lookup can mean reading a file. */
export const isCachedWhole = (batch: unknown[]): boolean => batch.length < 100;

/**
 * The surface whose size limit applies to the hook. A hook that takes the command as an argument, and not in a payload,
 * has the same limit as `hook check`.
 */
export const limitOfHook = ({ environment }: Rtk): Surface => (environment.agent.payload ? "hook" : "check");

export const ruleCountOf = ({ environment }: Rtk): number => rulesForRtk(environment.permissions).length;

/** Asks about the commands in batches. The reply is undefined for each command whose batch kept failing. */
export async function askInBatches(
  rtk: Rtk,
  surface: Surface,
  mode: BatchMode,
  commands: string[],
  onAnswered: (count: number) => void,
): Promise<(Reply | undefined)[]> {
  if (commands.length === 0) return [];
  const wrappedControl = textOf(await rtk.hook(rtk.control)) ?? "";
  const attempt = async (batch: string[]): Promise<Reply[] | null> => {
    const text = joinBatch(batch, mode, rtk.control);
    const reply = await (isCachedWhole(batch) ? rtk[surface](text) : rtk.call(surface, text));
    return splitBatch(batch, mode, reply, wrappedControl);
  };
  const ask = async (batch: string[]): Promise<(Reply | undefined)[]> => {
    const replies = await attempt(batch);
    if (replies) {
      onAnswered(batch.length);
      return replies;
    }
    // Either one command spoils the batch, or this binary cannot handle batches. A batch of controls tells which.
    if (batch.length <= SMALLEST_RETRY || !(await attempt(Array(SMALLEST_RETRY).fill(rtk.control))))
      return batch.map(() => undefined);
    const half = batch.length >> 1;
    return (await Promise.all([ask(batch.slice(0, half)), ask(batch.slice(half))])).flat();
  };
  const limitedAs = surface === "hook" ? limitOfHook(rtk) : surface;
  return (
    await pMap(packBatches(commands, limitedAs, availableParallelism(), ruleCountOf(rtk)), ask, {
      concurrency: QUEUED_BATCHES,
    })
  ).flat();
}
