import type { TranscriptEvent } from "../agents/agent.js";
import { AGENTS, agentNamed } from "../agents/index.js";
import { type Fields, fieldsOf, stringOf } from "../base/fields.js";
import type { Location } from "../base/paths.js";

/** One Bash call of Claude Code or Codex. */
export interface Call {
  /** As the agent typed it. */
  command: string;
  source: Location;
  agent: string;
  /** The rewrite by RTK's hook that the transcript records. A hook that declines, or is absent, leaves none. */
  recorded: string | null;
  /** It has a result. A transcript can lag, so until then the lack of a rewrite means nothing. */
  finished: boolean;
}

/** The record's events, from the first agent whose format it fits. */
function readRecord(record: Fields): { agent: string; events: TranscriptEvent[] } | undefined {
  for (const { name, transcripts } of AGENTS) {
    const events = transcripts?.eventsOf(record);
    if (events) return { agent: name, events };
  }
  return undefined;
}

/** The transcript shows whether the call was rewritten: it has a rewrite, or a result where one would be recorded. */
export const isSettled = ({ agent, recorded, finished }: Call): boolean =>
  recorded !== null || (finished && agentNamed(agent).transcripts?.recordsRewrites === true);

/** Tells a record of Claude Code or Codex, even of a kind not known yet, from a `{"command": …}` row. */
export function isTranscriptRecord(record: unknown): boolean {
  const fields = fieldsOf(record);
  if ("command" in fields) return false;
  return readRecord(fields) !== undefined || ("type" in fields && ("sessionId" in fields || "payload" in fields));
}

/** Collects the Bash calls from the records of any number of transcripts, each call once. */
export class TranscriptReader {
  readonly calls: Call[] = [];
  readonly skipped = { unreadable: 0, unknown: 0 };
  private readonly known = new Map<string, Call>();

  add(record: unknown, source: Call["source"]): void {
    const fields = fieldsOf(record);
    const { agent = "", events } = readRecord(fields) ?? {};
    if (!events) this.skipped.unknown++;
    for (const event of events ?? []) {
      // Some gateways count ids up from 1 in each session, so an id alone does not name a call.
      const key = `${stringOf(fields.sessionId)} ${event.id}`;
      const call = event.id === undefined ? undefined : this.known.get(key);
      if (event.kind === "call") {
        if (call?.command !== event.command)
          this.known.set(key, this.register({ ...event, agent }, source, fields.timestamp));
      } else if (call && event.kind === "result") call.finished = true;
      else if (call && event.kind === "rewrite" && event.text !== call.command) call.recorded = event.text;
    }
  }

  /** A resumed or forked session copies its past under a new session id, and keeps each call's id and time. */
  private register(
    { id, command, agent }: TranscriptEvent & { kind: "call"; agent: string },
    source: Call["source"],
    time: unknown,
  ): Call {
    const key = `${id} at ${stringOf(time)}`;
    const original = id === undefined ? undefined : this.known.get(key);
    if (original?.command === command) return original;
    const call: Call = { command, source, agent, recorded: null, finished: false };
    this.known.set(key, call);
    this.calls.push(call);
    return call;
  }
}
