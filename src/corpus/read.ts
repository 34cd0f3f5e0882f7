import { describeError, SetupError } from "../base/errors.js";
import { packageFile } from "../base/package-file.js";
import { fits, TOO_LONG } from "../rtk/surfaces.js";
import { parseCases, topicOf } from "./case-file.js";
import type { Input } from "./input.js";
import { displayName, type Line, readLines } from "./lines.js";
import { expandPaths } from "./paths.js";
import { isTranscriptRecord, TranscriptReader } from "./transcript.js";

export interface Corpus {
  inputs: Input[];
  /** Transcript lines that were torn or of an unknown kind, and calls too long to ask about. */
  skipped: number;
}

const notUtf8 = (file: string, { number }: Line): SetupError =>
  new SetupError(`${file}:${number}: not UTF-8 text; save it as UTF-8`);

/** One file of JSON Lines. Its first row of a known shape says whether it is a command list or a transcript. */
class JsonRows {
  readonly inputs: Input[] = [];
  kind: "list" | "transcript" | undefined;
  /** What is wrong with each row so far, should the file not turn out to be a transcript. */
  readonly faults: SetupError[] = [];
  private readonly topic: string;

  constructor(
    private readonly file: string,
    private readonly transcripts: TranscriptReader,
  ) {
    this.topic = topicOf(file);
  }

  add(line: Line): void {
    const source = { file: this.file, line: line.number };
    let row: { command?: unknown; topic?: unknown } | null;
    try {
      row = JSON.parse(line.text);
    } catch (error) {
      this.reject(line, `not a row of JSON: ${describeError(error)}`);
      return;
    }
    this.kind ??= isTranscriptRecord(row) ? "transcript" : typeof row?.command === "string" ? "list" : undefined;
    if (this.kind === "transcript") this.transcripts.add(row, source);
    else if (typeof row?.command !== "string") this.reject(line, 'the row has no "command" string');
    else if (!line.wellFormed) this.faults.push(notUtf8(this.file, line));
    else
      this.inputs.push({
        command: row.command,
        source,
        topic: typeof row.topic === "string" ? row.topic : this.topic,
        origin: "list",
      });
  }

  private reject({ number, text }: Line, why: string): void {
    const hint = /^\s*(\[|\{\s*$)/.test(text) ? '; write one {"command": …} a line' : "";
    if (this.kind === "transcript") this.transcripts.skip();
    else if (this.faults.length < 1000) this.faults.push(new SetupError(`${this.file}:${number}: ${why}${hint}`));
  }
}

/** Returns a fault rather than throwing it for a file that is empty or of no known kind, as some among transcripts are. */
async function readFile(path: string, transcripts: TranscriptReader): Promise<Input[] | SetupError> {
  const file = displayName(path);
  const caseLines: string[] = [];
  let rows: JsonRows | null | undefined = /\.(jsonl|ndjson)$/i.test(path) ? new JsonRows(file, transcripts) : undefined;
  for await (const line of readLines(path)) {
    const blank = line.text.trim() === "";
    if (rows === undefined && !blank) rows = /^\s*[{[]/.test(line.text) ? new JsonRows(file, transcripts) : null;
    if (!rows && !line.wellFormed) throw notUtf8(file, line);
    if (!rows) caseLines.push(line.text);
    else if (!blank) rows.add(line);
    if (rows?.kind === "list" && rows.faults[0]) throw rows.faults[0];
  }
  if (rows?.kind === "transcript") for (const _ of rows.faults) transcripts.skip();
  if (rows?.kind) return rows.inputs;
  const cases = parseCases(caseLines, file);
  return cases.length > 0 ? cases : (rows?.faults[0] ?? new SetupError(`${file}: no commands in it`));
}

/** The commands in case files, command lists and transcripts, named as files, folders, globs or `-`. */
export async function readCorpus(args: string[]): Promise<Corpus> {
  const transcripts = new TranscriptReader();
  const lists: Input[][] = [];
  const strays: SetupError[] = [];
  for (const { path, named } of await expandPaths(args)) {
    const before = transcripts.calls.length;
    const read = await readFile(path, transcripts);
    if (read instanceof SetupError) {
      if (named) throw read;
      strays.push(read);
      continue;
    }
    const calls = transcripts.calls
      .slice(before)
      .map(({ command, source }): Input => ({ command, source, topic: "transcripts", origin: "transcript" }));
    lists.push(read, calls);
  }
  if (strays[0] && transcripts.calls.length === 0) throw strays[0];
  const all = lists.flat();
  const long = all.find(({ command, origin }) => origin !== "transcript" && !fits("hook", command));
  if (long) throw new SetupError(`${long.source?.file}:${long.source?.line}: ${TOO_LONG}`);
  const inputs = all.filter(({ command, origin }) => origin !== "transcript" || fits("hook", command));
  if (inputs.length === 0) throw new SetupError(`${args.map(displayName).join(", ")}: no commands found`);
  const { unreadable, unknown } = transcripts.skipped;
  return { inputs, skipped: unreadable + unknown + strays.length + all.length - inputs.length };
}

/** Their sources are relative to the package, so that no report holds a local path. */
export async function builtInCases(): Promise<Input[]> {
  const { inputs } = await readCorpus([packageFile("cases")]);
  return inputs.map((input) => ({
    ...input,
    source: input.source && { ...input.source, file: `cases/${input.topic}.sh` },
  }));
}
