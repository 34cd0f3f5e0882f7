import { existsSync } from "node:fs";
import * as v from "valibot";
import { readLines } from "../../corpus/lines.js";
import { logPaths } from "./handler.js";

const countsSchema = v.object({
  calls: v.number(),
  rewritten: v.number(),
  unknown: v.number(),
  // These need RTK, so they are absent when it could not be asked.
  missed: v.optional(v.number()),
  broken: v.optional(v.number()),
  causes: v.optional(v.record(v.string(), v.number())),
});

const entrySchema = v.object({
  schema: v.literal(1),
  time: v.string(),
  event: v.picklist(["SubagentStart", "SubagentStop"]),
  agent_type: v.nullable(v.string()),
  agent_id: v.nullable(v.string()),
  outcome: v.picklist(["delivered", "audited", "skipped", "failed"]),
  reason: v.optional(v.string()),
  ms: v.number(),
  counts: v.optional(countsSchema),
});

/** One firing of a hook. */
export type LogEntry = v.InferOutput<typeof entrySchema>;
export type HookOutcome = Pick<LogEntry, "outcome" | "reason" | "counts">;
export type Counts = v.InferOutput<typeof countsSchema>;

/** Oldest first. A line that is torn, or from a later release, is only counted. */
export async function readLog(paths: string[] = logPaths()): Promise<{ entries: LogEntry[]; unreadable: number }> {
  const log = { entries: [] as LogEntry[], unreadable: 0 };
  for (const path of paths.filter(existsSync)) {
    for await (const { text } of readLines(path)) {
      try {
        if (text.trim()) log.entries.push(v.parse(entrySchema, JSON.parse(text)));
      } catch {
        log.unreadable++;
      }
    }
  }
  return log;
}
