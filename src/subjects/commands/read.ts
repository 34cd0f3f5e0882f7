import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { describeError, SetupError } from "../../base/errors.js";
import { type FileKind, findFiles } from "../../base/find-files.js";
import { displayName, type Line, readLines } from "../../base/lines.js";
import { note } from "../../base/notes.js";
import { packageFile } from "../../base/package-file.js";
import { bytesIn, notUtf8, tooLarge } from "../../base/text-file.js";
import { CONTROLS } from "../../rtk/controls.js";
import { fits, TOO_LONG } from "../../rtk/surfaces.js";
import { readVocabulary, VOCABULARY_FILE } from "../../rtk/vocabulary.js";
import { WRAPPER_EXAMPLES } from "../../shell/wrappers.js";
import { isTitle, parseCases, topicOf } from "./case-file.js";
import { generatedInput, type Input, isPrivate } from "./input.js";
import { JSON_LINES, ONE_A_LINE, readRows, UnknownFile } from "./json-lines.js";
import { type HistoryEntry, hasStamps, parseHistory } from "./shell-history.js";
import { TranscriptReader } from "./transcript.js";

export interface Corpus {
  inputs: Input[];
  /** How much was left out: truncated or unknown lines, unknown files, and commands too long to ask RTK about. */
  skipped: number;
}

const COMMAND_FILES: FileKind = {
  name: ".sh or .jsonl file",
  pattern: /\.(sh|(jsonl|ndjson)(\.zst)?|bash_history|zsh_history)$/i,
};
const MOST_LINES = 1_000_000;
// These patterns must match the start of JSON, but not shell commands such as `[ -f x ]` and `{ ls; }`.
const OPENS_OBJECT = /^\s*\{\s*("|\}|$)/;
const OPENS_ARRAY = /^\s*\[\s*("(?:[^"\\]|\\.)*"\s*(,|\]\s*$|$)|\{|\]|$)/;

function parseArray(lines: Line[], file: string): HistoryEntry[] {
  let items: unknown[];
  try {
    items = JSON.parse(lines.map(({ text }) => text).join("\n"));
  } catch (error) {
    throw new UnknownFile(`${file}: not valid JSON: ${describeError(error)}`);
  }
  // A JSON string cannot span lines, so counting the strings on each line gives each item's line number.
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

/**
 * Parses a file that is not JSON Lines: a case file, a JSON array, a shell history, or a list of one command a line.
 */
function parseText(lines: Line[], file: string, opening: string, transcripts: TranscriptReader): Input[] {
  const name = basename(file);
  const isNamedHistory = /hist/i.test(name) && !/\.sh$/i.test(name);
  const hasCases = lines.some(({ text }) => isTitle(text));
  // A history can contain what looks like a case's title, if someone typed `### note` or pasted it in a heredoc.
  const isHistory = hasCases ? isNamedHistory && !/^\s*#(?!\d)/.test(opening) : isNamedHistory || hasStamps(lines);
  const notText = isHistory ? undefined : lines.find(({ bytes }) => !isUtf8(bytes) || bytes.includes(0));
  if (notText) throw new UnknownFile(notUtf8(`${file}:${notText.number}`).message);
  const texts = lines.map(({ text }) => text);
  if (!isHistory && (hasCases || texts.some((text) => /^\s*#>/.test(text)))) return parseCases(texts, file);
  if (!isHistory && (/\.sh$/i.test(name) || opening.startsWith("#!"))) {
    const code = lines.find(({ text }) => !/^\s*(#|$)/.test(text));
    if (code) throw new UnknownFile(`${file}:${code.number}: expected a case's "### title"; a script is not read`);
  }
  const isArray = OPENS_ARRAY.test(opening);
  // Plain text on standard input may be a shell history, so it is treated as private too.
  const origin = isHistory || (file === displayName("-") && !isArray) ? "history" : "list";
  const entries = isArray ? parseArray(lines, file) : parseHistory(lines, name);
  const readable = entries.filter((entry) => entry.readable);
  transcripts.skipped.unreadable += entries.length - readable.length;
  return readable.map(({ command, line }) => ({ command, source: { file, line }, topic: topicOf(file), origin }));
}

/** Reads one file, whose format is chosen from its name and its first line that is not blank. */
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
  const unknownFiles: { error: UnknownFile; hidden: boolean }[] = [];
  for (const { path, named } of findFiles(args, COMMAND_FILES)) {
    try {
      lists.push(await readFile(path, transcripts));
    } catch (error) {
      if (named || !(error instanceof UnknownFile)) throw error;
      unknownFiles.push({ error, hidden: /(^|\/)\.[^./]/.test(path) });
    }
  }
  for (const { error, hidden } of unknownFiles) {
    if (!hidden && transcripts.calls.length === 0) throw error;
    note(`skipped ${error.message}`);
  }
  const all = lists.flat();
  const long = all.find((input) => !isPrivate(input) && !fits("hook", input.command));
  if (long) throw new SetupError(`${long.source?.file}:${long.source?.line}: ${TOO_LONG}`);
  const inputs = all.filter((input) => !isPrivate(input) || fits("hook", input.command));
  if (inputs.length === 0) throw new SetupError(`${args.map(displayName).join(", ")}: no commands found`);
  const { unreadable, unknown } = transcripts.skipped;
  return { inputs, skipped: unreadable + unknown + unknownFiles.length + all.length - inputs.length };
}

/**
 * The cases that ship with this package. Their paths are relative to the package, so that no report shows a local path.
 */
export async function builtInCases(): Promise<Input[]> {
  const { inputs } = await readCorpus([packageFile("cases")]);
  return inputs.map((input) => ({
    ...input,
    builtIn: true,
    source: input.source && { ...input.source, file: `cases/${input.topic}.sh` },
  }));
}

// Two programs, so that a config that excludes one still leaves one that is rewritten.
const PROGRAMS_TRIED = [CONTROLS.first, CONTROLS.shortest];

const ASKED: Record<string, (text: string) => string[]> = {
  commands: (text) => [text, `${text} | head`],
  wrappers: (text) => PROGRAMS_TRIED.map((command) => text.replace("@", command)),
  consumers: (text) => PROGRAMS_TRIED.map((command) => `${command} | ${text}`),
};

export function vocabularyInputs(): Input[] {
  const wrappers = WRAPPER_EXAMPLES.map((text) => ({ section: "wrappers", text: `${text} @`, line: 0 }));
  return [...readVocabulary(), ...wrappers].flatMap(({ section, text, line }) =>
    (ASKED[section]?.(text) ?? []).map((command) => ({
      ...generatedInput(command),
      source: line ? { file: VOCABULARY_FILE, line } : null,
      builtIn: true,
    })),
  );
}

export const builtInInputs = async (): Promise<Input[]> => [...(await builtInCases()), ...vocabularyInputs()];
