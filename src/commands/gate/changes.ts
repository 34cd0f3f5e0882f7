import { byText } from "../../base/lists.js";
import { findBreaks } from "../../checks/broken-rewrite/find-breaks.js";
import { isError } from "../../checks/check.js";
import type { Direction } from "../../checks/difference.js";
import { repliesDiffer } from "../../checks/release-changed/index.js";
import type { Input } from "../../corpus/input.js";
import { type Group, groupByCause } from "../../engine/groups.js";
import type { Examined } from "../../engine/result.js";
import { agree, type Reply, textOf } from "../../rtk/reply.js";
import type { RtkConfig } from "../../rtk/rtk-config.js";
import type { Classify } from "../../shell/classify.js";

/** One command whose answer has changed. */
export interface Change {
  command: string;
  kind: Direction;
  /** The rewrite, or null. */
  before: string | null;
  after: string | null;
  source: Input["source"];
  /** Which side denies the command, if one does. */
  denied?: "before" | "after";
  /** The behaviour that it is reported under. */
  cause?: string;
}

/** A change with the result that it is from. */
export interface Changed {
  command: string;
  change: Change;
  result: Examined;
}

function changedFrom(result: Examined, old: Reply, now: Reply): Changed {
  const { command, source } = result;
  const [before, after] = [textOf(old), textOf(now)];
  const kind = (before === null) === (after === null) ? "changed" : before === null ? "gained" : "lost";
  const denied = old.kind === "denied" ? "before" : now.kind === "denied" ? "after" : undefined;
  return { command, result, change: { command, kind, before, after, source, denied } };
}

export const hookChanges = (results: Examined[]): Changed[] =>
  results.flatMap((result) =>
    result.baseline && result.findings.some(({ kind }) => kind === "release-changed")
      ? changedFrom(result, result.baseline.hook, result.actual)
      : [],
  );

/** The changes in `hook check` that are not just the hook's own change showing through. */
export const checkChanges = (results: Examined[], classify: Classify): Changed[] =>
  results.flatMap((result) => {
    const { command, baseline, actual, check } = result;
    if (!baseline?.check || !check) return [];
    const follows = agree(command, baseline.hook, baseline.check, classify) && agree(command, actual, check, classify);
    return !follows && repliesDiffer(command, baseline.check, check, classify)
      ? changedFrom(result, baseline.check, check)
      : [];
  });

/** The changes that bring, or mend, one kind of broken rewrite. */
export type BreakGroup = Group<Changed> & { kind: "newly broken" | "mended" };

export function groupBreaks(changes: Changed[], classify: Classify, config?: RtkConfig | null): BreakGroup[] {
  const causesIn = (command: string, rewrite: string | null): string[] =>
    rewrite === null
      ? []
      : findBreaks(classify(command), classify(rewrite), classify, config)
          .filter(isError)
          .map(({ cause }) => cause);
  const causes = new Map(
    changes.map((one) => [one, [one.change.before, one.change.after].map((text) => causesIn(one.command, text))]),
  );
  return (["newly broken", "mended"] as const).flatMap((kind) =>
    groupByCause(changes, (one) => {
      const [old = [], now = []] = causes.get(one) ?? [];
      return kind === "mended"
        ? old.filter((cause) => !now.includes(cause))
        : now.filter((cause) => !old.includes(cause));
    })
      .sort((a, b) => byText(a.cause, b.cause))
      .map((group) => ({ ...group, kind })),
  );
}
