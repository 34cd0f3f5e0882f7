import { existsSync } from "node:fs";
import { SetupError } from "../../base/errors.js";
import { type FileKind, filesIn, findFiles } from "../../base/find-files.js";
import { displayName, readLines } from "../../base/lines.js";
import { note } from "../../base/notes.js";
import { count } from "../../base/words.js";
import { AGENTS } from "../../hosts/index.js";
import { fits } from "../../rtk/surfaces.js";
import { JSON_LINES, readRows } from "./json-lines.js";
import { type Call, TranscriptReader } from "./transcript.js";

export interface Transcripts {
  files: number;
  calls: Call[];
  /** Lines that are torn, records of an unknown kind, and calls longer than RTK's hook reads. */
  skipped: { unreadable: number; unknown: number; tooLong: number };
}

const TRANSCRIPT_FILES: FileKind = { name: ".jsonl file", pattern: JSON_LINES };

export async function readTranscripts(paths: string[]): Promise<Transcripts> {
  const reader = new TranscriptReader();
  for (const path of paths) await readRows(readLines(path), displayName(path), reader, "transcript");
  const calls = reader.calls.filter(({ command }) => fits("hook", command));
  return { files: paths.length, calls, skipped: { ...reader.skipped, tooLong: reader.calls.length - calls.length } };
}

/** One agent's folder may well be missing or empty. */
function ownTranscripts(): string[] {
  const folders = AGENTS.flatMap(({ transcripts }) => transcripts?.folders() ?? []);
  const paths = folders.filter(existsSync).flatMap((folder) => filesIn(folder, TRANSCRIPT_FILES));
  if (paths.length > 0) return paths;
  throw new SetupError(`no transcripts in ${folders.join(" or ")}; name their files or folders`);
}

function callsSince(calls: Call[], since: Date): Call[] {
  const undated = calls.filter(({ time }) => time === undefined).length;
  if (undated > 0) note(`--since leaves out ${count(undated, "call")} with no time on record`);
  const recent = calls.filter(({ time = -Infinity }) => time >= since.getTime());
  if (recent.length > 0) return recent;
  throw new SetupError(`--since: found ${count(calls.length, "Bash call")}, and none from that day on`);
}

/** The calls in files, folders and globs, or without any in the user's own transcripts. */
export async function findTranscripts(args: string[], since?: Date): Promise<Transcripts> {
  const found = await readTranscripts(
    args.length > 0 ? findFiles(args, TRANSCRIPT_FILES).map(({ path }) => path) : ownTranscripts(),
  );
  if (found.calls.length > 0) return since ? { ...found, calls: callsSince(found.calls, since) } : found;
  const others = found.skipped.unreadable + found.skipped.unknown;
  const hint = others > 0 ? `; lines that are no record of Claude Code or Codex: ${others}` : "";
  throw new SetupError(`${args.map(displayName).join(", ") || "your transcripts"}: no Bash calls found${hint}`);
}
