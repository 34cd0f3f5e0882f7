import type { Fields } from "../base/fields.js";

/** What one record of a transcript tells about a tool call. */
export type TranscriptEvent =
  | { kind: "call"; id: string | undefined; command: string }
  | { kind: "rewrite"; id: string | undefined; text: string }
  | { kind: "result"; id: string | undefined };

export interface TranscriptFormat {
  /** Where the user's own transcripts are. */
  folders(): string[];
  /** Undefined for a record that is not of this format. */
  eventsOf(record: Fields): TranscriptEvent[] | undefined;
  /** A hook's rewrite leaves a record, so a finished call with none was not rewritten. */
  recordsRewrites: boolean;
}

/** A coding agent, as RTK's hook for it sees it. */
export interface Agent {
  /** As in `rtk hook NAME`. */
  name: string;
  /** The first release with this hook. An older one would try to run `hook` as a program. */
  hookSince: string;
  /** What the agent sends to the hook. It has no `session_id`, with which RTK would write a database. */
  payload(command: string): object;
  /** Where in the hook's reply the new command and the decision stand. */
  reply: { command: string; decision: string };
  transcripts?: TranscriptFormat;
}
