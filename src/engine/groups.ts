import { byText, groupBy, shortestFirst } from "../base/lists.js";
import { type Finding, needsAction } from "../checks/index.js";
import type { Examined } from "./result.js";

/** The items that share a cause. */
export interface Group<T> {
  cause: string;
  /** Shortest command first. */
  members: [T, ...T[]];
}

/** An item is in the group of each of its causes. */
export function groupByCause<T extends { command: string }>(
  items: readonly T[],
  causesOf: (item: T) => string[],
): Group<T>[] {
  const pairs = items.flatMap((item) => [...new Set(causesOf(item))].map((cause) => ({ cause, item })));
  return [...groupBy(pairs, ({ cause }) => cause)].map(([cause, group]) => ({
    cause,
    members: group.map(({ item }) => item).sort((a, b) => shortestFirst(a.command, b.command)) as [T, ...T[]],
  }));
}

/** One finding on one command. */
export interface Occurrence<T extends Examined = Examined> {
  command: string;
  result: T;
  finding: Finding;
}

export const causeKey = (finding: Finding): string =>
  `${finding.known ? 2 : needsAction(finding) ? 0 : 1} ${finding.kind} ${finding.cause} ${finding.severity}`;

/** Errors first, then warnings, then what is known. */
export function groupFindings<T extends Examined>(results: readonly T[]): Group<Occurrence<T>>[] {
  const all = results.flatMap((result) =>
    result.findings.map((finding) => ({ command: result.command, result, finding })),
  );
  return groupByCause(all, ({ finding }) => [causeKey(finding)]).sort((a, b) => byText(a.cause, b.cause));
}

const MOST_CASES_SHOWN = 25;

/** Each failed case is a statement of its own. Of any other cause, one example tells the story. */
export function examplesOf<T extends Occurrence>({ members }: Group<T>): T[] {
  const [{ finding }] = members;
  return members.slice(0, finding.kind === "case-failed" && !finding.known ? MOST_CASES_SHOWN : 1);
}

export const examplesIn = (results: Examined[]): Examined[] =>
  groupFindings(results).flatMap((group) => examplesOf(group).map(({ result }) => result));
