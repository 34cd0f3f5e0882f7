// The gate's first screen: what an upgrade makes worse, changes, fixes and leaves wrong, in a few lines. GitHub shows it
// too, so it quotes no command of a transcript or a history.

import { abridge } from "../../base/escape.js";
import { uniqueBy } from "../../base/lists.js";
import { describePlaces } from "../../base/paths.js";
import type { Row, Tone } from "../../base/rows.js";
import { count, firstFew, lowerFirst } from "../../base/words.js";
import { isOfStructure } from "../../checks/broken-rewrite/causes.js";
import { isError } from "../../checks/check.js";
import { commandOf } from "../../checks/groups.js";
import { type Finding, isBreak, isGap, needsAction, sourceOf } from "../../checks/index.js";
import { ruleEscaped } from "../../checks/permission-changed/index.js";
import type { ProjectSnapshot } from "../../checks/project-snapshot.js";
import type { FindingChange } from "../../checks/release-changed/diff.js";
import { isBetter, isWorse, remains, type Upgrade } from "../../checks/release-changed/upgrade.js";
import type { ProjectTools } from "../../handbook/verify/question.js";
import { isSecret } from "../../report/findings.js";
import type { RtkFacts } from "../../rtk/describe.js";
import { HARMS } from "../../rtk/probes/results.js";
import { EDITIONS, editionOf } from "../../rtk/releases.js";
import type { Rulings } from "../../rtk/rulings.js";
import { headingOf } from "../../rtk/vocabulary.js";
import { isPrivate } from "../../subjects/commands/input.js";
import type { NotChecked } from "../../subjects/project/log.js";
import { usesCommonTool } from "../../subjects/project/tools.js";

const MOST_NAMED = 4;
const MOST_DESCRIBED = 3;

/** Keeps one cause for each change that RTK made. One misread quote can break calls in three ways, and is one fix. */
export function ofRootCauses(changes: FindingChange[], { answers }: Upgrade): FindingChange[] {
  const behaviourOf = new Map(answers.changes.map(({ command, change }) => [command, change.cause]));
  const firsts = uniqueBy(
    changes.map(({ finding }) => finding),
    ({ cause }) => cause,
  );
  const roots = uniqueBy(firsts, (one) => (isBreak(one) && behaviourOf.get(commandOf(one))) || one.cause);
  return changes.filter(({ finding }) => roots.some(({ cause }) => cause === finding.cause));
}

const callsScript = (one: Finding, project?: ProjectTools): boolean =>
  project?.scriptCalls.includes(commandOf(one)) === true;

/** One error of each cause. A call of one of the project's own scripts is the best example. */
const errorsOf = (changes: FindingChange[], upgrade: Upgrade, project?: ProjectTools): Finding[] =>
  uniqueBy(
    ofRootCauses(changes, upgrade)
      .map(({ finding }) => finding)
      .filter(isError)
      .sort((a, b) => +callsScript(b, project) - +callsScript(a, project)),
    // One runner gets past many rules.
    (one) => `${one.cause} ${isGap(one) ? ruleEscaped(one.details as Rulings)?.text : ""}`,
  );

/**
 * The worst faults on the project's own tools, each in words and with a command, and then a count of the others. A
 * fault of shell syntax needs an unusual command, so those come last.
 */
function describeWorstFaults(
  errors: Finding[],
  project: ProjectTools | undefined,
  most: number,
  isFixed = false,
): string[] {
  const faults = errors.filter((one) => !isGap(one));
  const isOurs = (one: Finding): boolean =>
    one.cause === "package-script"
      ? callsScript(one, project)
      : (project?.uses(commandOf(one)) ?? usesCommonTool(commandOf(one)));
  const rank = (one: Finding): number =>
    isOfStructure(one.cause)
      ? 3
      : one.harm
        ? HARMS.indexOf(one.harm)
        : one.kind === "call-changed" && !one.cause.endsWith("-hidden")
          ? 1
          : 0;
  // Of equally bad faults, that of the project's own linter or test runner says more than one of git.
  const isCommon = (one: Finding): number => Number(usesCommonTool(commandOf(one)));
  const ours = faults
    .filter(isOurs)
    .sort((a, b) => rank(a) - rank(b) || isCommon(a) - isCommon(b) || commandOf(a).length - commandOf(b).length);
  const shown = uniqueBy(ours, (one) => headingOf(commandOf(one)).split(" ")[0]).slice(0, most);
  const [lesser, others] = [ours.length - shown.length, faults.length - ours.length];
  const rest = [
    lesser > 0 &&
      `${count(lesser, "more fault")} that RTK has with ${project ? "this project's tools" : "everyday tools such as git"}`,
    others > 0 && `${shown.length + lesser > 0 ? others : count(others, "fault")} with other tools`,
  ].filter((one) => one !== false);
  return [
    ...shown.map((one) => {
      if (isSecret(one)) return `a command of your transcripts or history [${one.cause}]`;
      const [command, fault] = [
        abridge(commandOf(one), 50),
        lowerFirst(one.message.replace(/\.? Through RTK.*|\.$/s, "")),
      ];
      return isFixed ? `\`${command}\` (the old fault: ${fault})` : `\`${command}\`: ${fault}`;
    }),
    ...(rest.length > 0 ? [`${shown.length > 0 ? "and " : ""}${rest.join(", and ")}`] : []),
  ];
}

