import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import type { Location } from "../../base/paths.js";
import type { TranscriptEvent } from "../../hosts/agent.js";
import { AGENTS } from "../../hosts/index.js";
import { countRtk } from "../../rtk/reply.js";
import { typedFor } from "./typed-for.js";

/** One Bash call of Claude Code or Codex. */
export interface Call {
  /** As the agent typed it. */
  command: string;
  source: Location;
  agent: string;
  /** When it was made, in milliseconds since 1970, if its record says. */
  time?: number;
  /** The rewrite by RTK's hook that the transcript records. A hook that declines, or is absent, leaves none. */
  recorded: string | null;
  /** A rewrite would be recorded by now. A transcript can lag, so until then the lack of one means nothing. */
  finished: boolean;
  /** RTK's hook ran on it, in a version that records no answer. */
  hookRan: boolean;
  /** The size of its recorded output. */
  bytes: number;
  /** RTK printed its own usage, rather than run it. */
  refused: boolean;
}

/**
 * The record's events, from the first agent whose format it fits, and its timestamp if that agent keeps timestamps in a
 * fork.
 */
function readRecord(record: Fields): { agent: string; events: TranscriptEvent[]; time?: string } | undefined {
  for (const { name, transcripts } of AGENTS) {
    const events = transcripts?.eventsOf(record);
    if (events)
      return { agent: name, events, time: transcripts?.forksKeepTime ? stringOf(record.timestamp) : undefined };
  }
  return undefined;
}

/** The transcript shows whether the call was rewritten: it has a rewrite, or a result where one would be recorded. */
export const isSettled = ({ recorded, finished, hookRan }: Call): boolean =>
  recorded !== null || (finished && !hookRan);

/** Tells a record of Claude Code or Codex, even of a kind not known yet, from a `{"command": …}` row. */
export function isTranscriptRecord(record: unknown): boolean {
  const fields = fieldsOf(record);
  if ("command" in fields) return false;
  return readRecord(fields) !== undefined || ("type" in fields && ("sessionId" in fields || "payload" in fields));
}

function noteOutput(call: Call, output: string): void {
  call.bytes ||= Buffer.byteLength(output);
  // A call may well ask RTK for its help, or print a file that quotes it.
  const mayRunRtk = countRtk(call.recorded ?? call.command) > 0 || call.hookRan || !call.finished;
  call.refused ||=
    mayRunRtk && /^Usage: rtk\b/m.test(output) && !/\brtk( \S+)? (--help|help)\b|\brtk -h\b/.test(call.command);
}

/** A command that ran is looked for among so many of its file's latest calls. */
const MOST_WAITING = 32;

/** Collects the Bash calls from the records of any number of transcripts, each call once. */
export class TranscriptReader {
  readonly calls: Call[] = [];
  readonly skipped = { unreadable: 0, unknown: 0 };
  private readonly known = new Map<string, Call>();
  private strings: string[] = [];

  add(record: unknown, source: Location): void {
    const fields = fieldsOf(record);
    const { agent = "", events, time } = readRecord(fields) ?? {};
    if (!events) this.skipped.unknown++;
    for (const event of events ?? []) {
      // Some gateways count ids up from 1 in each session, so an id alone does not name a call.
      const key = `${stringOf(fields.sessionId) ?? source.file} ${event.id}`;
      const call = event.id === undefined ? undefined : this.known.get(key);
      // A resumed or forked session copies its past under a new session id, and keeps each event's id.
      const once = (command: string, make: () => Call): Call => {
        const stamp = `${event.kind} ${event.id} at ${time}  ${command}`;
        const found = (event.id !== undefined && this.known.get(stamp)) || make();
        found.time ??= Date.parse(`${fields.timestamp}`) || undefined;
        this.known.set(stamp, found).set(key, found);
        return found;
      };
      if (event.kind === "strings") this.strings = event.texts;
      else if (event.kind === "ran") once(event.command, () => this.join(event, call, agent, source));
      else if (event.kind === "call" && call?.command !== event.command)
        once(event.command, () => this.register(event.command, agent, source));
      else if (call && event.kind === "hook") call.hookRan = true;
      else if (call && event.kind === "rewrite" && event.text !== call.command) call.recorded = event.text;
      else if (call && event.kind === "result") {
        call.finished ||= event.settles;
        noteOutput(call, event.output);
      }
    }
  }

  private register(command: string, agent: string, source: Location): Call {
    const call: Call = {
      command,
      source,
      agent,
      recorded: null,
      finished: false,
      hookRan: false,
      bytes: 0,
      refused: false,
    };
    this.calls.push(call);
    return call;
  }

  /**
   * Finds what was typed for a command that ran. If no typed command matches, we cannot tell whether the agent or the
   * hook wrote its `rtk`, so it counts as unknown.
   */
  private join(
    { command, output }: TranscriptEvent & { kind: "ran" },
    byId: Call | undefined,
    agent: string,
    source: Location,
  ): Call {
    const waiting = this.calls
      .slice(-MOST_WAITING)
      .filter((one) => !one.finished && one.source.file === source.file)
      .reverse();
    const typed = byId?.command ?? typedFor(command, [...waiting.map((one) => one.command), ...this.strings]);
    const call = byId ?? waiting.find((one) => one.command === typed) ?? this.register(typed ?? command, agent, source);
    if (countRtk(command) > countRtk(call.command)) call.recorded = command;
    call.finished = typed !== undefined || countRtk(command) === 0;
    call.bytes = 0;
    noteOutput(call, output);
    return call;
  }
}
