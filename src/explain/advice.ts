import type { Asker } from "../answers/asker.js";
import { isBreak } from "../compare/result.js";
import { findBreaks } from "../compare/same-program/index.js";
import type { Frames } from "../rtk/frames.js";
import { countRtk, textOf } from "../rtk/reply.js";
import { applyEdits, countBefore } from "../shell/edit.js";
import type { Shape, Span, Stage } from "../shell/shape.js";
import { RESPELLINGS } from "./respellings.js";
import type { Fate } from "./segments.js";

export interface Advice {
  /** What to do, as an imperative. */
  title: string;
  command: string;
  /** RTK's answer to it. */
  rewrite: string;
  /** How it differs in effect from what was typed; null if it does not, in bash or in zsh. */
  caveat: string | null;
}

/** `covers`: how much of the typed text it stands for. There it must be rewritten further than that was. */
type Candidate = Omit<Advice, "rewrite"> & { covers: number };

const MOST_CANDIDATES = 3;
const LONGEST_CANDIDATE = 2000;

/** These only show part of their input, so a command does the same without them. */
const SHOWS_ONLY = /^(cat|head|tail|grep|rg|wc|sort|cut|tr|nl|less|more|column|jq)$/;

const onlyShows = (stage: Stage): boolean =>
  stage.kind === "simple" &&
  SHOWS_ONLY.test(stage.words[0]?.text ?? "") &&
  stage.redirects.length + stage.assignments.length === 0 &&
  !stage.words.some(({ text }) => /[`(]|^-\w*o|^--(output|pre)/.test(text));

/**
 * The call cut short ahead of what blocks a command. All that comes before the command stays, since a `cd`, an
 * assignment or a condition there decides where and whether it acts.
 */
function cutShort({ text, pipelines, tokens }: Shape, { command, reasons: [reason] }: Fate): Candidate[] {
  const { pipeline } = command;
  if (!reason?.blame || pipeline.parent) return [];
  const { blame } = reason;
  const upTo = ({ end }: Span, title: string, caveat: string): Candidate[] =>
    tokens[countBefore(tokens, end)]?.text === "&" ? [] : [{ title, command: text.slice(0, end), caveat, covers: end }];
  const last = pipelines.findLast(({ parent, end }) => !parent && end <= blame.start);
  if (last && last.start >= pipeline.start)
    return upTo(last, "Split the call here", "the rest then needs a call of its own");
  const [producer, ...consumers] = pipeline.stages;
  const isAlone = pipeline === pipelines.at(-1) && tokens[countBefore(tokens, pipeline.end)]?.text !== "&";
  if (command !== producer || !consumers[0] || !consumers.every(onlyShows) || !isAlone) return [];
  const through = text.slice(consumers[0].start, pipeline.end);
  return upTo(command, "Run it without the pipe", `its output no longer goes through \`${through}\``);
}

function candidatesFor(shape: Shape, fates: Fate[]): Candidate[] {
  const { text } = shape;
  if (text.length > LONGEST_CANDIDATE) return [];
  const left = fates.filter(({ reasons }) => reasons.length > 0);
  const respelled = RESPELLINGS.flatMap(({ causes, title, edits, caveat = null }) => {
    const stopped = left.filter(({ reasons }) => reasons.some(({ cause }) => causes.test(cause)));
    const commands = stopped.map(({ command }) => command);
    return stopped.length > 0
      ? [{ title, command: applyEdits(text, edits(shape, commands)).trimStart(), caveat, covers: text.length }]
      : [];
  });
  const seen = new Set([text, text.trimStart()]);
  return [...respelled, ...left.flatMap((fate) => cutShort(shape, fate))]
    .filter(({ command }) => !seen.has(command) && seen.add(command))
    .slice(0, MOST_CANDIDATES);
}

/** Other spellings, each of which real RTK was seen to rewrite further, and soundly. `heard` holds its answers so far. */
export async function advise({ rtk, classify }: Asker, shape: Shape, fates: Fate[], heard: Frames): Promise<Advice[]> {
  const tried = await Promise.all(
    candidatesFor(shape, fates).map(async ({ covers, ...candidate }): Promise<Advice[]> => {
      const before = classify(candidate.command);
      if (before.error || before.incomplete) return [];
      // Only a pinned release is known to answer in a batch as it does alone.
      const rewrite = (rtk.pinned ? heard.alone(candidate.command) : null) ?? textOf(await rtk.hook(candidate.command));
      const toBeat = fates.filter((fate) => fate.rewrite !== null && fate.command.start < covers).length;
      if (rewrite === null || countRtk(rewrite) - countRtk(candidate.command) <= toBeat) return [];
      const breaks = findBreaks(before, classify(rewrite), classify, rtk.config);
      return breaks.some(isBreak) ? [] : [{ ...candidate, rewrite }];
    }),
  );
  const advice = tried.flat();
  return advice.some(({ caveat }) => caveat === null) ? advice.filter(({ caveat }) => caveat === null) : advice;
}
