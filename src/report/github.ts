import { appendFileSync, existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { onFile } from "../base/errors.js";
import { abridge, escapeForTerminal } from "../base/escape.js";
import { groupBy } from "../base/lists.js";
import { gitRootOf, isInside } from "../base/paths.js";
import { markdownFormat } from "./markdown.js";
import { type Entry, entriesIn, type RenderOptions, type Report, shareable } from "./report.js";

// GitHub shows ten annotations of each level for a step, and drops a summary of over 1 MiB.
const MOST_OF_A_LEVEL = 10;
const MOST_SUMMARY_LINES = 600;
const LONGEST_SUMMARY_LINE = 1500;

const data = (text: string): string => escapeForTerminal(text).replaceAll("%", "%25").replaceAll("::", ":\u2060:");
const property = (text: string): string =>
  escapeForTerminal(text).replaceAll("%", "%25").replaceAll(":", "%3A").replaceAll(",", "%2C");

/** The entry's file, from the root of the user's repository, if it lies there. */
function placeOf({ source, builtIn }: Entry): string {
  const root = process.env.GITHUB_WORKSPACE || gitRootOf(".") || ".";
  if (!source || builtIn || !existsSync(source.file) || !isInside(root, resolve(source.file))) return "";
  return `file=${property(relative(root, source.file))},line=${source.line},`;
}

function annotation(entry: Entry): string {
  const { level, word, title, message, rows } = entry;
  const text = [message, ...rows.map((row) => `${row[0]}: ${abridge(row[1], 200)}`)].filter(Boolean).join("; ");
  return `::${level} ${placeOf(entry)}title=${property(abridge(word ? `${word}: ${title}` : title))}::${data(text || title)}`;
}

/** Fails now if the step summary cannot be written, and not after a file of the user's has changed. */
export function requireStepSummary(): void {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY: path } = process.env;
  if (GITHUB_ACTIONS === "true" && path) onFile(path, () => appendFileSync(path, ""));
}

/** On GitHub Actions, writes the step summary, and returns the annotations as lines for the log. */
export function publishToGitHub(report: Report, options: RenderOptions): string[] {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY: path } = process.env;
  if (GITHUB_ACTIONS !== "true" || report.plain !== undefined) return [];
  const shared = shareable(report);
  const summary = markdownFormat(shared, options).filter(({ length }) => length <= LONGEST_SUMMARY_LINE);
  if (path) onFile(path, () => appendFileSync(path, `${summary.slice(0, MOST_SUMMARY_LINES).join("\n")}\n`));
  const entries = entriesIn(shared.sections.filter(({ verbose }) => !verbose)).filter(({ level }) => level !== "known");
  return [...groupBy(entries, ({ level }) => level).values()].flatMap((same) =>
    same.slice(0, MOST_OF_A_LEVEL).map(annotation),
  );
}
