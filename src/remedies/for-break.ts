import { isOfScript, isOfStructure } from "../checks/broken-rewrite/causes.js";
import { SCRIPT_CALL } from "../checks/broken-rewrite/scripts.js";
import type { CallDetails } from "../checks/call-changed/signs.js";
import { type AboutCommand, type FaultOf, isError } from "../checks/check.js";
import type { Draft, Respelled } from "../checks/remedy.js";
import type { Examined } from "../checks/result.js";
import { joinWords } from "../model/reasons/reason.js";
import { repliesTo } from "../observe/commands.js";
import { withoutRunners } from "../rtk/equivalents.js";
import { textOf } from "../rtk/reply.js";
import { applyEdits, lastBefore, slice } from "../shell/edit.js";
import { onItsOwn } from "../shell/on-its-own.js";
import type { ParsedCommand, SimpleCommand } from "../shell/parsed-command.js";
import { bareWords, withoutWrappers } from "../shell/wrappers.js";
import { exclusionOf } from "./apply.js";
import { behindLaunchers, type Guesses, guessesFor, guessesForScript, plainExclusions } from "./exclusions.js";
import type { Proposal, RemedyContext } from "./proposal.js";
import { OPT_OUT, RESPELLINGS } from "./respellings.js";

/** A call of more simple commands than this is not respelled, since each costs a call to RTK. */
const MOST_RESPELLED = 40;

/**
 * Orders the exclusions that stop the faulty command: first those that the fewest other spellings escape, then the
 * narrowest.
 */
async function rank(alone: string, cause: string, guesses: Guesses, { rtk, retry }: RemedyContext): Promise<Draft[][]> {
  const isFaulty = ({ findings }: Examined): boolean =>
    findings.some((fault) => fault.cause === cause && isError(fault));
  const before = (await retry([alone, ...guesses.spellings, ...guesses.neighbours])) ?? [];
  // A fault that the simple command does not show by itself comes of its surroundings, which no exclusion sees.
  if (!before[0] || !isFaulty(before[0])) return [];
  const faulty = before.filter(isFaulty).map(({ command }) => command);
  const sound = before.filter((one) => one.actual.kind === "rewritten" && !isFaulty(one)).map(({ command }) => command);
  const scored: { option: Draft[]; score: number }[] = [];
  for (const option of guesses.patterns.map((pattern) => [exclusionOf(pattern, rtk.environment)])) {
    // Once one exclusion is perfect, the rest are not scored. They stay in the list, in case that one turns out to do
    // harm.
    if (scored.some(({ score }) => score === 0)) {
      scored.push({ option, score: Number.MAX_SAFE_INTEGER });
      continue;
    }
    const after = await retry([...faulty, ...sound], option);
    if (!after || after[0]?.actual.kind === "rewritten") continue;
    const escaped = after.filter(isFaulty).length;
    const taken = after.slice(faulty.length).filter(({ actual }) => actual.kind !== "rewritten").length;
    scored.push({ option, score: escaped * (sound.length + 1) + taken });
  }
  return scored.sort((a, b) => a.score - b.score).map(({ option }) => option);
}

async function respellings(
  parsed: ParsedCommand,
  rewrite: string,
  cause: string,
  { rtk, classify }: RemedyContext,
): Promise<Respelled[]> {
  if (parsed.commands.length > MOST_RESPELLED) return [];
  const after = classify(rewrite).commands;
  const isKept = ({ words }: SimpleCommand, index: number): boolean =>
    after.length === parsed.commands.length &&
    after[index]?.words.length === words.length &&
    after[index]?.words[0]?.text === words[0]?.text;
  const replies = await repliesTo(
    rtk,
    parsed.commands.map((command) => onItsOwn(parsed, command)),
  );
  const rewritten = parsed.commands.filter((one, index) => replies[index]?.kind === "rewritten" && !isKept(one, index));
  return [...RESPELLINGS.filter(({ causes }) => causes.includes(cause)), OPT_OUT]
    .map(({ title, edits }) => ({ title, command: applyEdits(parsed.text, edits(parsed, rewritten)) }))
    .filter(({ command }) => !classify(command).error);
}

/** Keeps RTK off the simple command at fault: by an exclusion, or else by another spelling of the call. */
export function proposeExclusion(fault: FaultOf<AboutCommand>, context: RemedyContext): Proposal | undefined {
  if (!isError(fault)) return undefined;
  const {
    cause,
    span,
    subject: {
      command: { command, actual, input },
    },
  } = fault;
  const parsed = context.classify(command);
  const respell = { respellings: () => respellings(parsed, textOf(actual) ?? "", cause, context) };
  const culprit = input.call
    ? parsed.commands[0]
    : span && !isOfStructure(cause) && lastBefore(parsed.commands, span.start + 1);
  if (!culprit) return { options: [], ...respell };
  const words = withoutWrappers(joinWords(culprit.words));
  const [call, name] = (isOfScript(cause) && SCRIPT_CALL.exec(words)) || [];
  // In a fault of `pnpm outdated`, pnpm is the tool itself, and does not just start one.
  const isTool = (fault.details as CallDetails | undefined)?.tool === words.split(" ")[0];
  const guesses = call && name ? guessesForScript(call, name) : guessesFor(isTool ? words : withoutRunners(words));
  return {
    options: guesses.patterns.map((pattern) => [exclusionOf(pattern, context.rtk.environment)]),
    rank: () => rank(slice(command, culprit), cause, guesses, context),
    ...respell,
  };
}

/** Keeps RTK off the subcommand, or else off the program. That costs its savings, so for a warning it is optional. */
export function proposeForOutput(fault: FaultOf<AboutCommand>, { rtk, classify }: RemedyContext): Proposal {
  const { commands } = classify(fault.subject.command.command);
  const culprits = fault.span ? commands.filter(({ start }) => start === fault.span?.start) : commands;
  const patterns = culprits.flatMap((command) => {
    const typed = bareWords(command).join(" ");
    const [call = "", name = ""] = SCRIPT_CALL.exec(typed) ?? [];
    if (/^(p?npm|yarn|bun) run /.test(call)) return guessesForScript(call, name).patterns;
    const words = withoutRunners(typed);
    return [...plainExclusions(words), behindLaunchers(words.split(" ")[0] ?? "")];
  });
  const optional = isError(fault) ? {} : ({ optional: true } as const);
  return {
    options: [...new Set(patterns)].map((pattern) => [{ ...exclusionOf(pattern, rtk.environment), ...optional }]),
  };
}
