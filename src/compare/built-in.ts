import { askerFor } from "../answers/asker.js";
import type { Input } from "../corpus/input.js";
import { builtInCases } from "../corpus/read.js";
import { openRtk, type Rtk } from "../rtk/open.js";
import { type Reply, sameReply } from "../rtk/reply.js";

/** The built-in cases speak of RTK's defaults, so one whose answer the user's config changes expects nothing. */
export async function builtInCasesFor(rtk: Rtk): Promise<Input[]> {
  const cases = await builtInCases();
  if (!rtk.config) return cases;
  const answersOf = async (asked: Rtk): Promise<Reply[]> =>
    (await askerFor(asked)).hook(cases.map(({ command }) => command));
  const plain = await openRtk({ rtk: rtk.path, agent: rtk.agent });
  const [configured, usual] = await Promise.all([answersOf(rtk), answersOf(plain)]).finally(() => plain.close());
  return cases.map((input, index) =>
    sameReply(configured[index] as Reply, usual[index] as Reply)
      ? input
      : { ...input, case: input.case && { ...input.case, expected: null } },
  );
}
