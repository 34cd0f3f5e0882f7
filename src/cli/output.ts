import { fstatSync, writeFileSync } from "node:fs";
import { onFile } from "../base/errors.js";
import { escapeForTerminal } from "../base/escape.js";
import { FORMATS, type FormatName } from "../report/formats.js";
import { publishToGitHub } from "../report/github.js";
import type { RenderOptions, Report } from "../report/report.js";

export interface OutputFlags {
  format?: FormatName;
  json?: boolean;
  verbose?: boolean;
}

const BUFFER_LENGTH = 1 << 18;

/** Node's own stream for a file takes a short write for a whole one. */
async function write(text: string): Promise<void> {
  if (fstatSync(1).isFile()) onFile("<stdout>", () => writeFileSync(1, text));
  else await new Promise((done) => process.stdout.write(text, done));
}

/** Prints any number of lines, never holding them as one string. */
export async function print(lines: Iterable<string>): Promise<void> {
  let buffer = "";
  for (const line of lines) {
    buffer += `${line}\n`;
    if (buffer.length < BUFFER_LENGTH) continue;
    await write(buffer);
    buffer = "";
  }
  await write(buffer);
}

export function printAside(line: string): void {
  process.stderr.write(`${line}\n`);
}

function renderOptions(name: string, { verbose = false }: OutputFlags): RenderOptions {
  const [{ NO_COLOR, FORCE_COLOR, TERM }, { isTTY, columns }] = [process.env, process.stdout];
  const colored = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : isTTY === true && TERM !== "dumb");
  return {
    name: `rtk-conform ${name}`,
    verbose,
    colored,
    width: (isTTY && columns) || Infinity,
    seconds: process.uptime(),
  };
}

export const render = async (report: Report, name: string, flags: OutputFlags): Promise<Iterable<string>> =>
  FORMATS[flags.json ? "json" : (flags.format ?? "text")](report, renderOptions(name, flags));

/** Prints the report, and sets the exit code. With `publishes`, GitHub Actions gets it too. */
export async function deliver(report: Report, name: string, flags: OutputFlags, publishes = false): Promise<void> {
  const annotations = publishes ? publishToGitHub(report, renderOptions(name, flags)) : [];
  if (report.plain !== undefined && !flags.json) for (const line of report.heading) printAside(escapeForTerminal(line));
  await print(await render(report, name, flags));
  // GitHub's runner reads both streams, and this one leaves a redirected report clean.
  annotations.forEach(printAside);
  process.exitCode = report.ok ? 0 : 1;
}
