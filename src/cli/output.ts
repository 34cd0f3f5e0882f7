import { inertJson } from "../report/inert.js";

export function print(lines: string | string[]): void {
  process.stdout.write(`${typeof lines === "string" ? lines : lines.join("\n")}\n`);
}

export const printJson = (document: object): void => print(inertJson(document, 2));

const ROWS_PER_WRITE = 1000;

/** Prints `head` with one more member, a list of any length, a row to a line and never as one string. */
export async function printJsonRows(head: object, key: string, rows: readonly object[]): Promise<void> {
  const write = (text: string): Promise<unknown> => new Promise((done) => process.stdout.write(text, done));
  await write(`${inertJson(head, 2).slice(0, -2)},\n  "${key}": [`);
  for (let at = 0; at < rows.length; at += ROWS_PER_WRITE) {
    const lines = rows.slice(at, at + ROWS_PER_WRITE).map((row) => `\n    ${inertJson(row)}`);
    await write(`${at > 0 ? "," : ""}${lines.join(",")}`);
  }
  await write("\n  ]\n}\n");
}
