import { readHistory } from "../audit/history.js";
import { atExit } from "../base/scratch.js";
import { loadSettings } from "../config/settings.js";
import type { Flags } from "./handler.js";
import type { Counts } from "./log.js";

/** The cause of a miss where RTK would have rewritten the call: its hook is absent, or runs with another config. */
const NOT_RECORDED = "no-rewrite-recorded";

/** Yields what the transcript alone tells, and then, if there is time and an RTK, what was missed and broken. */
export async function* auditSubagent(transcript: string, flags: Flags): AsyncGenerator<Counts> {
  const { calls } = await readHistory([transcript]);
  const settled = calls.filter(({ recorded, finished }) => recorded !== null || finished);
  const told = {
    calls: calls.length,
    rewritten: calls.filter(({ recorded }) => recorded !== null).length,
    unknown: calls.length - settled.length,
  };
  if (settled.length === 0) return yield { ...told, missed: 0, broken: 0, causes: {} };
  yield told;

  const settings = await loadSettings();
  const { openRtk } = await import("../rtk/open.js");
  const rtk = await openRtk({
    rtk: flags.get("rtk") ?? settings.rtk,
    rtkConfig: flags.get("rtk-config") ?? settings.rtkConfig,
    offline: true,
  });
  // Also when time runs out, so that the next audit starts with these answers.
  atExit(rtk.close);
  const [{ hearCalls }, { byCause, isBroken }] = await Promise.all([
    import("../audit/hear.js"),
    import("../audit/summary.js"),
  ]);
  const heard = await hearCalls(rtk, settled, { confirm: false });
  const causesOf = ({ result, standing }: (typeof heard)[number]): string[] => [
    ...(standing === "absent" ? [NOT_RECORDED] : []),
    ...result.missed,
  ];
  yield {
    ...told,
    missed: heard.filter((call) => causesOf(call).length > 0).length,
    broken: heard.filter((call) => call.standing === "same" && isBroken(call)).length,
    causes: Object.fromEntries(byCause(heard, causesOf).map(({ cause, calls }) => [cause, calls])),
  };
}
