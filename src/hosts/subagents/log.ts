import { existsSync } from "node:fs";
import * as v from "valibot";
import { readLines } from "../../base/lines.js";
import { logPaths } from "./handler.js";
import { entrySchema, type LogEntry } from "./log-entry.js";

/** Oldest first. A line that is torn, or from a later release, is only counted. */
export async function readLog(paths: string[] = logPaths()): Promise<{ entries: LogEntry[]; unreadable: number }> {
  const log = { entries: [] as LogEntry[], unreadable: 0 };
  for (const path of paths.filter(existsSync)) {
    for await (const { text } of readLines(path)) {
      try {
        if (text.trim()) log.entries.push(v.parse(entrySchema, JSON.parse(text)));
      } catch {
        log.unreadable++;
      }
    }
  }
  return log;
}
