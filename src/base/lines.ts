import { createReadStream } from "node:fs";
import { describeError, SetupError } from "./errors.js";
import { encodingOf } from "./text-file.js";

export const LONGEST_LINE = 64 << 20;

export interface Line {
  /** Without its line end. Bytes that are not UTF-8 show as U+FFFD. */
  text: string;
  number: number;
  bytes: Buffer;
}

export const displayName = (path: string): string => (path === "-" ? "<stdin>" : path);

/** Decompresses a zstd stream, since Codex can compress its old transcripts. */
async function* decompressed(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const ready: Buffer[] = [];
  const zstd = new (await import("fzstd")).Decompress((part) => ready.push(Buffer.from(part)));
  for await (const chunk of chunks) {
    zstd.push(chunk);
    yield* ready.splice(0);
  }
  zstd.push(new Uint8Array(), true);
  yield* ready;
}

async function* utf8Chunks(path: string): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  try {
    const stream = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 1 << 18 });
    for await (const chunk of /\.zst$/i.test(path) ? decompressed(stream) : stream) {
      if (decoder === undefined) decoder = encodingOf(chunk) === "utf-8" ? null : new TextDecoder(encodingOf(chunk));
      yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    }
  } catch (error) {
    throw new SetupError(`${displayName(path)}: ${describeError(error)}`);
  }
}

function lineOf(bytes: Buffer, number: number): Line {
  const text = bytes.toString();
  // Files that were joined with `cat` have a byte order mark on later lines too.
  const bare = text.slice(text[0] === "\ufeff" ? 1 : 0, text.endsWith("\r") ? -1 : undefined);
  return { text: bare, number, bytes };
}

/**
 * Streams a file, or standard input for `-`. Reads UTF-8 and UTF-16, with LF or CRLF. A lone CR ends a line only in a
 * file with no LF.
 */
export async function* readLines(path: string): AsyncGenerator<Line> {
  let parts: Buffer[] = [];
  let held = 0;
  let number = 1;
  for await (const chunk of utf8Chunks(path)) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      const last = chunk.subarray(start, end);
      yield lineOf(held > 0 ? Buffer.concat([...parts, last]) : last, number++);
      [parts, held, start] = [[], 0, end + 1];
    }
    parts.push(chunk.subarray(start));
    held += chunk.length - start;
    if (held > LONGEST_LINE) throw new SetupError(`${displayName(path)}:${number}: the line is over 64 MiB`);
  }
  if (held === 0) return;
  const last = lineOf(Buffer.concat(parts), number);
  // If the file has no LF at all, its lines may end in a bare CR.
  for (const part of number === 1 ? last.bytes.toString("latin1").split("\r") : [null])
    yield part === null ? last : lineOf(Buffer.from(part, "latin1"), number++);
}
