import { byText, groupBy, shortestFirst } from "../base/lists.js";
import { type CommandFinding, type Finding, isAboutCommand, needsAction } from "./index.js";
import type { Examined } from "./result.js";

export const causeKey = (finding: Finding): string =>
  `${finding.known ? 2 : needsAction(finding) ? 0 : 1} ${finding.kind} ${finding.cause} ${finding.severity}`;

export const commandOf = ({ subject }: Finding): string => ("command" in subject ? subject.command.command : "");

export const findingsIn = (results: readonly Examined[]): CommandFinding[] =>
  results.flatMap(({ findings }) => findings);

/** Findings that a report tells as one, with the best example first. */
export type FindingGroup<F extends Finding = Finding> = [F, ...F[]];

/**
 * Errors first, then warnings, then what is known. Commands with one cause are one group, the shortest first. Each
 * statement and each file has words of its own, and so is a group by itself.
 */
export function groupFindings<F extends Finding>(findings: readonly F[]): FindingGroup<F>[] {
  const groups = [
    ...groupBy(findings, (one) => (isAboutCommand(one) ? causeKey(one) : one)).values(),
  ] as FindingGroup<F>[];
  const order = ([first]: FindingGroup<F>): string =>
    isAboutCommand(first) ? causeKey(first) : `${causeKey(first)[0]}~`;
  for (const group of groups) group.sort((a, b) => shortestFirst(commandOf(a), commandOf(b)));
  return groups.sort((a, b) => byText(order(a), order(b)));
}

const MOST_CASES_SHOWN = 25;

/**
 * The findings of a group that a report shows: one example, or many of failed cases, since each case expects something
 * else.
 */
export const examplesOf = <F extends Finding>(group: FindingGroup<F>): F[] =>
  group.slice(0, group[0].kind === "case-failed" && !group[0].known ? MOST_CASES_SHOWN : 1);

/** The results that a report will show. */
export function examplesIn(results: Examined[]): Examined[] {
  const shown = new Set(
    groupFindings(findingsIn(results))
      .flatMap(examplesOf)
      .map(({ subject }) => subject.command),
  );
  return results.filter((result) => shown.has(result));
}
