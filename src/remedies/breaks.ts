import { isLooser, strictestOf } from "../agents/rules/host.js";
import { groupBy } from "../base/lists.js";
import { isOfStructure } from "../checks/broken-rewrite/causes.js";
import { findBreaks } from "../checks/broken-rewrite/find-breaks.js";
import { judgeByProbes } from "../checks/call-changed/resemblance.js";
import { type Fault, isError, type Remedy } from "../checks/check.js";
import { rulingsUnder } from "../checks/permission-changed/rulings.js";
import { examineProbes } from "../engine/probes.js";
import type { Rtk } from "../rtk/open.js";
import { type Reply, textOf } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import { applyEdits, lastBefore, slice } from "../shell/edit.js";
import { onItsOwn } from "../shell/on-its-own.js";
import type { ParsedCommand, SimpleCommand } from "../shell/parsed-command.js";
import { withoutWrappers } from "../shell/wrappers.js";
import { answersWith, exclusionOf } from "./apply.js";
import { type Guesses, guessesFor } from "./exclusions.js";
import { type Mendable, MOST_TRIED } from "./mendable.js";
import { OPT_OUT, RESPELLINGS } from "./respellings.js";

const culpritOf = ({ parsed, finding: { span } }: Mendable): SimpleCommand | undefined =>
  span && lastBefore(parsed.commands, span.start + 1);

function guessesOf(broken: Mendable): Guesses | null {
  const { cause } = broken.finding;
  const words = isOfStructure(cause) ? undefined : culpritOf(broken)?.words;
  return words ? guessesFor(withoutWrappers(words.map(({ text }) => text).join(" ")), cause) : null;
}

type Judge = (parsed: ParsedCommand, reply: Reply) => Fault[];

/** Gives each finding an exclusion, or else another spelling, or else null. `judge` tells whether a fault is left. */
async function mendFaults(rtk: Rtk, all: Mendable[], classify: Classify, judge: Judge): Promise<void> {
  const { environment } = rtk;
  const rulingsOf = rulingsUnder(environment, classify);
  const faultsOf = (command: string, reply: Reply): Fault[] => judge(classify(command), reply);
  const has = (cause: string, command: string, reply?: Reply): boolean =>
    reply === undefined || faultsOf(command, reply).some((fault) => fault.cause === cause);
  /** A rule may catch the rewrite alone, or only the spelling that was typed. */
  const loosens = ({ rulings }: Mendable, command: string, reply: Reply): boolean => {
    const now = rulingsOf?.(classify(command), reply).rewritten;
    return Boolean(now && rulings?.rewritten.rule && isLooser(strictestOf(now), strictestOf(rulings.rewritten)));
  };
  const those = async (commands: string[], holds: (command: string, reply: Reply) => boolean): Promise<string[]> => {
    const replies = await Promise.all(commands.map(rtk.hook));
    return commands.filter((command, index) => holds(command, replies[index] as Reply));
  };

  /** Of those that mend the call, the one that the fewest spellings escape, and then that costs the fewest rewrites. */
  const bestExclusion = async (broken: Mendable, guesses: Guesses): Promise<Remedy | undefined> => {
    const [{ cause }, { text }] = [broken.finding, broken.parsed];
    const isBrokenIn = (command: string, reply: Reply): boolean => has(cause, command, reply);
    const [alone] = await those([slice(text, culpritOf(broken) as SimpleCommand)], isBrokenIn);
    if (!alone) return undefined;
    const [spellings, neighbours] = await Promise.all([
      those(guesses.spellings, isBrokenIn),
      those(guesses.neighbours, (command, reply) => reply.kind === "rewritten" && !isBrokenIn(command, reply)),
    ]);
    let best: { remedy: Remedy; cost: number } | undefined;
    for (const remedy of guesses.patterns.map((pattern) => exclusionOf(pattern, environment))) {
      const [own, ...replies] = (await answersWith(rtk, remedy, [alone, ...spellings, ...neighbours])) ?? [];
      if (!own || own.kind === "rewritten" || loosens(broken, alone, own)) continue;
      const escaped = spellings.filter((command, index) => has(cause, command, replies[index])).length;
      const lost = replies.slice(spellings.length).filter(({ kind }) => kind !== "rewritten").length;
      const cost = escaped * (neighbours.length + 1) + lost;
      if (!best || cost < best.cost) best = { remedy, cost };
      if (cost === 0) break;
    }
    return best?.remedy;
  };

  const respell = async (broken: Mendable): Promise<void> => {
    const { parsed, finding, actual } = broken;
    const after = classify(textOf(actual) ?? "").commands;
    const isKept = ({ words }: SimpleCommand, index: number): boolean =>
      after.length === parsed.commands.length &&
      after[index]?.words.length === words.length &&
      after[index]?.words[0]?.text === words[0]?.text;
    const replies = await Promise.all(parsed.commands.map((command) => rtk.hook(onItsOwn(parsed, command))));
    const rewritten = parsed.commands.filter(
      (one, index) => replies[index]?.kind === "rewritten" && !isKept(one, index),
    );
    finding.remedy = null;
    for (const { title, edits } of [...RESPELLINGS.filter(({ causes }) => causes.test(finding.cause)), OPT_OUT]) {
      const command = applyEdits(parsed.text, edits(parsed, rewritten));
      const reply = await rtk.hook(command);
      if (classify(command).error || faultsOf(command, reply).some(isError) || loosens(broken, command, reply))
        continue;
      finding.respelling = { title, command };
      return;
    }
  };

  const mend = async (members: Mendable[]): Promise<void> => {
    const [shortest] = members as [Mendable];
    const guesses = guessesOf(shortest);
    const remedy = guesses && (await bestExclusion(shortest, guesses));
    const tried = members.slice(0, MOST_TRIED);
    const replies =
      remedy &&
      (await answersWith(
        rtk,
        remedy,
        tried.map(({ parsed }) => parsed.text),
      ));
    for (const [index, { finding, parsed }] of tried.entries())
      if (replies && !has(finding.cause, parsed.text, replies[index])) finding.remedy = remedy;
    const left = tried.find(({ finding }) => !finding.remedy);
    if (left && left.parsed.commands.length <= MOST_TRIED) await respell(left);
  };
  const groups = groupBy(all, (broken) => `${broken.finding.cause} ${guessesOf(broken)?.patterns}`);
  await Promise.all([...groups.values()].slice(0, MOST_TRIED).map(mend));
}

export const mendBreaks = (rtk: Rtk, all: Mendable[], classify: Classify): Promise<void> =>
  mendFaults(rtk, all, classify, (parsed, reply) =>
    findBreaks(parsed, classify(textOf(reply) ?? parsed.text), classify, rtk.environment.config),
  );

/** The probes that showed these faults have been run, so this finds them in the cache. */
export async function mendCalls(rtk: Rtk, all: Mendable[], classify: Classify): Promise<void> {
  const commands = all.map(({ parsed }) => parsed.text);
  const judge = judgeByProbes(await examineProbes(rtk, {}, commands), classify);
  await mendFaults(rtk, all, classify, (parsed, reply) => judge(parsed, reply).filter(isError));
}
