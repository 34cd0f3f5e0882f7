import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { describeError, SetupError } from "../base/errors.js";
import { type FileKind, findFiles } from "../base/find-files.js";
import { note } from "../base/notes.js";
import { packageFile } from "../base/package-file.js";
import { bytesIn, notUtf8, tooLarge } from "../base/text-file.js";
import { fits, TOO_LONG } from "../rtk/surfaces.js";
import { isTitle, parseCases, topicOf } from "./case-file.js";
import { type Input, isPrivate } from "./input.js";
import { JSON_LINES, ONE_A_LINE, readRows, UnknownFile } from "./json-lines.js";
import { displayName, type Line, readLines } from "./lines.js";
import { type HistoryEntry, hasStamps, parseHistory } from "./shell-history.js";
import { TranscriptReader } from "./transcript.js";

export interface Corpus {
  inputs: Input[];
  /** Lines of transcripts and histories that were torn or of an unknown kind, and calls too long to ask about. */
  skipped: number;
}

const COMMAND_FILES: FileKind = {
  name: ".sh or .jsonl file",
  pattern: /\.(sh|(jsonl|ndjson)(\.zst)?|bash_history|zsh_history)$/i,
};
const MOST_LINES = 1_000_000;
// `[ -f x ]` and `{ ls; }` are commands.
const OPENS_OBJECT = /^\s*\{\s*("|\}|$)/;
const OPENS_ARRAY = /^\s*\[\s*("(?:[^"\\]|\\.)*"\s*(,|\]\s*$|$)|\{|\]|$)/;

function parseArray(lines: Line[], file: string): HistoryEntry[] {
  let items: unknown[];
  try {
    items = JSON.parse(lines.map(({ text }) => text).join("\n"));
  } catch (error) {
    throw new UnknownFile(`${file}: not valid JSON: ${describeError(error)}`);
  }
  // JSON has no line break inside a string, so the strings of each line can be counted.
  const places = lines.flatMap((line) => (line.text.match(/"[^"\\]*(?:\\.[^"\\]*)*"/g) ?? []).map(() => line));
  return items.map((command, index) => {
    const line = places[index];
    if (typeof command === "string" && line) return { command, line: line.number, readable: isUtf8(line.bytes) };
    throw new UnknownFile(`${file}: item ${index + 1} is not a string; ${ONE_A_LINE}`);
  });
}

async function collect(lines: AsyncIterable<Line>, file: string): Promise<Line[]> {
  const all: Line[] = [];
  let size = 0;
  for await (const line of lines) {
    size += line.bytes.length + 1;
    if (size > bytesIn("text")) throw tooLarge(file, "text");
    if (all.push(line) > MOST_LINES) throw new SetupError(`${file}: too large: over the limit of a million lines`);
  }
  return all;
}

/** A case file, a JSON array, a shell's history, or any text of one command a line. */
function parseText(lines: Line[], file: string, opening: string, transcripts: TranscriptReader): Input[] {
  const name = basename(file);
  const isNamedHistory = /hist/i.test(name) && !/\.sh$/i.test(name);
  const hasCases = lines.some(({ text }) => isTitle(text));
  // Someone may well have typed `### note` at a prompt, or pasted a heredoc that holds one.
  const isHistory = hasCases ? isNamedHistory && !/^\s*#(?!\d)/.test(opening) : isNamedHistory || hasStamps(lines);
  const odd = isHistory ? undefined : lines.find(({ bytes }) => !isUtf8(bytes) || bytes.includes(0));
  if (odd) throw new UnknownFile(notUtf8(`${file}:${odd.number}`).message);
  const texts = lines.map(({ text }) => text);
  if (!isHistory && (hasCases || texts.some((text) => /^\s*#>/.test(text)))) return parseCases(texts, file);
  if (!isHistory && (/\.sh$/i.test(name) || opening.startsWith("#!"))) {
    const code = lines.find(({ text }) => !/^\s*(#|$)/.test(text));
    if (code) throw new UnknownFile(`${file}:${code.number}: expected a case's "### title"; a script is not read`);
  }
  const isArray = OPENS_ARRAY.test(opening);
  // Text on standard input could be anyone's history.
  const origin = isHistory || (file === displayName("-") && !isArray) ? "history" : "list";
  const entries = isArray ? parseArray(lines, file) : parseHistory(lines, name);
  const readable = entries.filter((entry) => entry.readable);
  transcripts.skipped.unreadable += entries.length - readable.length;
  return readable.map(({ command, line }) => ({ command, source: { file, line }, topic: topicOf(file), origin }));
}

/** A file is known by its first line of text, and by its name. */
async function readFile(path: string, transcripts: TranscriptReader): Promise<Input[]> {
  const [file, rest, head] = [displayName(path), readLines(path), [] as Line[]];
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    if (head.push(next.value) > MOST_LINES || next.value.text.trim() !== "") break;
  }
  const lines = (async function* () {
    yield* head;
    yield* rest;
  })();
  const opening = head.at(-1)?.text ?? "";
  if (JSON_LINES.test(path) || OPENS_OBJECT.test(opening)) return readRows(lines, file, transcripts);
  const inputs = parseText(await collect(lines, file), file, opening, transcripts);
  if (inputs.length === 0) throw new UnknownFile(`${file}: no commands in it`);
  return inputs;
}

/** The commands in case files, lists, histories and transcripts, named as files, folders, globs or `-`. */
export async function readCorpus(args: string[]): Promise<Corpus> {
  const transcripts = new TranscriptReader();
  const lists: Input[][] = [];
  const strays: { error: UnknownFile; hidden: boolean }[] = [];
  for (const { path, named } of findFiles(args, COMMAND_FILES)) {
    try {
      lists.push(await readFile(path, transcripts));
    } catch (error) {
      if (named || !(error instanceof UnknownFile)) throw error;
      strays.push({ error, hidden: /(^|\/)\.[^./]/.test(path) });
    }
  }
  for (const { error, hidden } of strays) {
    if (!hidden && transcripts.calls.length === 0) throw error;
    note(`skipped ${error.message}`);
  }
  const all = lists.flat();
  const long = all.find((input) => !isPrivate(input) && !fits("hook", input.command));
  if (long) throw new SetupError(`${long.source?.file}:${long.source?.line}: ${TOO_LONG}`);
  const inputs = all.filter((input) => !isPrivate(input) || fits("hook", input.command));
  if (inputs.length === 0) throw new SetupError(`${args.map(displayName).join(", ")}: no commands found`);
  const { unreadable, unknown } = transcripts.skipped;
  return { inputs, skipped: unreadable + unknown + strays.length + all.length - inputs.length };
}

/** Their sources are relative to the package, so that no report holds a local path. */
export async function builtInCases(): Promise<Input[]> {
  const { inputs } = await readCorpus([packageFile("cases")]);
  return inputs.map((input) => ({
    ...input,
    builtIn: true,
    source: input.source && { ...input.source, file: `cases/${input.topic}.sh` },
  }));
}
