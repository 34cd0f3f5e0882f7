import { SetupError } from "../../base/errors.js";
import { readIfThere } from "../../base/text-file.js";
import { obstacleTo, writeFiles } from "../../base/write-files.js";
import { formatCase, parseCases } from "./case-file.js";
import type { Case } from "./input.js";

/**
 * Appends each case whose command is not yet in the file, using the file's line endings. Returns how many were added.
 */
export function appendCases(path: string, cases: { command: string; case: Case }[]): number {
  const before = readIfThere(path, "data");
  const obstacle = obstacleTo({ path, before });
  if (obstacle) throw new SetupError(`${path}: ${obstacle}`);
  const old = before ?? "";
  const lines = old.replace(/^\ufeff/, "").split(/\r?\n/);
  const present = new Set(parseCases(lines, path).map(({ command }) => command));
  const fresh = cases.filter(({ command }) => !present.has(command) && present.add(command));
  if (fresh.length === 0) return 0;
  const gap = old === "" ? "" : old.endsWith("\n") ? "\n" : "\n\n";
  const addition = gap + fresh.map((entry) => formatCase(entry.command, entry.case)).join("\n");
  writeFiles([{ path, before, after: old + (old.includes("\r\n") ? addition.replaceAll("\n", "\r\n") : addition) }]);
  return fresh.length;
}
