import { appendFileSync } from "node:fs";
import { onFile } from "../base/errors.js";
import type { Group } from "../compare/groups.js";
import type { Input } from "../corpus/input.js";
import { brief, inert } from "./inert.js";

export interface Annotation {
  level: "error" | "warning" | "notice";
  title: string;
  message: string;
  source?: Input["source"];
}

// GitHub shows ten of each level for a step, and drops a summary of over 1 MiB.
const MOST_ANNOTATIONS = 30;
const MOST_SUMMARY_LINES = 600;

const data = (text: string): string => inert(text).replaceAll("%", "%25").replaceAll("::", ":\u2060:");
const property = (text: string): string =>
  inert(text).replaceAll("%", "%25").replaceAll(":", "%3A").replaceAll(",", "%2C");

export function workflowCommand({ level, title, message, source }: Annotation): string {
  const place = source ? `file=${property(source.file)},line=${source.line},` : "";
  return `::${level} ${place}title=${property(title)}::${data(message)}`;
}

export const findingAnnotations = (groups: Group[]): Annotation[] =>
  groups
    .flatMap(({ examples }) => examples)
    .filter(({ finding }) => !finding.known)
    .map(({ finding, result }) => ({
      level: finding.severity,
      title: `${finding.kind} [${finding.cause}]`,
      message: `${brief(finding.message, 300)}: ${brief(result.command)}`,
      source: result.source,
    }));

/** On GitHub Actions, writes the step summary, and returns the annotations as lines for the log. */
export function publishToGitHub(annotations: () => Annotation[], markdown: () => string[]): string[] {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY: path } = process.env;
  if (GITHUB_ACTIONS !== "true") return [];
  if (path) onFile(path, () => appendFileSync(path, `${markdown().slice(0, MOST_SUMMARY_LINES).join("\n")}\n\n`));
  return annotations().slice(0, MOST_ANNOTATIONS).map(workflowCommand);
}
