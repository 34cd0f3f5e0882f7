import { setTimeout as sleep } from "node:timers/promises";
import { isSettled } from "../audit/hear.js";
import { readHistory } from "../audit/history.js";
import { lossesOf } from "../audit/subagent.js";
import { atExit } from "../base/scratch.js";
import { loadSettings } from "../config/settings.js";
import { openRtk } from "../rtk/open.js";
import type { Flags } from "./handler.js";
import type { Counts } from "./log.js";

/** Claude Code writes a transcript in the background, so its last records can arrive just after the hook starts. */
const LAG_MS = 200;

/** Yields what the transcript alone tells, and then, if there is time and an RTK, what was missed and broken. */
export async function* auditSubagent(transcript: string, flags: Flags): AsyncGenerator<Counts> {
  await sleep(Math.max(0, LAG_MS - performance.now()));
  const { calls } = await readHistory([transcript]);
  const settled = calls.filter(isSettled);
  const rewritten = calls.filter(({ recorded }) => recorded !== null).length;
  const told = { calls: calls.length, rewritten, unknown: calls.length - settled.length };
  if (settled.length === 0) return yield { ...told, missed: 0, broken: 0, causes: {} };
  yield told;

  // A session's folder can wander out of its project.
  const nearest = await loadSettings();
  const settings = nearest.file ? nearest : await loadSettings(process.env.CLAUDE_PROJECT_DIR);
  const rtk = await openRtk({
    rtk: flags.get("rtk") ?? settings.rtk,
    rtkConfig: flags.get("rtk-config") ?? settings.rtkConfig,
    offline: true,
  });
  // Also when time runs out, so that the next audit starts with these answers.
  atExit(rtk.close);
  yield { ...told, ...(await lossesOf(rtk, settled)) };
}
