// The stop hook's worker thread. It posts what the transcript alone tells, and then what was missed and broken.

import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { atExit } from "../base/scratch.js";
import { limitReads } from "../base/text-file.js";
import { isLinkedOut } from "../base/trust.js";
import type { AuditJob, HookFlags } from "../hosts/subagents/handler.js";
import type { AuditResult, Counts } from "../hosts/subagents/log-entry.js";
import { lossesOf } from "../observe/losses.js";
import { mayRun } from "../rtk/binary.js";
import { type OpenOptions, openRtk } from "../rtk/open.js";
import { isRelease } from "../rtk/releases.js";
import { readTranscripts } from "../subjects/commands/read-transcripts.js";
import { isSettled } from "../subjects/commands/transcript.js";
import { loadSettings } from "../subjects/config/load-settings.js";

/** Claude Code writes a transcript in the background, so its last records can arrive just after the hook starts. */
const LAG_MS = 200;

async function rtkFor(flags: HookFlags): Promise<OpenOptions> {
  limitReads(isLinkedOut);
  // The agent may have left the project with `cd`, so the config file is also looked for where it started.
  const nearest = await loadSettings();
  const { rtk, rtkConfig, edition } = nearest.file ? nearest : await loadSettings(process.env.CLAUDE_PROJECT_DIR);
  const isRefused = rtk !== undefined && !isRelease(rtk) && !mayRun(rtk);
  return {
    rtk: flags.get("rtk") ?? (isRefused ? undefined : rtk),
    rtkConfig: flags.get("rtk-config") ?? rtkConfig,
    edition,
    offline: true,
  };
}

const { transcript, flags, deadline } = workerData as AuditJob;
const post = (counts: Counts, rtk?: string): void => parentPort?.postMessage({ counts, rtk } satisfies AuditResult);
// Ending the thread from within runs its clean-up, which being stopped from outside does not.
setTimeout(() => process.exit(1), deadline - Date.now());

await sleep(Math.max(0, LAG_MS - process.uptime() * 1000));
const { calls } = await readTranscripts([transcript]);
const settled = calls.filter(isSettled);
const rewritten = calls.filter(({ recorded }) => recorded !== null).length;
const told = { calls: calls.length, rewritten, unknown: calls.length - settled.length };
post(settled.length > 0 ? told : { ...told, missed: 0, broken: 0, causes: {} });
if (settled.length > 0) {
  const rtk = await openRtk(await rtkFor(flags));
  // Also when time runs out, so that the next audit starts with these answers.
  atExit(rtk.close);
  post({ ...told, ...(await lossesOf(rtk, settled)) }, rtk.version);
}
process.exit(0);
