import { mapWithPauses } from "../base/lists.js";
import type { Reply } from "./reply.js";

/**
 * What RTK makes of one simple command in a few fixed surroundings: its text there, or null if it is left alone.
 *
 * The predictor and the handbook's reader are pure functions of these. Each is first run with frames that note what
 * is asked and answer null, then again with the answers. So it should ask all that it may need before it branches.
 */
export interface Frames {
  /** `X` */
  alone(command: string): string | null;
  /** `X | head` */
  producer(command: string, options?: { consumer?: string; pipe?: string }): string | null;
  /** `CONTROL | X`, or `CONTROL | X | head` in the middle. `passes`: the control ahead of it is rewritten. */
  stage(command: string, place: "middle" | "final", pipe?: string): { text: string | null; passes: boolean };
  /** Whether `CONTROL |& cat` comes back with its operator in two. */
  splitsStderrPipe(): boolean;
}

// Arguments that nobody types, so that a frame is never the whole of a command under test.
export const FRAME_WORD = " frame7919";
const HEAD = "head -n 7919";

export function framesOver(control: string, lookUp: (frame: string) => Reply | undefined): Frames {
  const feeder = control + FRAME_WORD;
  const text = (frame: string): string | null => {
    const reply = lookUp(frame);
    return reply?.kind === "rewritten" ? reply.text : null;
  };
  const changed = (command: string, result: string): string | null =>
    result.trim() === command ? null : result.trim();
  const before = (result: string, consumer: string): string =>
    result.slice(0, result.lastIndexOf("|", result.lastIndexOf(consumer)));
  return {
    alone: text,
    splitsStderrPipe: () => text(`${feeder} |& cat`)?.includes("|&") === false,
    producer(command, { consumer = HEAD, pipe = "|" } = {}) {
      const result = text(`${command} ${pipe} ${consumer}`);
      return result && changed(command, before(result, consumer));
    },
    stage(command, place, pipe = "|") {
      const result = text(`${feeder} ${pipe} ${command}${place === "middle" ? ` | ${HEAD}` : ""}`);
      if (result === null) return { text: null, passes: false };
      const rest = result.slice(result.indexOf(pipe) + pipe.length);
      return {
        text: changed(command, place === "middle" ? before(rest, HEAD) : rest),
        passes: !result.startsWith(feeder),
      };
    },
  };
}

/** Asks RTK about many texts, and answers in the same order. */
export type AskMany = (texts: string[]) => Promise<Reply[]>;

/** Runs `compute` on each item, asking RTK for the frames that it needs in as few rounds as it allows. */
export async function withFrames<T, R>(
  items: readonly T[],
  compute: (item: T, frames: Frames) => R,
  control: string,
  askMany: AskMany,
): Promise<R[]> {
  const replies = new Map<string, Reply | undefined>();
  const results: R[] = [];
  let missing: string[] = [];
  let complete = true;
  const frames = framesOver(control, (frame) => {
    const reply = replies.get(frame);
    if (!reply && !replies.has(frame)) {
      replies.set(frame, undefined);
      missing.push(frame);
    }
    complete &&= reply !== undefined;
    return reply;
  });
  for (let open = [...items.entries()]; open.length > 0; missing = []) {
    const isComplete = await mapWithPauses(open, ([index, item]) => {
      complete = true;
      results[index] = compute(item, frames);
      return complete;
    });
    open = open.filter((_, place) => !isComplete[place]);
    const answers = missing.length > 0 ? await askMany(missing) : [];
    for (const [index, frame] of missing.entries()) replies.set(frame, answers[index]);
  }
  return results;
}
