import { groupBy, shortestFirst } from "../base/lists.js";
import { isError } from "../checks/check.js";
import { commandOf } from "../checks/groups.js";
import { CHECKS, type Finding, isAboutCommand } from "../checks/index.js";
import type { Remedy } from "../checks/remedy.js";
import type { Rtk } from "../rtk/open.js";
import type { MendOptions } from "./search.js";

/** Gives each open finding its remedies. Where a group of errors has none, its first gets an empty list. */
export async function addRemedies(rtk: Rtk, findings: readonly Finding[], options: MendOptions = {}): Promise<void> {
  const isWanted = (finding: Finding): boolean =>
    !finding.known &&
    CHECKS[finding.kind].isMendable === true &&
    (isError(finding) || options.thorough === true || !isAboutCommand(finding));
  const open = findings.filter(isWanted).sort((a, b) => shortestFirst(commandOf(a), commandOf(b)));
  // The search is loaded only when there is something to mend, so that `check` starts quickly.
  if (open.length > 0) await (await import("./search.js")).searchRemedies(rtk, open, options);
}

/** A remedy, with the causes that it mends. */
export type ListedRemedy = Remedy & { causes: string[] };

/** Each remedy once. */
export function remediesOf(findings: readonly Finding[]): ListedRemedy[] {
  const pairs = findings.flatMap(({ cause, known, remedies = [] }) =>
    known ? [] : remedies.map((remedy) => ({ cause, remedy })),
  );
  return [...groupBy(pairs, ({ remedy }) => remedy.id).values()].map((same) => ({
    ...(same[0]?.remedy as Remedy),
    causes: [...new Set(same.map(({ cause }) => cause))],
  }));
}
