import { shortestFirst } from "../../base/lists.js";
import { isError } from "../../checks/check.js";
import { groupChanges, type Ranking } from "../../checks/release-changed/behaviours.js";
import { checkChanges, hookChanges } from "../../checks/release-changed/changes.js";
import { diffFindings, type FindingChange } from "../../checks/release-changed/diff.js";
import type { Comparison } from "../../checks/release-changed/upgrade.js";
import { countEvidence, type Examined } from "../../checks/result.js";
import { checkSnapshot, storedSnapshot } from "../../checks/run.js";
import type { CommandRecord } from "../../checks/snapshot.js";
import type { Rtk } from "../../rtk/open.js";
import { type Reply, UNCHANGED } from "../../rtk/reply.js";
import { isNearMiss } from "../../rtk/vocabulary.js";
import { type Classify, loadClassifier } from "../../shell/classify.js";
import { type Input, isPrivate } from "../../subjects/commands/input.js";
import { builtInCases, builtInInputs } from "../../subjects/commands/read.js";
import type { Lock } from "../../subjects/lock/lock.js";
import { confirmAlone, type ExamineOptions, examine } from "../examine.js";

/**
 * Ranks the built-in commands as examples: first those that people type, then the cases, and last the near misses. The
 * user's own come before all.
 */
async function builtInRanks(): Promise<Map<string, number>> {
  const rankOf = ({ command, origin }: Input): number => (isNearMiss(command) ? 3 : origin === "case" ? 2 : 1);
  return new Map((await builtInInputs()).map((input) => [input.command, rankOf(input)]));
}

/** Checks the answers that both sides gave, without asking again. A history adds only its commands that changed. */
function diffRewrites(
  rtk: Rtk,
  results: Examined[],
  changed: Set<CommandRecord>,
  classify: Classify,
  known?: Map<string, string>,
): FindingChange[] {
  const checked = (answers: [Input, Reply][]): Examined[] =>
    checkSnapshot(storedSnapshot(rtk, answers, classify), ["broken-rewrite"], classify, known);
  const isListed = ({ input, actual }: Examined): boolean =>
    (input.origin === "case" || input.origin === "generated") && actual.kind === "rewritten";
  const old = results.filter((one) => changed.has(one));
  const now = results.filter((one) => changed.has(one) || isListed(one));
  return diffFindings(
    checked(old.map(({ input, baseline }) => [input, baseline?.hook ?? UNCHANGED])),
    checked(now.map(({ input, actual }) => [input, actual])),
    isError,
  );
}

/** Compares the binary's answers to `inputs` with those of `options.baseline`. */
export async function compareAnswers(rtk: Rtk, inputs: Input[], options: ExamineOptions): Promise<Comparison> {
  const [classify, ranks] = await Promise.all([loadClassifier(), builtInRanks()]);
  const rankOf = (command: string): number => ranks.get(command) ?? 0;
  const byRank: Ranking = (items) => items.toSorted((a, b) => rankOf(a.command) - rankOf(b.command)) as typeof items;
  // `hook check` is asked only about cases, since a history adds nothing there. `known` is left out, since only the
  // lock accepts a change.
  const results = await examine(rtk, inputs, {
    ...options,
    known: undefined,
    kinds: ["release-changed"],
    also: ["check"],
    checkCasesOnly: true,
    shown: () => [],
  });
  const changed = new Set<CommandRecord>(results.filter(({ findings }) => findings.length > 0));
  const [changes, evidence] = [hookChanges([...changed]), countEvidence(results)];
  const faults = diffRewrites(rtk, results, changed, classify, options.known).sort(
    ({ after: a }, { after: b }) => rankOf(a.command) - rankOf(b.command) || shortestFirst(a.command, b.command),
  );
  const mended = new Set(
    faults.flatMap(({ change, isSwap, after }) => (change === "mended" && !isSwap ? after.command : [])),
  );
  // A mended fault is good news, so it shares no behaviour with a change that needs a look.
  const behaviours = [false, true].flatMap((isMended) =>
    groupChanges(
      changes.filter(({ command }) => mended.has(command) === isMended),
      results,
      changed,
      classify,
      byRank,
    ).map((one) => ({ ...one, isMended })),
  );
  const shown = behaviours.flatMap(({ examples }) => examples.map(({ result }) => result as Examined));
  if (!(await confirmAlone(shown, rtk, options.baseline))) return compareAnswers(rtk, inputs, options);
  return {
    results,
    evidence,
    changes,
    behaviours,
    faults,
    isOwn: (command) => !ranks.has(command),
    checkChanges: checkChanges(results, classify),
  };
}

/** Compares two binaries on the built-in commands and on `inputs`. */
export const compareReleases = async (
  from: Rtk,
  to: Rtk,
  inputs: Input[],
  options: ExamineOptions = {},
): Promise<Comparison> => compareAnswers(to, [...(await builtInInputs()), ...inputs], { ...options, baseline: from });

/** A lock that this tool wrote has its first answer on this line, or on the next if it names a set-up. */
const FIRST_LINE_OF_LOCK = 10;

/**
 * Asks about the lock's commands and the `added` ones, inferring nothing, and compares with the lock.
 * Private commands are left out, since the answers may be stored.
 */
export async function replayLock(
  lock: Lock | null,
  rtk: Rtk,
  added: Input[],
  options: ExamineOptions = {},
): Promise<Comparison> {
  const isCase = new Set((await builtInCases()).map(({ command }) => command));
  const locked = [...(lock?.answers.keys() ?? [])].map(
    (command, index): Input => ({
      command,
      source: {
        file: lock?.path ?? "",
        line: FIRST_LINE_OF_LOCK + Number(lock?.rtk.setUpSha256 !== undefined) + index,
      },
      topic: "lock",
      origin: isCase.has(command) ? "case" : "generated",
    }),
  );
  const others = added
    .filter((input) => !isPrivate(input))
    .map((input): Input => (input.origin === "list" ? { ...input, origin: "generated" } : input));
  return compareAnswers(rtk, [...locked, ...others], { ...options, baseline: lock?.answers });
}