/** Lists the changes in what the hook rewrites that touch the project's tools, and counts the rest. */
function aboutRewrites({ answers }: Upgrade, project: ProjectTools | undefined): string[] {
  const all = answers.behaviours.filter(({ isMended }) => !isMended);
  const ours = all.filter(
    ({ construct, changes }) => construct || changes.some(({ command }) => project?.uses(command) ?? true),
  );
  const words = { gained: "now rewrites", lost: "no longer rewrites" } as Record<string, string>;
  const shown = ours.slice(0, MOST_NAMED + 1).map(({ kind, sharedTitle, construct, changes }) => {
    const example = construct && changes.find(({ result }) => !isPrivate(result.input));
    const what = abridge(sharedTitle.replace(/^the (rewrite of|rule for) /, ""), 100);
    return `RTK ${words[kind] ?? `has ${kind}`} ${what}${example ? `, as in \`${abridge(example.command, 40)}\`` : ""}`;
  });
  const rest = all.length - shown.length;
  return [
    ...shown,
    ...(rest > 0
      ? [
          `${shown.length > 0 ? "and " : ""}${count(rest, "change")} ${ours.length > shown.length ? "more, listed below" : "to tools that this project's manifests and instructions do not name"}`,
        ]
      : []),
  ];
}

/** Names the permission rules, as in "calls now get past Bash(git push *)". */
function aboutRules(errors: Finding[], verb: string): string[] {
  const rules = errors
    .filter(isGap)
    .map((one) => ruleEscaped(one.details as Rulings)?.text ?? "a prompt of the agent's own");
  return rules.length > 0 ? [`calls ${verb} get past ${firstFew([...new Set(rules)], MOST_NAMED)}`] : [];
}

function licenceChange({ old }: Upgrade, rtk: RtkFacts): string[] {
  const licenceOf = (version: string): string => EDITIONS[editionOf(version, rtk.edition) ?? "oss"].licence;
  if (!old || licenceOf(old.rtk.version) === licenceOf(rtk.version) || !editionOf(rtk.version)) return [];
  return [
    `the licence is now ${licenceOf(rtk.version)}; --edition oss fetches the build under ${EDITIONS.oss.licence} alone`,
  ];
}

export function summaryOf(
  upgrade: Upgrade,
  { rtk, unlistedCopies = [], leftovers }: ProjectSnapshot,
  ofProject: Finding[],
  skipped: NotChecked[],
  project: ProjectTools | undefined,
): Row[] {
  const { shipped = [] } = upgrade;
  const changes = [...upgrade.changes, ...shipped];
  const statements = ofProject
    .filter((one) => one.kind === "statement-false" && needsAction(one))
    .flatMap((one) => sourceOf(one) ?? []);
  const unlisted = unlistedCopies.filter(({ mendWith }) => mendWith).map(({ file }) => file);
  const lines = (label: string, tone: Tone, texts: string[]): Row[] =>
    texts.map((text, at) => [at === 0 ? label : "", text, { tone, prose: true }]);
  const [added, left] = [
    errorsOf(changes.filter(isWorse), upgrade, project),
    errorsOf(changes.filter(remains), upgrade, project),
  ];
  // A cause that is fixed for one command and remains for another is not gone.
  const gone = errorsOf(
    changes.filter((one) => isBetter(one) && !left.some(({ cause }) => cause === one.finding.cause)),
    upgrade,
    project,
  );
  const worse = [
    ...aboutRules(added, "now"),
    ...describeWorstFaults(added, project, MOST_DESCRIBED),
    ...(statements.length > 0
      ? [
          `${count(statements.length, "statement is", "statements are")} false on this release: ${describePlaces(statements, MOST_NAMED)}`,
        ]
      : []),
    ...(unlisted.length > 0
      ? [`false statements in files that the config does not list: ${firstFew(unlisted, MOST_NAMED)}`]
      : []),
    ...licenceChange(upgrade, rtk),
  ];
  const subcommands = leftovers?.subcommands ?? [];
  const lost = subcommands.flatMap(({ name, change }) => (change === "lost" ? `\`rtk ${name}\`` : []));
  const renamed = [
    ...subcommands.flatMap(({ name, change, successor }) =>
      change === "deprecated"
        ? `\`rtk ${name}\` is ${successor ? `renamed \`rtk ${successor}\`` : "deprecated"}; the old name still works`
        : [],
    ),
    ...(lost.length > 0 ? [`RTK no longer has ${firstFew(lost, MOST_NAMED)}`] : []),
  ];
  return [
    ...lines("worse", "bad", worse.length > 0 ? worse : ["nothing that was checked"]),
    ...lines("changed", "hint", [...aboutRewrites(upgrade, project), ...renamed]),
    ...lines("fixed", "good", [
      ...aboutRules(gone, "no longer"),
      ...describeWorstFaults(gone, project, MOST_DESCRIBED, true),
    ]),
    ...lines("still wrong", "warn", [
      ...aboutRules(left, "still"),
      ...describeWorstFaults(left, project, 2),
      ...(project && left.length > 2 ? ["`rtk-conform doctor` tells which of these your own commands can meet"] : []),
    ]),
    ...lines(
      "not checked",
      "dim",
      skipped.map(({ what, why }) => `${what}: ${why}`),
    ),
  ];
}
