import { abridge } from "../../base/escape.js";
import { groupBy, uniqueBy } from "../../base/lists.js";
import { describePlaces } from "../../base/paths.js";
import type { Row, Tone } from "../../base/rows.js";
import { count, firstFew, inWords } from "../../base/words.js";
import { isError } from "../../checks/check.js";
import { type Finding, type FindingKind, isGap, needsAction, sourceOf } from "../../checks/index.js";
import { ruleEscaped } from "../../checks/permission-changed/index.js";
import type { ProjectSnapshot } from "../../checks/project-snapshot.js";
import type { FindingChange } from "../../checks/release-changed/diff.js";
import type { Upgrade } from "../../checks/release-changed/upgrade.js";
import { isBetter, isWorse, remains } from "../../checks/release-changed/upgrade.js";
import type { RtkFacts } from "../../rtk/describe.js";
import { EDITIONS, editionOf } from "../../rtk/releases.js";
import type { Rulings } from "../../rtk/rulings.js";
import type { NotChecked } from "../../subjects/project/log.js";

const MOST_NAMED = 4;

/** How each kind of finding is counted, as in "2 kinds of broken rewrite". */
const NOUNS: Partial<Record<FindingKind, [one: string, many: string]>> = {
  "broken-rewrite": ["kind of broken rewrite", "kinds of broken rewrite"],
  "call-changed": ["fault in how RTK calls a tool", "faults in how RTK calls a tool"],
  "output-changed": ["kind of misleading output", "kinds of misleading output"],
};

/** One error for each cause. */
const errorsOf = (changes: FindingChange[]): Finding[] =>
  uniqueBy(changes.map(({ finding }) => finding).filter(isError), ({ cause }) => cause);

/** Names the permission rules, as in "calls now get past Bash(git push *)". */
function aboutRules(errors: Finding[], verb: string): string[] {
  const rules = errors
    .filter(isGap)
    .map((one) => ruleEscaped(one.details as Rulings)?.text ?? "a prompt of the agent's own");
  return rules.length > 0 ? [`calls ${verb} get past ${firstFew([...new Set(rules)], MOST_NAMED)}`] : [];
}

/** Counts the other errors by kind, and names up to `most` of each kind's causes. */
const aboutOthers = (errors: Finding[], most: number): string[] =>
  [
    ...groupBy(
      errors.filter((one) => !isGap(one)),
      ({ kind }) => kind,
    ),
  ].map(([kind, same]) => {
    const [one, many] = NOUNS[kind] ?? [`${kind} finding`, `${kind} findings`];
    const causes = same.map(({ cause }) => cause);
    return `${count(causes.length, one, many)}${most > 0 ? `: ${firstFew(causes, most)}` : ""}`;
  });

function licenceChange({ old }: Upgrade, rtk: RtkFacts): string[] {
  const licenceOf = (version: string): string => EDITIONS[editionOf(version, rtk.edition) ?? "oss"].licence;
  if (!old || licenceOf(old.rtk.version) === licenceOf(rtk.version) || !editionOf(rtk.version)) return [];
  return [
    `the licence is now ${licenceOf(rtk.version)}; --edition oss fetches the build under ${EDITIONS.oss.licence} alone`,
  ];
}

/** The answer to "is this upgrade safe for us?", in a few lines. */
export function summaryOf(
  upgrade: Upgrade,
  { rtk, unlistedCopies = [] }: ProjectSnapshot,
  ofProject: Finding[],
  skipped: NotChecked[],
): Row[] {
  const { answers, shipped = [] } = upgrade;
  const changes = [...upgrade.changes, ...shipped];
  const statements = ofProject
    .filter((one) => one.kind === "statement-false" && needsAction(one))
    .flatMap((one) => sourceOf(one) ?? []);
  const unlisted = unlistedCopies.filter(({ mendWith }) => mendWith).map(({ file }) => file);
  const lines = (label: string, tone: Tone, texts: string[]): Row[] =>
    texts.map((text) => [label, text, { tone, prose: true }]);
  const [added, left] = [errorsOf(changes.filter(isWorse)), errorsOf(changes.filter(remains))];
  // A cause that is fixed for one command and remains for another is not gone.
  const gone = errorsOf(changes.filter(isBetter)).filter(({ cause }) => !left.some((one) => one.cause === cause));
  const [fixed, standing] = [aboutOthers(gone, MOST_NAMED), aboutOthers(left, 0)];
  const worse = [
    ...aboutRules(added, "now"),
    ...aboutOthers(added, MOST_NAMED),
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
  const changed = answers.behaviours
    .filter(({ isMended }) => !isMended)
    .map(({ kind, sharedTitle }) => `${kind} ${sharedTitle}`);
  return [
    ...lines("worse", "bad", worse.length > 0 ? worse : ["nothing that was checked"]),
    ...lines("better", "good", [...aboutRules(gone, "no longer"), ...fixed.map((text) => `fixed ${text}`)]),
    ...lines(
      "changed",
      "hint",
      changed.length > 0
        ? [
            `besides any fixes, what RTK rewrites changed in ${count(changed.length, "way")}, such as: ${abridge(changed[0] ?? "", 100)}`,
          ]
        : [],
    ),
    ...lines("remains", "warn", [
      ...aboutRules(left, "still"),
      ...(standing.length > 0 ? [`as before, ${inWords(standing)}`] : []),
    ]),
    ...lines(
      "not checked",
      "dim",
      skipped.map(({ what, why }) => `${what}: ${why}`),
    ),
  ];
}
