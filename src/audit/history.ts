import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../base/errors.js";
import { type FileKind, filesIn, findFiles } from "../base/find-files.js";
import { displayName, readLines } from "../corpus/lines.js";
import { type Call, TranscriptReader } from "../corpus/transcript.js";
import { claudeHome } from "../hooks/target.js";
import { fits } from "../rtk/surfaces.js";

export interface History {
  files: number;
  calls: Call[];
  /** Lines that are torn, records of an unknown kind, and calls longer than RTK's hook reads. */
  skipped: { unreadable: number; unknown: number; tooLong: number };
}

const TRANSCRIPTS: FileKind = { name: ".jsonl file", pattern: /\.(jsonl|ndjson)(\.zst)?$/i };

export async function readHistory(paths: string[]): Promise<History> {
  const reader = new TranscriptReader();
  for (const path of paths) {
    for await (const { text, number } of readLines(path)) {
      try {
        if (text.trim()) reader.add(JSON.parse(text), { file: displayName(path), line: number });
      } catch {
        reader.skip();
      }
    }
  }
  const calls = reader.calls.filter(({ command }) => fits("hook", command));
  return { files: paths.length, calls, skipped: { ...reader.skipped, tooLong: reader.calls.length - calls.length } };
}

/** The user's own transcripts. One agent's folder may well be missing or empty. */
function ownTranscripts(): string[] {
  const codex = process.env.CODEX_HOME || join(homedir(), ".codex");
  const folders = [join(claudeHome(), "projects"), join(codex, "sessions"), join(codex, "archived_sessions")];
  const paths = folders.filter(existsSync).flatMap((folder) => filesIn(folder, TRANSCRIPTS));
  if (paths.length === 0)
    throw new SetupError(`no transcripts in ${folders[0]} or ${folders[1]}; name their files or folders`);
  return paths;
}

/** The calls in files, folders and globs, or without any in the user's own transcripts. */
export async function findHistory(args: string[]): Promise<History> {
  const history = await readHistory(
    args.length > 0 ? findFiles(args, TRANSCRIPTS).map(({ path }) => path) : ownTranscripts(),
  );
  if (history.calls.length > 0) return history;
  const { unreadable, unknown } = history.skipped;
  const hint =
    unreadable + unknown > 0 ? `; lines that are no record of Claude Code or Codex: ${unreadable + unknown}` : "";
  throw new SetupError(`${args.map(displayName).join(", ") || "your transcripts"}: no Bash calls found${hint}`);
}
