import type { Asker } from "../answers/asker.js";
import { findBreaks } from "../compare/same-program/index.js";
import { findBlocker } from "../model/blockers.js";
import { layoutOf } from "../model/layout.js";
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

/** RTK answers a blocked call at once, which leaves a core free to try the likeliest advice ahead of need. */
export function foresee({ rtk, profile }: Asker, shape: Shape): void {
  const blocker = findBlocker(layoutOf(shape), profile, "call");
  const segment = blocker && shape.pipelines.findLast((pipeline) => !contains(pipeline, blocker));
  if (segment && segment.end - segment.start <= LONGEST_CANDIDATE) rtk.hook(slice(shape.text, segment)).catch(() => {});
}

/** Other spellings, each of which real RTK was seen to rewrite further, and soundly. */
export async function advise({ rtk, classify }: Asker, shape: Shape, fates: Fate[], actual: string): Promise<Advice[]> {
  const tried = await Promise.all(
    candidatesFor(shape, fates).map(async ({ whole, ...candidate }): Promise<Advice[]> => {
      const before = classify(candidate.command);
      const reply = before.error ? null : await rtk.hook(candidate.command);
      const toBeat = whole ? wrappings(actual) - wrappings(shape.text) : 0;
      if (reply?.kind !== "rewritten" || wrappings(reply.text) - wrappings(candidate.command) <= toBeat) return [];
      const broken = findBreaks(before, classify(reply.text), classify, rtk.config?.prefixes).some(
        ({ severity }) => severity === "error",
      );
      return broken ? [] : [{ ...candidate, rewrite: reply.text }];
    }),
  );
  const advice = tried.flat();
  return advice.some(({ caveat }) => caveat === null) ? advice.filter(({ caveat }) => caveat === null) : advice;
}
