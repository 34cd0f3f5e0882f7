import { byText, groupBy } from "../../base/lists.js";
import { type FindingKind, isBreak, isGap } from "../../checks/index.js";
import type { ProjectSnapshot } from "../../checks/project-snapshot.js";
import type { Change, Changed } from "../../checks/release-changed/changes.js";
import type { FindingChange } from "../../checks/release-changed/diff.js";
import { isBetter, isWorse, type Upgrade } from "../../checks/release-changed/upgrade.js";
import { publicResults } from "../../checks/result.js";
import type { HandbookRule } from "../../handbook/rule.js";
import { rtkJson } from "../../rtk/describe.js";
import { sentenceOn } from "./entries.js";

const listOfChanges = (some: Changed[]): Change[] => some.map(({ change }) => change);

/** The released names of what became of a broken rewrite. */
function breaksJson({ answers }: Upgrade): object[] {
  const changeOf = new Map(answers.changes.map(({ command, change }) => [command, change]));
  return (["new", "mended"] as const).flatMap((change) => {
    const own = answers.faults.filter((one) => one.change === change && isBreak(one.finding));
    return [...groupBy(own, ({ finding }) => finding.cause)]
      .sort(([a], [b]) => byText(a, b))
      .map(([cause, same]) => ({
        kind: change === "new" ? "newly broken" : change,
        cause,
        count: same.length,
        example: changeOf.get(same[0]?.after.command ?? ""),
      }));
  });
}

/** The released names of what became of a gap in the rules. */
const gapsJson = ({ changes }: Upgrade): object[] =>
  changes
    .filter((one) => isGap(one.finding) && (one.change !== "mended" || isBetter(one)))
    .map((one) => ({
      command: one.after.command,
      change: isWorse(one) ? "opened" : isBetter(one) ? "closed" : "open",
      cause: one.finding.cause,
      before: one.before?.permission ?? null,
      after: one.after.permission,
    }));

/** The faults on our probes that came or went. */
export const probeFaultsJson = (changes: FindingChange[]): object[] =>
  changes.flatMap(({ change, after: { command }, finding: { kind, cause, severity, message } }) =>
    change === "unchanged" ? [] : { command, change, kind, cause, severity, message },
  );

const faultsOfKind = ({ changes }: Upgrade, kind: FindingKind): object[] =>
  probeFaultsJson(changes.filter(({ finding }) => finding.kind === kind));

/** The members of the gate's JSON that tell of the comparison and of the team's files. */
export function gateJson(
  upgrade: Upgrade,
  { rtk, leftovers, unlistedCopies = [], exclusions }: ProjectSnapshot,
  rule: HandbookRule,
): object {
  const { old, answers, results, probes } = upgrade;
  return {
    rtk: rtkJson(rtk),
    from: old?.rtk ?? null,
    results: publicResults(results),
    calls: probes ? { changed: probes.changed, faults: faultsOfKind(upgrade, "call-changed") } : null,
    outputs: probes ? { faults: faultsOfKind(upgrade, "output-changed") } : null,
    permissions: gapsJson(upgrade),
    subcommands: leftovers?.subcommands ?? [],
    staleMentions: leftovers?.mentions ?? [],
    unlistedCopies: unlistedCopies.flatMap(({ hasLine, ...copy }) => (hasLine ? copy : [])),
    behaviours: answers.behaviours.map((behaviour) => {
      const { cause, kind, title, changes, isMended } = behaviour;
      return {
        cause,
        kind,
        title,
        count: changes.length,
        example: changes[0]?.change,
        claim: sentenceOn(behaviour, rule),
        mended: isMended,
      };
    }),
    breaks: breaksJson(upgrade),
    checkChanges: listOfChanges(answers.checkChanges),
    exclusions,
    changes: listOfChanges(answers.changes),
  };
}
