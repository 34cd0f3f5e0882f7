import { isUtf8 } from "node:buffer";
import type { Line } from "../../base/lines.js";

/** With HISTTIMEFORMAT set, bash writes this ahead of each command, which may then span lines. */
const BASH_STAMP = /^#\d{9,}\s*$/;
/** zsh's EXTENDED_HISTORY: `: START:SECONDS;COMMAND`. */
const ZSH_STAMP = /^: *\d+:\d+;/;
const ZSH_ESCAPE = /\x83([\s\S])/g;

export interface HistoryEntry {
  command: string;
  line: number;
  /** False if the entry holds bytes that are not UTF-8. */
  readable: boolean;
}

export const hasStamps = (lines: Line[]): boolean =>
  lines.some(({ text }) => BASH_STAMP.test(text) || ZSH_STAMP.test(text));

/** zsh stores some bytes as 0x83 and the byte with one bit flipped. */
function withoutZshEscapes(line: Line): Line {
  if (isUtf8(line.bytes) || !line.bytes.includes(0x83)) return line;
  const flipped = (_: string, char: string): string => String.fromCharCode(char.charCodeAt(0) ^ 0x20);
  const bytes = Buffer.from(line.bytes.toString("latin1").replace(ZSH_ESCAPE, flipped), "latin1");
  return { ...line, bytes, text: bytes.toString().replace(/\r$/, "") };
}

/** The commands in a history of bash or zsh, or in any text of one command a line. */
export function parseHistory(lines: Line[], name: string): HistoryEntry[] {
  const isZsh = /zsh|zhist|histfile/i.test(name) || lines.some(({ text }) => ZSH_STAMP.test(text));
  const entries: HistoryEntry[] = [];
  let stamped = false;
  let open: HistoryEntry | undefined;
  for (const { text, number, bytes } of isZsh ? lines.map(withoutZshEscapes) : lines) {
    if (BASH_STAMP.test(text)) {
      [stamped, open] = [true, undefined];
      continue;
    }
    const entry = open ?? { command: "", line: number, readable: true };
    if (!open) entries.push(entry);
    // zsh writes a backslash before each newline inside a command, which is removed here. In other files a trailing
    // backslash was typed by the user, and stays.
    const continues = (isZsh ? text : text.replaceAll("\\\\", "")).endsWith("\\");
    const own = isZsh ? text.replace(ZSH_STAMP, "").replace(/\\$/, "") : text;
    entry.command += open ? `\n${own}` : own;
    entry.readable &&= isUtf8(bytes);
    open = stamped || continues ? entry : undefined;
  }
  return entries
    .map((entry) => ({ ...entry, command: entry.command.replace(/(\n[ \t]*)+$/, "") }))
    .filter(({ command }) => !/^\s*(#.*)?$/.test(command));
}
