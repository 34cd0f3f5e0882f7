import { agree, type Reply, textOf } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import type { Input } from "../../subjects/commands/input.js";
import type { Direction } from "../difference.js";
import type { CommandRecord } from "../snapshot.js";
import { repliesDiffer } from "./index.js";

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
  result: CommandRecord;
}

function changedFrom(result: CommandRecord, old: Reply, now: Reply): Changed {
  const { command, source } = result;
  const [before, after] = [textOf(old), textOf(now)];
  const kind = (before === null) === (after === null) ? "changed" : before === null ? "gained" : "lost";
  const denied = old.kind === "denied" ? "before" : now.kind === "denied" ? "after" : undefined;
  return { command, result, change: { command, kind, before, after, source, denied } };
}

export const hookChanges = (changed: CommandRecord[]): Changed[] =>
  changed.flatMap((result) => (result.baseline ? changedFrom(result, result.baseline.hook, result.actual) : []));

/** The commands on which `hook check` changed in another way than the hook did. */
export const checkChanges = (results: CommandRecord[], classify: Classify): Changed[] =>
  results.flatMap((result) => {
    const { command, baseline, actual, check } = result;
    if (!baseline?.check || !check) return [];
    const follows = agree(command, baseline.hook, baseline.check, classify) && agree(command, actual, check, classify);
    return !follows && repliesDiffer(command, baseline.check, check, classify)
      ? changedFrom(result, baseline.check, check)
      : [];
  });
