import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { onFile, SetupError } from "../base/errors.js";
import { decodeText, encodingOf } from "../base/text-file.js";
import { formatCase, parseCases } from "./case-file.js";
import type { Case } from "./input.js";

/** Appends the cases whose command the file lacks, with its line ends, and returns how many. */
export function appendCases(path: string, cases: { command: string; case: Case }[]): number {
  return onFile(path, () => {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    if (encodingOf(bytes) !== "utf-8") throw new SetupError(`${path}: cannot append to UTF-16; save it as UTF-8`);
    const before = decodeText(bytes, path);
    const present = new Set(parseCases(before.split(/\r?\n/), path).map(({ command }) => command));
    const fresh = cases.filter(({ command }) => !present.has(command) && present.add(command));
    if (fresh.length === 0) return 0;
    const gap = before === "" ? "" : before.endsWith("\n") ? "\n" : "\n\n";
    const addition = gap + fresh.map((entry) => formatCase(entry.command, entry.case)).join("\n");
    appendFileSync(path, before.includes("\r\n") ? addition.replaceAll("\n", "\r\n") : addition);
    return fresh.length;
  });
}
