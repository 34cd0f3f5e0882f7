import type { Rtk } from "../../rtk/open.js";
import { type BatchMode, MARKER, packBatches } from "./batch.js";
import { limitOfHook, ruleCountOf } from "./batched.js";

/** The hook's decisions when no permission rule matches a call, for each kind of answer. */
export async function usualDecisions(rtk: Rtk) {
  const [rewritten, unchanged] = await Promise.all([rtk.hook(`${rtk.control} && ${MARKER}`), rtk.hook(MARKER)]);
  return { rewritten: rewritten.decision ?? null, unchanged: unchanged.decision ?? null, denied: "deny" as const };
}

/**
 * The commands that RTK's hook allows. RTK allows a call only if it allows every piece, so one `allow` for a batch
 * holds for each command in it. Any other batch is halved. A command that ends up alone is left out, unasked.
 */
export async function allowedAmong(rtk: Rtk, mode: BatchMode, commands: string[]): Promise<Set<string>> {
  const allowedIn = async (batch: string[]): Promise<string[]> => {
    if (batch.length < 2) return [];
    const { decision } = await rtk.hook(batch.map((command) => command.trim()).join(mode === "lines" ? "\n" : "; "));
    if (decision === "allow") return batch;
    const half = batch.length >> 1;
    return (await Promise.all([batch.slice(0, half), batch.slice(half)].map(allowedIn))).flat();
  };
  return new Set(
    (await Promise.all(packBatches(commands, limitOfHook(rtk), 1, ruleCountOf(rtk)).map(allowedIn))).flat(),
  );
}
