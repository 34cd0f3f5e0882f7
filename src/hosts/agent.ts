import { type Fields, fieldsOf, stringOf } from "../base/fields.js";
import type { Host } from "./rules/host.js";

/** What one record of a transcript tells about a tool call. */
export type TranscriptEvent = { id: string | undefined } & (
  | { kind: "call"; command: string }
  | { kind: "rewrite"; text: string }
  /** RTK's hook ran, and its answer is not recorded. */
  | { kind: "hook" }
  /** With `settles`, the call is finished: if no rewrite is on record by now, there was none. */
  | { kind: "result"; output: string; settles: boolean }
  /** The strings of a program that makes calls. Any of them may be a command. */
  | { kind: "strings"; texts: string[] }
  /** A command as it ran, after the hooks. Its id need not be its call's. */
  | { kind: "ran"; command: string; output: string }
);

/** A tool's output, which is a string or a list of blocks. */
export const outputOf = (content: unknown): string =>
  Array.isArray(content)
    ? content.map((block) => stringOf(fieldsOf(block).text) ?? "").join("")
    : (stringOf(content) ?? "");

export interface TranscriptFormat {
  /** Where the user's own transcripts are. */
  folders(): string[];
  /**
   * A forked conversation copies its parent's calls with their ids. True if the copies keep their timestamps, which
   * then help to tell a copy from a new call.
   */
  forksKeepTime: boolean;
  /** Undefined for a record that is not of this format. */
  eventsOf(record: Fields): TranscriptEvent[] | undefined;
}

/** The permission rules of an agent's host. */
export interface RuleFiles {
  /** The host's name. */
  host: string;
  /** Where the host would look for them, for an agent in the current folder. The weakest comes first. */
  places(): string[];
  /** The model is loaded only for a user who has rules. */
  load(): Promise<Host>;
}

/** A coding agent, as RTK's hook for it sees it. */
export interface Agent {
  /** As in `rtk hook NAME`. */
  name: string;
  /** A release that is known to have this hook, for the message about one that lacks it. */
  hookSince: string;
  /**
   * What the agent sends to the hook. It has no `session_id`, with which RTK would write a database.
   * Null if the command is the hook's argument.
   */
  payload: ((command: string) => object) | null;
  /** Where in the hook's reply the new command and the decision stand. */
  reply: { command: string; decision: string };
  transcripts?: TranscriptFormat;
  rules?: RuleFiles;
}
