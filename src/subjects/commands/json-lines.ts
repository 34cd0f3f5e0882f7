import { isUtf8 } from "node:buffer";
import { describeError, SetupError } from "../../base/errors.js";
import type { Line } from "../../base/lines.js";
import { notUtf8 } from "../../base/text-file.js";
import { topicOf } from "./case-file.js";
import type { Input } from "./input.js";
import { type Call, isTranscriptRecord, type TranscriptReader } from "./transcript.js";

export const ONE_A_LINE = 'write one {"command": …} a line, or an array of strings';
export const JSON_LINES = /\.(jsonl|ndjson)(\.zst)?$/i;

/**
 * A file in no format that we read. It is skipped with a note, and is not an error, if it was found in a dot folder or
 * along with transcripts.
 */
export class UnknownFile extends SetupError {}

/** One file of JSON Lines. Unless `kind` is given, its first known row says whether it is a command list or a transcript. */
export async function readRows(
  lines: AsyncIterable<Line>,
  file: string,
  transcripts: TranscriptReader,
  kind?: "list" | "transcript",
): Promise<Input[]> {
  const [inputs, callsBefore] = [[] as Input[], transcripts.calls.length];
  const faults: string[] = [];
  for await (const { text, number, bytes } of lines) {
    if (text.trim() === "") continue;
    const source = { file, line: number };
    const reject = (why: string): unknown => faults.push(faults.length === 0 ? `${file}:${number}: ${why}` : "");
    let row: { command?: unknown; topic?: unknown } | null | undefined;
    try {
      row = JSON.parse(text);
    } catch (error) {
      reject(`not a row of JSON: ${describeError(error)}${/^\s*\{\s*$/.test(text) ? `; ${ONE_A_LINE}` : ""}`);
    }
    const { command, topic } = row ?? {};
    kind ??= isTranscriptRecord(row) ? "transcript" : typeof command === "string" ? "list" : undefined;
    if (row !== undefined && kind === "transcript") transcripts.add(row, source);
    else if (typeof command === "string" && !isUtf8(bytes)) throw notUtf8(`${file}:${number}`);
    else if (typeof command === "string")
      inputs.push({ command, source, topic: typeof topic === "string" ? topic : topicOf(file), origin: "list" });
    else if (row !== undefined) reject('the row has no "command" string');
    if (kind === "list" && faults[0]) throw new SetupError(faults[0]);
  }
  if (!kind) throw new UnknownFile(faults[0] ?? `${file}: no commands in it`);
  transcripts.skipped.unreadable += faults.length;
  return kind === "list" ? inputs : transcripts.calls.slice(callsBefore).map(inputOfCall);
}

export const inputOfCall = ({ command, source, recorded }: Call): Input => ({
  command,
  source,
  topic: "transcripts",
  origin: "transcript",
  seenRewritten: recorded !== null,
});
