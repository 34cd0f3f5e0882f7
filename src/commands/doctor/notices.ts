import type { Entry } from "../../report/report.js";

type Note = (fault: { message: string }) => void;

/** What is amiss in the set-up itself, or in a file that could not be read. */
export interface Notices {
  entries: Entry[];
  warn: Note;
  fail: Note;
}

export function newNotices(): Notices {
  const entries: Entry[] = [];
  const noteAs =
    (level: Entry["level"]): Note =>
    ({ message }) => {
      if (!entries.some(({ title }) => title === message)) entries.push({ level, title: message, rows: [] });
    };
  return { entries, warn: noteAs("warning"), fail: noteAs("error") };
}
