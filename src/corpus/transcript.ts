import type { Agent } from "../config/settings.js";
import { type Event, eventsOf, fieldsOf, stringOf } from "./transcript-records.js";

/** One Bash call of Claude Code or Codex. */
export interface Call {
  /** As the agent typed it. */
  command: string;
  source: { file: string; line: number };
  agent: Agent;
  /** The rewrite by RTK's hook that the transcript records. A hook that declines, or is absent, leaves none. */
  recorded: string | null;
  /** It has a result. A transcript can lag, so until then the lack of a rewrite means nothing. */
  finished: boolean;
}

/** Tells a record of Claude Code or Codex, even of a kind not known yet, from a `{"command": …}` row. */
export function isTranscriptRecord(record: unknown): boolean {
  const fields = fieldsOf(record);
  if ("command" in fields) return false;
  return eventsOf(fields) !== undefined || ("type" in fields && ("sessionId" in fields || "payload" in fields));
}

/** Collects the Bash calls from the records of any number of transcripts, each call once. */
export class TranscriptReader {
  readonly calls: Call[] = [];
  readonly skipped = { unreadable: 0, unknown: 0 };
  private readonly known = new Map<string, Call>();

  add(record: unknown, source: Call["source"]): void {
    const fields = fieldsOf(record);
    const events = eventsOf(fields);
    if (!events) this.skipped.unknown++;
    for (const event of events ?? []) {
      // Some gateways count ids up from 1 in each session, so an id alone does not name a call.
      const key = `${stringOf(fields.sessionId)} ${event.id}`;
      const call = event.id === undefined ? undefined : this.known.get(key);
      if (event.kind === "call") {
        if (call?.command !== event.command) this.known.set(key, this.register(event, source, fields.timestamp));
      } else if (call && event.kind === "result") call.finished = true;
      else if (call && event.kind === "rewrite" && event.text !== call.command) call.recorded = event.text;
    }
  }

  /** Counts a line that is torn or not JSON. */
  skip(): void {
    this.skipped.unreadable++;
  }

  /** A resumed or forked session copies its past under a new session id, and keeps each call's id and time. */
  private register({ id, command, agent }: Event & { kind: "call" }, source: Call["source"], time: unknown): Call {
    const key = `${id} at ${stringOf(time)}`;
    const original = id === undefined ? undefined : this.known.get(key);
    if (original?.command === command) return original;
    const call: Call = { command, source, agent, recorded: null, finished: false };
    this.known.set(key, call);
    this.calls.push(call);
    return call;
  }
}
