import type { Rtk } from "../rtk/open.js";
import { type BatchMode, MARKER, packBatches } from "./batch.js";
import { limitOfHook } from "./batched.js";

/** The hook's decisions on calls that no rule speaks of: one that it rewrites, and one that it does not. */
export async function usualDecisions(rtk: Rtk) {
  const [rewritten, unchanged] = await Promise.all([rtk.hook(`${rtk.control} && ${MARKER}`), rtk.hook(MARKER)]);
  return { rewritten: rewritten.decision ?? null, unchanged: unchanged.decision ?? null, denied: "deny" as const };
}

/** RTK allows a call only if it allows every piece. So one `allow` for many commands holds of each. */
export async function allowedAmong(rtk: Rtk, mode: BatchMode, commands: string[]): Promise<Set<string>> {
  const allowedIn = async (batch: string[]): Promise<string[]> => {
    if (batch.length < 2) return [];
    const { decision } = await rtk.hook(batch.map((command) => command.trim()).join(mode === "lines" ? "\n" : "; "));
    if (decision === "allow") return batch;
    const half = batch.length >> 1;
    return (await Promise.all([batch.slice(0, half), batch.slice(half)].map(allowedIn))).flat();
  };
  return new Set((await Promise.all(packBatches(commands, limitOfHook(rtk), 1).map(allowedIn))).flat());
}
