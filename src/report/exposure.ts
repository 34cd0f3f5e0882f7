import { abridge } from "../base/escape.js";
import { uniqueBy } from "../base/lists.js";
import { describeLocation } from "../base/paths.js";
import type { Row } from "../base/rows.js";
import { count } from "../base/words.js";
import { isError } from "../checks/check.js";
import { commandOf, type FindingGroup, groupFindings } from "../checks/groups.js";
import { type Finding, sourceOf } from "../checks/index.js";
import { DISABLED } from "../rtk/controls.js";
import { worstFirst } from "../rtk/probes/results.js";
import { isSecret, withheld } from "./findings.js";
import { pricedRows } from "./remedies.js";
import type { Entry } from "./report.js";

const MOST_SHOWN = 3;

/** A warning that a user's command is like one of our probes on which RTK misleads, or changes the call. */
export const isExposure = (finding: Finding): boolean =>
  (finding.kind === "output-changed" || finding.kind === "call-changed") && !isError(finding) && !finding.known;

/** A loss of detail, such as a commit's hash, is left to `--verbose`. */
export const isHarmful = (finding: Finding): boolean => isExposure(finding) && finding.harm !== "detail";

/** The worst few faults, each on another command. Of equally harmful ones, those that most commands have come first. */
const worstOf = (findings: Finding[]): FindingGroup[] =>
  uniqueBy(
    groupFindings(findings.filter(isHarmful)).sort((a, b) => worstFirst(a[0], b[0]) || b.length - a.length),
    ([first]) => commandOf(first),
  ).slice(0, MOST_SHOWN);

/** The findings whose remedies the entry offers. */
export const exposureExamples = (findings: Finding[]): Finding[] => worstOf(findings).map(([first]) => first);

/** Nearly every project has such commands, so they all share one short entry. The worst faults are its examples. */
export function exposureEntries(findings: Finding[], { noun = "command", withFlags = true } = {}): Entry[] {
  const total = new Set(
    findings.filter(isHarmful).map(({ subject }) => ("command" in subject ? subject.command : subject)),
  ).size;
  const shown = worstOf(findings);
  const title = `RTK can mislead the agent on ${count(total, noun)} of yours${total > shown.length ? "; the worst faults are below" : ""}. For exact output, put \`${DISABLED}\` before each command of the call, or add the command to exclude_commands`;
  const rows = shown.map(([first]): Row => {
    const source = isSecret(first) ? null : sourceOf(first);
    const place = source ? ` (${describeLocation(source)})` : "";
    return ["", `${abridge(commandOf(first), 50)}${place}: ${first.message} [${first.cause}]`, { prose: true }];
  });
  const remedies = pricedRows(shown.flat(), withFlags);
  const shared = findings.some(isSecret) ? withheld(title) : undefined;
  return total > 0 ? [{ level: "warning", title, rows: [...rows, ...remedies], shared }] : [];
}
