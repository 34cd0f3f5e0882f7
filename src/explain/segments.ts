import { linesUp } from "../compare/difference.js";
import type { Voices } from "../compare/voices.js";
import { obstaclesTo, onItsOwn } from "../model/reasons.js";
import type { Frames } from "../rtk/frames.js";
import type { Rtk } from "../rtk/open.js";
import { slice } from "../shell/edit.js";
import type { Shape, SimpleCommand } from "../shell/shape.js";
import { exclusionReasons } from "./exclusion.js";
import { obstacleReason } from "./obstacle-reason.js";
import { hiddenBy, ownReason, type Reason } from "./own-reason.js";

/** All that could keep one simple command from being rewritten, before RTK's answer is heard. */
export interface Suspicion {
  command: SimpleCommand;
  own: Reason | null;
  obstacles: Reason[];
}

/** One simple command: what it becomes, or why it stays. The first reason is enough by itself. */
export interface Fate {
  command: SimpleCommand;
  rewrite: string | null;
  reasons: Reason[];
}

export const suspect = (
  { shape, prediction }: Voices,
  command: SimpleCommand,
  frames: Frames,
  rtk: Rtk,
): Suspicion => ({
  command,
  own: ownReason(shape, command, frames, rtk.config?.prefixes ?? []),
  obstacles: obstaclesTo(shape, [command], prediction, frames, rtk.control)
    .flat()
    .map((obstacle) => obstacleReason(shape, obstacle)),
});

/** For a command that RTK rewrites on its own, and that no measured trait blocks. */
function lastResort({ shape, prediction: { expectation } }: Voices, command: SimpleCommand): Reason {
  const [redirect] = command.redirects;
  if (redirect?.start === command.start) {
    return {
      cause: "leading-redirect",
      message: "a redirect ahead of the program hides it",
      blame: hiddenBy(redirect),
    };
  }
  const before = shape.tokens.findLast(({ end, text }) => end <= command.start && text !== "-p");
  if (before?.text === "time") {
    return { cause: "behind-wrapper", message: "RTK does not look behind the wrapper `time`", blame: hiddenBy(before) };
  }
  if (shape.text[command.end] === ")")
    return { cause: "closing-bracket", message: "RTK takes the `)` for part of the last word" };
  const doubt = expectation.kind === "unsure" ? `; it may be misled by ${expectation.reason}` : "";
  return { cause: "unexplained", message: `RTK rewrites this on its own, but not as it is written here${doubt}` };
}

function reasonsFor({ command, own, obstacles }: Suspicion, voices: Voices): Reason[] {
  // A later stage is seldom rewritten whatever it is, so its place is the reason that tells most.
  const place = obstacles.find(({ cause }) => cause.endsWith("-stage"));
  const first = own?.cause === "excluded" || own?.cause === "already-prefixed" ? own : (place ?? own);
  if (first)
    return [
      first,
      ...obstacles.filter(({ blame }) => blame && blame.start >= command.start && blame.start < command.end),
    ];
  return obstacles.length > 0 ? obstacles : [lastResort(voices, command)];
}

const wordsOf = ({ assignments, words }: SimpleCommand): string =>
  [...assignments, ...words].map(({ text }) => text).join(" ");

/** Empty where the rewrite is so broken that its commands no longer line up with those typed. */
export async function fatesOf(rtk: Rtk, voices: Voices, suspicions: Suspicion[], after: Shape): Promise<Fate[]> {
  const { shape } = voices;
  if (!linesUp(shape, after)) return [];
  const declined = suspicions.filter(({ own }) => own && !/^(no-program|already-prefixed|opted-out)$/.test(own.cause));
  const excluded = await exclusionReasons(rtk, [...new Set(declined.map(({ command }) => onItsOwn(shape, command)))]);
  return suspicions.map((suspicion, index) => {
    const { command } = suspicion;
    const now = after.commands[index] ?? command;
    if (wordsOf(now) !== wordsOf(command)) return { command, rewrite: slice(after.text, now), reasons: [] };
    const own = excluded.get(onItsOwn(shape, command)) ?? suspicion.own;
    return { command, rewrite: null, reasons: reasonsFor({ ...suspicion, own }, voices) };
  });
}
