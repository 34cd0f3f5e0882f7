import { fstatSync, writeFileSync } from "node:fs";
import { onFile } from "../base/errors.js";
import { inertJson } from "../report/inert.js";

/** Node's own stream for a file takes a short write for a whole one. */
function write(text: string): Promise<unknown> | undefined {
  if (!fstatSync(1).isFile()) return new Promise((done) => process.stdout.write(text, done));
  onFile("<stdout>", () => writeFileSync(1, text));
}

export function print(lines: string | string[]): void {
  write(`${typeof lines === "string" ? lines : lines.join("\n")}\n`);
}

export const printJson = (document: object): void => print(inertJson(document, 2));

/** GitHub's runner reads both streams, and this one leaves a redirected report clean. */
export function annotate(lines: string[]): void {
  for (const line of lines) process.stderr.write(`${line}\n`);
}

const BUFFER_LENGTH = 1 << 18;

/** Prints any number of lines, never holding them as one string. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  let buffer = "";
  for (const line of lines) {
    buffer += `${line}\n`;
    if (buffer.length < BUFFER_LENGTH) continue;
    await write(buffer);
    buffer = "";
  }
  await write(buffer);
}

/** Prints `head` with one more member: a list of any length, a row to a line. */
export function printJsonRows(head: object, key: string, rows: readonly object[]): Promise<void> {
  function* lines(): Generator<string> {
    yield `${inertJson(head, 2).slice(0, -2)},\n  "${key}": [`;
    for (const [index, row] of rows.entries()) yield `    ${inertJson(row)}${index < rows.length - 1 ? "," : ""}`;
    yield "  ]\n}";
  }
  return printLines(lines());
}
