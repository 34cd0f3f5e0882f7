import type { Asker } from "../answers/asker.js";
import { isBreak } from "../compare/result.js";
import { findBreaks } from "../compare/same-program/index.js";
import type { Frames } from "../rtk/frames.js";
import { textOf } from "../rtk/reply.js";
import { applyEdits, contains, slice } from "../shell/edit.js";
import type { Shape } from "../shell/shape.js";
import { RESPELLINGS } from "./respellings.js";
import type { Fate } from "./segments.js";

export interface Advice {
  /** What to do, as an imperative. */
  title: string;
  command: string;
  /** RTK's answer to it. */
  rewrite: string;
  /** How it differs in effect from what was typed; null if it does not. */
  caveat: string | null;
}

/** `whole`: it stands for the whole command, so it must be rewritten further than that was. */
type Candidate = Omit<Advice, "rewrite"> & { whole: boolean };

const MOST_CANDIDATES = 3;
const LONGEST_CANDIDATE = 2000;
const APART = "it no longer depends on the rest of this call";

const wrappings = (text: string): number => text.match(/\brtk /g)?.length ?? 0;

/** A way to have this one command rewritten, at a price. */
function wayOut({ text, pipelines }: Shape, { command, reasons: [reason] }: Fate): Candidate[] {
  const { pipeline, words } = command;
  if (reason?.instead) {
    const edit = {
      start: words[0]?.start ?? command.start,
      end: words.at(-1)?.end ?? command.end,
      text: reason.instead.command,
    };
    return [
      {
        title: "Leave out what hides it",
        command: applyEdits(text, [edit]),
        caveat: reason.instead.caveat,
        whole: true,
      },
    ];
  }
  if (!reason?.blame || command !== pipeline.stages[0] || reason.cause === "opted-out") return [];
  if (!contains(pipeline, reason.blame)) {
    return [{ title: "Give this segment its own call", command: slice(text, pipeline), caveat: APART, whole: false }];
  }
  const [, consumer] = pipeline.stages;
  if (!consumer) return [];
  const caveat = `its output no longer goes through \`${text.slice(consumer.start, pipeline.end)}\`${pipelines.length > 1 ? `, and ${APART}` : ""}`;
  return [{ title: "Run it without the pipe", command: slice(text, command), caveat, whole: false }];
}

function candidatesFor(shape: Shape, fates: Fate[]): Candidate[] {
  const { text } = shape;
  const found = fates.flatMap(({ reasons }) => reasons.map(({ cause }) => cause));
  const respelled = RESPELLINGS.filter(
    ({ causes }) => text.length <= LONGEST_CANDIDATE && found.some((cause) => causes.test(cause)),
  ).map(({ title, edits, caveat = null }) => ({
    title,
    command: applyEdits(text, edits(shape)).trimStart(),
    caveat,
    whole: true,
  }));
  const seen = new Set([text, text.trimStart()]);
  return [...respelled, ...fates.flatMap((fate) => wayOut(shape, fate))]
    .filter(({ command }) => command.length <= LONGEST_CANDIDATE && !seen.has(command) && seen.add(command))
    .slice(0, MOST_CANDIDATES);
}

/** Other spellings, each of which real RTK was seen to rewrite further, and soundly. `heard` holds its answers so far. */
export async function advise(
  { rtk, classify }: Asker,
  shape: Shape,
  fates: Fate[],
  actual: string,
  heard: Frames,
): Promise<Advice[]> {
  const tried = await Promise.all(
    candidatesFor(shape, fates).map(async ({ whole, ...candidate }): Promise<Advice[]> => {
      const before = classify(candidate.command);
      if (before.error) return [];
      // Only a pinned release is known to answer in a batch as it does alone.
      const rewrite = (rtk.pinned ? heard.alone(candidate.command) : null) ?? textOf(await rtk.hook(candidate.command));
      const toBeat = whole ? wrappings(actual) - wrappings(shape.text) : 0;
      if (rewrite === null || wrappings(rewrite) - wrappings(candidate.command) <= toBeat) return [];
      const breaks = findBreaks(before, classify(rewrite), classify, rtk.config?.prefixes);
      return breaks.some(isBreak) ? [] : [{ ...candidate, rewrite }];
    }),
  );
  const advice = tried.flat();
  return advice.some(({ caveat }) => caveat === null) ? advice.filter(({ caveat }) => caveat === null) : advice;
}
