import { byText, groupBy, shortestFirst } from "../base/lists.js";
import type { Direction } from "../compare/difference.js";
import { isBreak } from "../compare/result.js";
import { findBreaks } from "../compare/same-program/index.js";
import { agree } from "../compare/voices.js";
import type { Input } from "../corpus/input.js";
import { type Reply, textOf } from "../rtk/reply.js";
import type { RtkConfig } from "../rtk/rtk-config.js";
import type { Classify } from "../shell/classify.js";
import type { Recorded } from "./lock.js";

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

export function changeOf(
  { command, source }: Pick<Input, "command" | "source">,
  old: Reply,
  now: Reply,
  classify: Classify,
): Change | undefined {
  const denied =
    (old.kind === "denied") === (now.kind === "denied") ? undefined : old.kind === "denied" ? "before" : "after";
  if (!denied && agree(command, old, now, classify)) return undefined;
  const [before, after] = [textOf(old), textOf(now)];
  const kind = (before === null) === (after === null) ? "changed" : before === null ? "gained" : "lost";
  return { command, kind, before, after, source, ...(denied && { denied }) };
}

/** A change in `hook check` that is not just the hook's own change showing through. */
export function checkChangeOf(
  input: Pick<Input, "command" | "source">,
  old: Recorded,
  now: Recorded,
  classify: Classify,
): Change | undefined {
  if (!old.check || !now.check) return undefined;
  const follows =
    agree(input.command, old.hook, old.check, classify) && agree(input.command, now.hook, now.check, classify);
  return follows ? undefined : changeOf(input, old.check, now.check, classify);
}

/** The changes that bring, or mend, one kind of broken rewrite. */
export interface BreakGroup {
  kind: "newly broken" | "mended";
  cause: string;
  changes: Change[];
}

export function groupBreaks(changes: Change[], classify: Classify, config?: RtkConfig | null): BreakGroup[] {
  const entries = changes.flatMap((change) => {
    const shape = classify(change.command);
    const [old = [], now = []] = [change.before, change.after].map((text) =>
      text === null
        ? []
        : findBreaks(shape, classify(text), classify, config)
            .filter(isBreak)
            .map(({ cause }) => cause),
    );
    const only = (kind: BreakGroup["kind"], causes: string[], other: string[]) =>
      causes.filter((cause) => !other.includes(cause)).map((cause) => ({ kind, cause, change }));
    return [...only("newly broken", now, old), ...only("mended", old, now)];
  });
  return [...groupBy(entries, ({ kind, cause }) => `${kind} ${cause}`).values()]
    .map((group) => {
      const { kind, cause } = group[0] as (typeof entries)[number];
      return {
        kind,
        cause,
        changes: group.map(({ change }) => change).sort((a, b) => shortestFirst(a.command, b.command)),
      };
    })
    .sort((a, b) => byText(b.kind, a.kind) || byText(a.cause, b.cause));
}
