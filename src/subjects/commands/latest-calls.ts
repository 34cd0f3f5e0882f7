import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { onFile } from "../../base/errors.js";
import { parseFields } from "../../base/fields.js";
import { filesIn } from "../../base/find-files.js";
import type { Agent } from "../../hosts/agent.js";
import { type Call, isSettled, TranscriptReader } from "./transcript.js";

/** A home may hold gigabytes of transcripts, so only the ends of the newest few are read. */
const [MOST_FILES, MOST_BYTES] = [5, 2 << 20];

/** Its first line may be torn. */
function endOfFile(path: string, size: number): string {
  const [bytes, file] = [Buffer.alloc(Math.min(size, MOST_BYTES)), openSync(path, "r")];
  try {
    return bytes.toString("utf8", 0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  } finally {
    closeSync(file);
  }
}

/** The agent's latest Bash calls of which a transcript shows whether they were rewritten, the newest last. */
export function latestCalls({ transcripts }: Agent): Call[] {
  const files = (transcripts?.folders() ?? [])
    .filter(existsSync)
    .flatMap((folder) => filesIn(folder, { name: "transcript", pattern: /\.jsonl$/ }))
    .map((path) => ({ path, stats: onFile(path, () => statSync(path)) }))
    .sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs);
  const reader = new TranscriptReader();
  for (const { path, stats } of files.slice(-MOST_FILES))
    for (const line of onFile(path, () => endOfFile(path, stats.size)).split("\n"))
      reader.add(parseFields(line), { file: path, line: 0 });
  return reader.calls.filter(isSettled).sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
}
