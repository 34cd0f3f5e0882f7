import { abridge } from "../../base/escape.js";
import { groupBy } from "../../base/lists.js";
import { rowsOf } from "../../base/rows.js";
import { firstFew } from "../../base/words.js";
import { isError } from "../../checks/check.js";
import type { FindingGroup } from "../../checks/groups.js";
import { type Finding, isAboutCommand, isGap } from "../../checks/index.js";
import { RUNNER_CAUSE, ruleEscaped } from "../../checks/permission-changed/index.js";
import type { Remedy } from "../../checks/remedy.js";
import { remediesOf } from "../../remedies/index.js";
import { evidenceOf, findingEntry, messageOf } from "../../report/findings.js";
import { pricedRows, remedyRows } from "../../report/remedies.js";
import type { Entry } from "../../report/report.js";
import type { RtkFacts } from "../../rtk/describe.js";
import { describeAnswer } from "../../rtk/reply.js";
import type { Rulings } from "../../rtk/rulings.js";

/** If the twins of more rules than this go into one list, those rules share an entry. */
const MOST_APART = 3;
const MOST_NAMED = 4;

/**
 * Groups with the same remedies share an entry. So do the gaps in several permission rules, if exclusions close them,
 * or if many twins go into one list.
 */
export function byRemedy(groups: FindingGroup[]): FindingGroup[][] {
  const remediesIn = (group: FindingGroup): Remedy[] => (isAboutCommand(group[0]) ? remediesOf(group) : []);
  const listOfRemedies = (group: FindingGroup): string => {
    const [remedy] = isGap(group[0]) && isError(group[0]) && group[0].cause !== RUNNER_CAUSE ? remediesIn(group) : [];
    return remedy ? `${remedy.file} ${remedy.list}` : "";
  };
  const byList = groupBy(groups, listOfRemedies);
  const keyOf = (group: FindingGroup): unknown => {
    const list = listOfRemedies(group);
    const isExcluded = remediesIn(group)[0]?.kind === "exclude";
    if (list && (isExcluded || (byList.get(list)?.length ?? 0) > MOST_APART)) return list;
    return (
      remediesIn(group)
        .map(({ id }) => id)
        .sort()
        .join() || (isGap(group[0]) && isError(group[0]) ? "gaps with no remedy" : group)
    );
  };
  return [...groupBy(groups, keyOf).values()];
}

/** Findings with one remedy, in a few lines. */
export function briefEntry(groups: FindingGroup[], rtk: RtkFacts): Entry {
  const [findings, group] = [groups.flat(), groups[0] as FindingGroup];
  // The worst example of a gap is one that runs with no prompt in any mode.
  const isUnasked = (one: Finding): boolean => isGap(one) && (one.details as Rulings).rewritten.permission === "allow";
  const first = group.find(isUnasked) ?? group[0];
  const entry = {
    ...findingEntry(first, { rtk }),
    title: `${messageOf(first)} [${first.cause}]`,
    message: undefined,
    brief: "",
  };
  const remedies = pricedRows(findings);
  if (!isAboutCommand(first)) return { ...entry, rows: [...evidenceOf(first), ...remedies] };
  const { command, actual } = first.subject.command;
  const left = findings.filter((one) => !one.remedies?.length).length;
  const ruleOf = (one: Finding): string => (isGap(one) && ruleEscaped(one.details as Rulings)?.text) || "";
  const nameOf = (one: Finding): string => `${ruleOf(one)} ${one.cause === first.cause ? "" : `[${one.cause}]`}`.trim();
  const others = [...new Set([first, ...findings].map(nameOf))].slice(1);
  return {
    ...entry,
    brief: abridge(command, 60),
    rows: rowsOf(
      [
        actual.kind === "unchanged" ? "command" : "rewrite",
        `${command}${actual.kind === "unchanged" ? "" : ` → ${describeAnswer(actual)}`}${findings.length > 1 ? `  (and ${findings.length - 1} more)` : ""}`,
      ],
      others.length > 0 && ["likewise", firstFew(others, MOST_NAMED), { prose: true }],
      ...(remedies.length > 0 ? remedies : remedyRows(first)),
      remedies.length > 0 &&
        first.cause === "allow-becomes-ask" && [
          "",
          `${left} of these ${findings.length} would still prompt`,
          { prose: true },
        ],
      remedies.length > 0 &&
        isGap(first) &&
        isError(first) &&
        left > 0 && ["", `it does not close the gap for ${left} of these ${findings.length}`, { prose: true }],
    ),
  };
}
