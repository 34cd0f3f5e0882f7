import * as v from "valibot";

const countsSchema = v.object({
  calls: v.number(),
  rewritten: v.number(),
  unknown: v.number(),
  // These need RTK, so they are absent when it could not be asked.
  missed: v.optional(v.number()),
  broken: v.optional(v.number()),
  causes: v.optional(v.record(v.string(), v.number())),
});

export const entrySchema = v.object({
  schema: v.literal(1),
  time: v.string(),
  event: v.picklist(["SubagentStart", "SubagentStop"]),
  agent_type: v.nullable(v.string()),
  agent_id: v.nullable(v.string()),
  outcome: v.picklist(["delivered", "audited", "skipped", "failed"]),
  reason: v.optional(v.string()),
  ms: v.number(),
  counts: v.optional(countsSchema),
  // The next three fields are optional, since logs of the first releases lack them.
  /** The folder of the session's project. */
  project: v.optional(v.string()),
  /** The version of the RTK that an audit asked. */
  rtk: v.optional(v.string()),
  /** The SHA-256 of the block that was delivered. */
  block: v.optional(v.string()),
});

/** One firing of a hook. */
export type LogEntry = v.InferOutput<typeof entrySchema>;
export type HookOutcome = Pick<LogEntry, "outcome" | "reason" | "counts" | "rtk" | "block">;
/** What the audit's thread tells the stop hook. */
export type AuditResult = Pick<LogEntry, "counts" | "rtk">;
export type Counts = v.InferOutput<typeof countsSchema>;
