import { abridge } from "../../base/escape.js";
import { groupBy, uniqueBy } from "../../base/lists.js";
import { type Row, rowsOf } from "../../base/rows.js";
import { count } from "../../base/words.js";
import { describeRun } from "../../checks/call-changed/index.js";
import { isError } from "../../checks/check.js";
import { isGap } from "../../checks/index.js";
import { describePermission } from "../../checks/permission-changed/index.js";
import type { SubcommandChange } from "../../checks/project-snapshot.js";
import type { Behaviour } from "../../checks/release-changed/behaviours.js";
import type { Changed } from "../../checks/release-changed/changes.js";
import type { FindingChange } from "../../checks/release-changed/diff.js";
import { type Acceptance, atTheGate, type Comparison, isWorse } from "../../checks/release-changed/upgrade.js";
import { type HandbookRule, REFERENCE_RULE, sentenceAbout } from "../../handbook/rule.js";
import { alsoRows, findingEntry, titleOf, withheld } from "../../report/findings.js";
import type { Entry } from "../../report/report.js";
import type { RtkFacts } from "../../rtk/describe.js";
import { describeAnswer } from "../../rtk/reply.js";
import { isPrivate } from "../../subjects/commands/input.js";

/** The findings that fare alike, by cause. `word` tells how: new, fixed or remains. */
export function changeEntries(changes: FindingChange[], word: string, rtk: RtkFacts, acceptance: Acceptance): Entry[] {
  return [...groupBy(changes, ({ finding }) => `${finding.kind} ${finding.cause}`).values()].map((same) => {
    const [first, ...rest] = same as [FindingChange, ...FindingChange[]];
    const finding = atTheGate(first, acceptance);
    const isMended = first.change === "mended";
    const other = isMended ? first.after : first.change === "new" && first.before;
    const state =
      other &&
      !other.input.outputRuns &&
      (other.input.call
        ? describeRun(other.run)
        : isGap(finding)
          ? describePermission(other.permission)
          : describeAnswer(other.actual));
    const rows = [
      ...rowsOf(state && [isMended ? "now" : "before", state]),
      ...alsoRows(
        finding,
        rest.map((one) => one.finding),
      ),
    ];
    const entry = findingEntry(finding, { rtk }, ...rows);
    if (isMended)
      return {
        ...entry,
        word,
        level: "notice",
        message: `before this release, ${finding.message}`,
        rows: entry.rows.slice(0, -1).map(([label, ...rest]): Row => [label === "actual" ? "before" : label, ...rest]),
      };
    return { ...entry, word, level: entry.level === "known" ? "notice" : entry.level };
  });
}

/** Commands whose answers changed in one way, with the best example. GitHub gets one that is not private. */
function answersEntry(
  level: Entry["level"],
  word: string,
  titles: [own: string, shared: string],
  changes: Changed[],
  also: Changed[] = [],
  ...more: Row[]
): Entry {
  const describe = (title: string, isShown: (changed: Changed) => boolean) => {
    const example = changes.find(isShown);
    const side = (name: "before" | "after"): Row => [
      name,
      example?.change.denied === name ? "denied" : (example?.change[name] ?? "unchanged"),
    ];
    const others = also
      .filter((one) => one !== example && isShown(one))
      .map(({ command }): Row => ["also", abridge(command, 100)]);
    const counted = `${title} (${count(changes.length, "command")})`;
    if (!example) return withheld(counted);
    const rows: Row[] = [["example", example.command], side("before"), side("after"), ...others, ...more];
    // A line of our own case files would tell the user nothing, so a built-in command gets no place.
    return { title: counted, source: example.result.input.builtIn ? null : example.result.source, rows };
  };
  return {
    level,
    word,
    ...describe(titles[0], () => true),
    shared: describe(titles[1], ({ result }) => !isPrivate(result.input)),
  };
}

/** The sentence of the RTK paragraph that a behaviour touches. */
export const sentenceOn = ({ construct }: Behaviour, rule: HandbookRule): string | null =>
  construct && sentenceAbout(rule, construct);

/**
 * One entry for each behaviour that changed. One that only mends a fault is left out, since the report lists it as
 * fixed.
 */
export function behaviourEntries(
  { behaviours, checkChanges }: Comparison,
  rule: HandbookRule,
  level: Entry["level"],
): Entry[] {
  const checkTitle = "its answers changed, and not just with the hook's";
  const changed = behaviours
    .filter(({ isMended }) => !isMended)
    .map((behaviour) => {
      // Someone who has no handbook is not told of one.
      const statement = rule !== REFERENCE_RULE && sentenceOn(behaviour, rule);
      const { kind, title, sharedTitle, changes, examples } = behaviour;
      return answersEntry(
        level,
        kind,
        [title, sharedTitle],
        changes,
        examples,
        ...rowsOf(statement && ["your files say", statement, { prose: true }]),
      );
    });
  return [
    ...changed,
    ...(checkChanges.length > 0 ? [answersEntry(level, "hook check", [checkTitle, checkTitle], checkChanges)] : []),
  ];
}

/** RTK's own commands that came or went. Where the team's files use one, that is a finding as well. */
export function subcommandEntries(changes: SubcommandChange[]): Entry[] {
  const notice = (word: string, title: string): Entry => ({ level: "notice", word, title, rows: [] });
  const gained = changes.flatMap(({ change, name }) => (change === "gained" ? `rtk ${name}` : []));
  return [
    ...changes.flatMap(({ name, change, successor }) =>
      change === "gained" ? [] : notice(change, `rtk ${name}${successor ? `, which is now rtk ${successor}` : ""}`),
    ),
    ...(gained.length > 0 ? [notice("gained", `the subcommands ${gained.join(", ")}`)] : []),
  ];
}

/** A line for each new fault in the shipped results of the probes. */
export const shippedEntries = (changes: FindingChange[]): Entry[] =>
  uniqueBy(
    changes.filter((one) => isWorse(one) && isError(one.finding)),
    ({ finding }) => finding.cause,
  ).map(({ finding, after }) => ({
    level: "notice",
    word: "new",
    title: titleOf(finding),
    message: `\`${after.command}\`: ${finding.message}`,
    rows: [],
  }));
