import { byText, type Group } from "../base/lists.js";
import type { Examined } from "../checks/result.js";
import type { Rtk } from "../rtk/open.js";
import { agree } from "../rtk/reply.js";
import { type Classify, loadClassifier } from "../shell/classify.js";
import { inputOfCall } from "../subjects/commands/json-lines.js";
import { type Call, isSettled } from "../subjects/commands/transcript.js";
import { type ExamineOptions, examine } from "./examine.js";

/**
 * How a transcript's record compares with this binary's answer.
 * `absent`: this binary rewrites the call, and no rewrite is recorded. `neither`: it does not, and none is.
 * `ran`: the hook ran, and its answer is not recorded. `unknown`: the transcript cannot tell.
 */
export type RecordMatch = "same" | "differs" | "absent" | "neither" | "ran" | "unknown";

/** One call of a transcript, with the result for its command. */
export type AuditedCall = Examined & Call & { match: RecordMatch };

function matchOf(call: Call, { actual }: Examined, classify: Classify): RecordMatch {
  if (!isSettled(call)) return call.hookRan ? "ran" : "unknown";
  if (call.recorded === null) return actual.kind === "rewritten" ? "absent" : "neither";
  return agree(call.command, { kind: "rewritten", text: call.recorded }, actual, classify) ? "same" : "differs";
}

/** `shown` picks the calls that a report shows, which are confirmed alone. */
export async function auditCalls(
  rtk: Rtk,
  calls: Call[],
  options: ExamineOptions,
  shown?: (calls: AuditedCall[]) => AuditedCall[],
): Promise<AuditedCall[]> {
  const classify = await loadClassifier();
  const join = (results: Examined[]): AuditedCall[] => {
    const byCommand = new Map(results.map((result) => [result.command, result]));
    return calls.map((call) => {
      const result = byCommand.get(call.command) as Examined;
      return { ...result, ...call, match: matchOf(call, result, classify) };
    });
  };
  const pick = (results: Examined[]): Examined[] => {
    const commands = new Set(shown?.(join(results)).map(({ command }) => command));
    return results.filter(({ command }) => commands.has(command));
  };
  return join(
    await examine(rtk, calls.map(inputOfCall), {
      ...options,
      also: ["prediction", "missed"],
      shown: shown ? pick : null,
    }),
  );
}

/** The most frequent first. */
export const byFrequency = <T extends { command: string }>(groups: Group<T>[]): Group<T>[] =>
  groups.toSorted(
    (a, b) =>
      b.members.length - a.members.length ||
      a.members[0].command.length - b.members[0].command.length ||
      byText(a.cause, b.cause),
  );

export const bytesOf = (calls: Call[]): number => calls.reduce((sum, { bytes }) => sum + bytes, 0);
