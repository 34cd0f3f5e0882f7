import { abridge } from "../base/escape.js";
import type { Row } from "../base/rows.js";
import { count } from "../base/words.js";
import { isError } from "../checks/check.js";
import { commandOf, type FindingGroup, groupFindings } from "../checks/groups.js";
import { type Finding, isAboutCommand } from "../checks/index.js";
import { DISABLED } from "../rtk/controls.js";
import { isPrivate } from "../subjects/commands/input.js";
import { withheld } from "./findings.js";
import { pricedRows } from "./remedies.js";
import type { Entry } from "./report.js";

const MOST_SHOWN = 2;

/** A warning that a user's command is like one of our probes on which RTK misleads, or changes the call. */
export const isExposure = (finding: Finding): boolean =>
  (finding.kind === "output-changed" || finding.kind === "call-changed") && !isError(finding) && !finding.known;

/** The few causes that most commands have. */
const commonest = (findings: Finding[]): FindingGroup[] =>
  groupFindings(findings)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_SHOWN);

/** The findings whose remedies the entry offers. */
export const exposureExamples = (findings: Finding[]): Finding[] =>
  commonest(findings.filter(isExposure)).map(([first]) => first);

/** Nearly every project has such commands, so they all share one short entry. The commonest causes are its examples. */
export function exposureEntries(findings: Finding[], { noun = "command", withFlags = true } = {}): Entry[] {
  const total = new Set(findings.map(({ subject }) => ("command" in subject ? subject.command : subject))).size;
  const shown = commonest(findings);
  const title = `RTK can mislead the agent on ${count(total, noun)} of yours; \`${DISABLED}\` before each command of a call gives exact output`;
  const rows = shown.map(
    ([first]): Row => ["", `${abridge(commandOf(first), 50)}: ${first.message} [${first.cause}]`, { prose: true }],
  );
  const remedies = pricedRows(shown.flat(), withFlags);
  const isSecret = findings.some((one) => isAboutCommand(one) && isPrivate(one.subject.command.input));
  return total > 0
    ? [{ level: "warning", title, rows: [...rows, ...remedies], shared: isSecret ? withheld(title) : undefined }]
    : [];
}
