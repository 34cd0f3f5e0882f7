import { availableParallelism } from "node:os";
import pMap from "p-map";
import type { Rtk } from "../rtk/open.js";
import { type Reply, textOf } from "../rtk/reply.js";
import type { Surface } from "../rtk/surfaces.js";
import { type BatchMode, joinBatch, packBatches, splitBatch } from "./batch.js";

/** Below this, halving a failed batch costs more than lone calls. */
const SMALLEST_RETRY = 8;
const QUEUED_BATCHES = 32;

/** A short batch is cached as one answer, since each answer looked up can mean a file to read. */
export const isCachedWhole = (batch: unknown[]): boolean => batch.length < 100;

/** A hook that takes an argument has the limit of `hook check`. */
export const limitOfHook = ({ environment }: Rtk): Surface => (environment.agent.payload ? "hook" : "check");

/** Asks about the commands in batches. One that RTK would not take in a batch gets no reply. */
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
    // Either this binary does not go piece by piece, or one command spoils the batch.
    if (batch.length <= SMALLEST_RETRY || !(await attempt(Array(SMALLEST_RETRY).fill(rtk.control))))
      return batch.map(() => undefined);
    const half = batch.length >> 1;
    return (await Promise.all([ask(batch.slice(0, half)), ask(batch.slice(half))])).flat();
  };
  const limitedAs = surface === "hook" ? limitOfHook(rtk) : surface;
  return (
    await pMap(packBatches(commands, limitedAs, availableParallelism()), ask, { concurrency: QUEUED_BATCHES })
  ).flat();
}
