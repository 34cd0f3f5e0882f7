import { abridge } from "../../base/escape.js";
import { count } from "../../base/numbers.js";
import { isPrivate } from "../../corpus/input.js";
import type { Examined } from "../../engine/result.js";
import { claimAbout, type HandbookRule } from "../../handbook/rule.js";
import { remedyRows, withheld } from "../../report/findings.js";
import { type Entry, type Row, rowsOf } from "../../report/report.js";
import type { Behaviour } from "./behaviours.js";
import type { Changed } from "./changes.js";
import type { Comparison } from "./compare.js";

function changeEntry(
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
    // Of the built-in commands, only the lock's line is worth a look.
    return { title: counted, source: example.result.input.builtIn ? null : example.result.source, rows };
  };
  return {
    level,
    word,
    ...describe(titles[0], () => true),
    shared: describe(titles[1], ({ result }) => !isPrivate(result.input)),
  };
}

export const claimOf = ({ construct }: Behaviour, rule: HandbookRule): string | null =>
  construct && claimAbout(rule, construct);

/** What is newly broken, then the other changes. */
export function changeEntries(
  { behaviours, checkChanges, breaks }: Comparison,
  newlyBroken: Examined[],
  rule: HandbookRule,
  level: Entry["level"],
): Entry[] {
  const checkTitle = "its answers changed, and not just with the hook's";
  const broken = breaks
    .filter(({ kind }) => kind === "newly broken")
    .map(({ kind, cause, members }) => {
      const finding = newlyBroken
        .find(({ command }) => command === members[0].command)
        ?.findings.find((one) => one.cause === cause);
      // Another spelling of a private command holds its secrets.
      const remedy = finding && (finding.remedy || !isPrivate(members[0].result.input)) ? remedyRows(finding) : [];
      return changeEntry(level, kind, [cause, cause], members, [], ...remedy);
    });
  const changed = behaviours
    .filter(({ isMended }) => !isMended)
    .map((behaviour) => {
      const [{ kind, title, sharedTitle, changes, examples }, claim] = [behaviour, claimOf(behaviour, rule)];
      return changeEntry(
        level,
        kind,
        [title, sharedTitle],
        changes,
        examples,
        ...rowsOf(claim && ["handbook", claim, { prose: true }]),
      );
    });
  return [
    ...broken,
    ...changed,
    ...(checkChanges.length > 0 ? [changeEntry(level, "hook check", [checkTitle, checkTitle], checkChanges)] : []),
  ];
}

/** Each command once, though its change may mend several faults. */
export function mendedEntries({ breaks }: Comparison): Entry[] {
  const told = new Set<Changed>();
  return breaks.flatMap(({ kind, cause, members }) => {
    const own = kind === "mended" ? members.filter((one) => !told.has(one) && told.add(one)) : [];
    return own.length > 0 ? changeEntry("notice", kind, [cause, cause], own) : [];
  });
}
