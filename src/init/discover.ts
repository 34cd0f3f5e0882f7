import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { byText } from "../base/lists.js";
import type { HandbookFile } from "../config/settings.js";
import { findCopies } from "../handbook/find.js";

const DOCUMENTS = ["**/*.{md,mdc,mdx,markdown,txt,rst,adoc}", "**/.{cursorrules,windsurfrules,clinerules}"];
const CHECKSUMS = ["**/SHA256SUMS{,.txt}", "**/*.sha256"];
const IGNORED = [
  "**/{.git,node_modules,.venv,venv,vendor,target,dist,.cache}/**",
  "**/.claude/{worktrees,rtk-conform}/**",
];
const LARGEST_BYTES = 4 << 20;

function contents(path: string): string {
  try {
    return statSync(path).size <= LARGEST_BYTES ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

/** The documents under the current folder that hold the line, each with a checksum file that lists it. */
export async function findHandbooks(label: string | undefined): Promise<HandbookFile[]> {
  const find = async (patterns: string[]): Promise<string[]> =>
    (await glob(patterns, { dot: true, ignore: IGNORED, followSymbolicLinks: false })).sort(byText);
  const lists = (await find(CHECKSUMS)).map((path) => ({
    path,
    listed: [...contents(path).matchAll(/^\ufeff?[0-9a-f]{64} [ *](.+?)\r?$/gim)].map(([, name = ""]) =>
      resolve(join(dirname(path), name)),
    ),
  }));
  return (await find(DOCUMENTS))
    .filter((path) => findCopies(contents(path), label).length > 0)
    .map((path) => ({ path, checksums: lists.find(({ listed }) => listed.includes(resolve(path)))?.path }));
}
