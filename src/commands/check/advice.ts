import { isBreak } from "../../checks/index.js";
import type { Examined } from "../../checks/result.js";
import { examine } from "../../observe/examine.js";
import { RESPELLINGS } from "../../remedies/respellings.js";
import type { Rtk } from "../../rtk/open.js";
import { countRtk, textOf } from "../../rtk/reply.js";
import { loadClassifier } from "../../shell/classify.js";
import { applyEdits, countBefore } from "../../shell/edit.js";
import type { ParsedCommand, Span, Stage } from "../../shell/parsed-command.js";
import { generatedInput } from "../../subjects/commands/input.js";
import type { ExplainedCommand } from "./explained-commands.js";

export interface Advice {
  /** What to do, as an imperative. */
  title: string;
  command: string;
  /** RTK's answer to it. */
  rewrite: string;
  /** How it differs in effect from what was typed; null if it does not, in bash or in zsh. */
  caveat: string | null;
}

/**
 * It replaces the typed text up to the offset `covers`. To be offered, it must get more rewrites than that part did.
 */
type Candidate = Omit<Advice, "rewrite"> & { covers: number };

const MOST_CANDIDATES = 3;
const LONGEST_CANDIDATE = 2000;

/**
 * We advise dropping a pipe only into these, which show all their input. Dropping `| wc -l` would change the result.
 */
const SHOWS_ONLY = /^(cat|less|more)$/;

const onlyShows = (stage: Stage): boolean =>
  stage.kind === "simple" &&
  SHOWS_ONLY.test(stage.words[0]?.text ?? "") &&
  stage.redirects.length + stage.assignments.length === 0 &&
  !stage.words.some(({ text }) => /[`(]|^-\w*o|^--(output|pre)/.test(text));

/**
 * The call cut short ahead of what blocks a command. All that comes before the command stays, since a `cd`, an
 * assignment or a condition there decides where and whether it acts.
 */
function cutShort(
  { text, pipelines, tokens }: ParsedCommand,
  { command, reasons: [reason] }: ExplainedCommand,
): Candidate[] {
  const { pipeline } = command;
  if (!reason?.blame || pipeline.parent) return [];
  const { blame } = reason;
  const upTo = ({ end }: Span, title: string, caveat: string): Candidate[] =>
    tokens[countBefore(tokens, end)]?.text === "&" ? [] : [{ title, command: text.slice(0, end), caveat, covers: end }];
  const last = pipelines.findLast(({ parent, end }) => !parent && end <= blame.start);
  if (last && last.start >= pipeline.start)
    return upTo(last, "Split the call here", "you must run the rest separately");
  const [producer, ...consumers] = pipeline.stages;
  const isAlone = pipeline === pipelines.at(-1) && tokens[countBefore(tokens, pipeline.end)]?.text !== "&";
  if (command !== producer || !consumers[0] || !consumers.every(onlyShows) || !isAlone) return [];
  const through = text.slice(consumers[0].start, pipeline.end);
  return upTo(command, "Run it without the pipe", `its output no longer goes through \`${through}\``);
}

function candidatesFor(parsed: ParsedCommand, explained: ExplainedCommand[]): Candidate[] {
  const { text } = parsed;
  if (text.length > LONGEST_CANDIDATE) return [];
  const left = explained.filter(({ reasons }) => reasons.length > 0);
  const respelled = RESPELLINGS.flatMap(({ causes, title, edits, caveat = null }) => {
    const stopped = left.filter(({ reasons }) => reasons.some(({ cause }) => causes.includes(cause)));
    const commands = stopped.map(({ command }) => command);
    return stopped.length > 0
      ? [{ title, command: applyEdits(text, edits(parsed, commands)).trimStart(), caveat, covers: text.length }]
      : [];
  });
  const seen = new Set([text, text.trimStart()]);
  return [...respelled, ...left.flatMap((one) => cutShort(parsed, one))]
    .filter(({ command }) => !seen.has(command) && seen.add(command))
    .slice(0, MOST_CANDIDATES);
}

/** Other spellings, each of which real RTK was seen to rewrite further, and soundly. */
export async function advise(rtk: Rtk, parsed: ParsedCommand, explained: ExplainedCommand[]): Promise<Advice[]> {
  const classify = await loadClassifier();
  const candidates = candidatesFor(parsed, explained).filter(({ command }) => {
    const { error, incomplete } = classify(command);
    return !error && !incomplete;
  });
  const inputs = candidates.map(({ command }) => generatedInput(command));
  const results = await examine(rtk, inputs, { kinds: ["broken-rewrite"], exact: true });
  const advice = candidates.flatMap(({ covers, ...candidate }, index): Advice[] => {
    const { actual, findings } = results[index] as Examined;
    const rewrite = textOf(actual);
    const toBeat = explained.filter((one) => one.rewrite !== null && one.command.start < covers).length;
    const isBetter = rewrite !== null && countRtk(rewrite) - countRtk(candidate.command) > toBeat;
    return isBetter && !findings.some(isBreak) ? [{ ...candidate, rewrite }] : [];
  });
  return advice.some(({ caveat }) => caveat === null) ? advice.filter(({ caveat }) => caveat === null) : advice;
}
