import { chunks, groupByCause } from "../base/lists.js";
import { findBreaks } from "../checks/broken-rewrite/find-breaks.js";
import { followOutput } from "../checks/broken-rewrite/follow-output.js";
import { isError } from "../checks/check.js";
import type { Counts } from "../hosts/subagents/log-entry.js";
import type { Rtk } from "../rtk/open.js";
import { type Classify, loadClassifier } from "../shell/classify.js";
import type { Call } from "../subjects/commands/transcript.js";
import { type AuditedCall, auditCalls, byFrequency } from "./calls.js";

/**
 * Why a call lost a rewrite. If RTK would have rewritten it, the hook was absent or ran with another config.
 * A command whose output goes to a file or a program, as in `git diff > f`, must stay as it is, and so is no miss.
 */
function causesOfMiss({ command, misses = [], match }: AuditedCall, classify: Classify): string[] {
  const parsed = classify(command);
  const isReadByAgent = (index: number): boolean =>
    followOutput(parsed.commands.slice(index, index + 1), parsed).filtered;
  const causes = misses.filter(({ index }) => isReadByAgent(index)).map(({ cause }) => cause);
  return [...(match === "absent" ? ["no-rewrite-recorded"] : []), ...new Set(causes)];
}

/** The answers so far are saved after so many calls, so that an audit that runs out of time helps the next. */
const CALLS_AT_ONCE = 250;

/** What these calls lost when they were made: `broken` judges the recorded rewrite, not this binary's. */
export async function lossesOf(rtk: Rtk, calls: Call[]): Promise<Pick<Counts, "missed" | "broken" | "causes">> {
  const classify = await loadClassifier();
  const isBroken = ({ command, recorded }: Call): boolean =>
    recorded !== null &&
    findBreaks(classify(command), classify(recorded), classify, rtk.environment.config).some(isError);
  const audited: AuditedCall[] = [];
  for (const some of chunks(calls, CALLS_AT_ONCE)) audited.push(...(await auditCalls(rtk, some, { kinds: [] })));
  const causesOf = (call: AuditedCall): string[] => causesOfMiss(call, classify);
  const causes = byFrequency(groupByCause(audited, causesOf));
  return {
    missed: audited.filter((call) => causesOf(call).length > 0).length,
    broken: calls.filter(isBroken).length,
    causes: Object.fromEntries(causes.map(({ cause, members }) => [cause, members.length])),
  };
}
