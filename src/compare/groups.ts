import { byText, groupBy, shortestFirst } from "../base/lists.js";
import type { Input } from "../corpus/input.js";
import { type Finding, needsAction, type Result } from "./result.js";

/** The findings of one cause. */
export interface Group {
  finding: Finding;
  /** Shortest command first. */
  members: { result: Result; finding: Finding }[];
  /** The members that a report shows, each confirmed alone. */
  examples: Group["members"];
}

const rank = (finding: Finding): number => (finding.known ? 2 : needsAction(finding) ? 0 : 1);

// Each failed case is a statement of its own; of any other cause, one example tells the story.
const exampleCount = ({ kind, known }: Finding): number => (kind === "case-failed" && !known ? 25 : 1);

/** Errors first, then warnings, then what is known. */
export function groupFindings(results: readonly Result[]): Group[] {
  const all = results.flatMap((result) => result.findings.map((finding) => ({ result, finding })));
  const groups = groupBy(all, ({ finding }) => `${rank(finding)} ${finding.kind} ${finding.cause} ${finding.severity}`);
  return [...groups]
    .sort(([a], [b]) => byText(a, b))
    .map(([, members]) => {
      members.sort((a, b) => shortestFirst(a.result.command, b.result.command));
      const { finding } = members[0] as Group["members"][number];
      return { finding, members, examples: members.slice(0, exampleCount(finding)) };
    });
}

/** An accepted finding that no longer occurs. Without a `source`, the config file accepts it. */
export interface Fixed {
  cause: string;
  source: Input["source"];
}

export function findFixed(inputs: readonly Input[], results: readonly Result[], known: Map<string, string>): Fixed[] {
  const found = new Map(
    results
      .filter(({ findings }) => findings.length > 0)
      .map(({ command, findings }) => [command, findings.map(({ cause }) => cause)]),
  );
  const anywhere = new Set([...found.values()].flat());
  return [
    ...inputs.flatMap(({ command, source, case: stated }) =>
      (stated?.known ?? [])
        .filter(({ cause }) => !found.get(command)?.includes(cause))
        .map(({ cause }) => ({ cause, source })),
    ),
    ...[...known.keys()].filter((cause) => !anywhere.has(cause)).map((cause) => ({ cause, source: null })),
  ];
}
