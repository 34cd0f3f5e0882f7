import { askerFor } from "../answers/asker.js";
import { type CompareOptions, compareCommands } from "../compare/compare.js";
import type { Result } from "../compare/result.js";
import { agree } from "../compare/voices.js";
import type { Call } from "../corpus/transcript.js";
import type { Rtk } from "../rtk/open.js";

/**
 * How a transcript's record stands to this binary's answer.
 * `absent`: this binary rewrites the call, and no rewrite is recorded. `unknown`: the transcript cannot tell.
 */
export type Standing = "same" | "differs" | "absent" | "unknown";

export interface HeardCall extends Call {
  result: Result;
  standing: Standing;
}

/** Codex records no rewrite, and Claude Code's transcript can lag. */
export const isSettled = ({ agent, recorded, finished }: Call): boolean =>
  recorded !== null || (finished && agent === "claude");

async function resultsOf(rtk: Rtk, calls: Call[], options: CompareOptions): Promise<[string, Result][]> {
  const inputs = calls.map(({ command, source }) => ({
    command,
    source,
    topic: "transcripts",
    origin: "transcript" as const,
  }));
  return (await compareCommands(rtk, inputs, options)).map((result) => [result.command, result]);
}

/** Each call with what this binary does to it. `shown` picks the calls to confirm alone, as a report shows them. */
export async function hearCalls(
  rtk: Rtk,
  calls: Call[],
  options: CompareOptions,
  shown: (heard: HeardCall[]) => Call[] = () => [],
): Promise<HeardCall[]> {
  const results = new Map(await resultsOf(rtk, calls, options));
  const { classify } = await askerFor(rtk);
  const hear = (call: Call): HeardCall => {
    const result = results.get(call.command) as Result;
    if (!isSettled(call)) return { ...call, result, standing: "unknown" };
    if (call.recorded === null)
      return { ...call, result, standing: result.actual.kind === "rewritten" ? "absent" : "same" };
    const same = agree(call.command, { kind: "rewritten", text: call.recorded }, result.actual, classify);
    return { ...call, result, standing: same ? "same" : "differs" };
  };
  const askAlone = async (doubtful: Call[]): Promise<HeardCall[]> => {
    for (const [command, result] of await resultsOf(rtk, doubtful, { ...options, exact: true }))
      results.set(command, result);
    return calls.map(hear);
  };
  // A recorded rewrite is evidence against an answer that was only inferred.
  const heard = await askAlone(
    calls.filter(({ command, recorded }) => recorded !== null && results.get(command)?.actual.evidence === "inferred"),
  );
  return askAlone(shown(heard).filter(({ command }) => results.get(command)?.actual.evidence !== "alone"));
}
