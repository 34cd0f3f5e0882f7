import { type Input, isPrivate } from "../../corpus/input.js";
import { builtInCases } from "../../corpus/read.js";
import { isNearMiss, vocabularyInputs } from "../../corpus/vocabulary.js";
import { type ExamineOptions, examine } from "../../engine/examine.js";
import type { Examined } from "../../engine/result.js";
import { type Tally, tally } from "../../engine/tally.js";
import type { Rtk } from "../../rtk/open.js";
import { loadClassifier } from "../../shell/classify.js";
import { type Behaviour, groupChanges, type Ranking } from "./behaviours.js";
import { type BreakGroup, type Changed, checkChanges, groupBreaks, hookChanges } from "./changes.js";
import type { Lock } from "./lock.js";

export interface Comparison {
  results: Examined[];
  /** Of the new binary's answers, before any was confirmed. */
  evidence: Tally["evidence"];
  changes: Changed[];
  behaviours: Behaviour[];
  breaks: BreakGroup[];
  /** It is one of the user's commands, and no built-in one. */
  isOwn(command: string): boolean;
  /** Where `hook check` changed other than with the hook. */
  checkChanges: Changed[];
}

/** A lock that this tool wrote has its first answer on this line, or on the next if it names a set-up. */
const FIRST_LINE_OF_LOCK = 10;

/** Rules change often, so they must not move the answers that are compared and locked. */
export const withoutRules = async (rtk: Rtk): Promise<Rtk> =>
  rtk.environment.permissions ? rtk.variant({ permissions: null }) : rtk;

export const builtInInputs = async (): Promise<Input[]> => [...(await builtInCases()), ...vocabularyInputs()];

/** As an example, the user's own command comes first, then one that people type, then a case, and last a near miss. */
async function builtInRanks(): Promise<Map<string, number>> {
  const rankOf = ({ command, origin }: Input): number => (isNearMiss(command) ? 3 : origin === "case" ? 2 : 1);
  return new Map((await builtInInputs()).map((input) => [input.command, rankOf(input)]));
}

async function compare(rtk: Rtk, inputs: Input[], options: ExamineOptions): Promise<Comparison> {
  const classify = await loadClassifier();
  const ranks = await builtInRanks();
  const isOwn = (command: string): boolean => !ranks.has(command);
  const byRank: Ranking = (items) =>
    items.toSorted((a, b) => (ranks.get(a.command) ?? 0) - (ranks.get(b.command) ?? 0)) as typeof items;
  let found: Omit<Comparison, "results" | "checkChanges"> | undefined;
  const shown = (results: Examined[]): Examined[] => {
    const changes = hookChanges(results);
    const breaks = groupBreaks(changes, classify, rtk.environment.config).map((group) => ({
      ...group,
      members: byRank(group.members),
    }));
    const those = (kind: BreakGroup["kind"]) =>
      new Set(breaks.flatMap((group) => (group.kind === kind ? group.members : [])));
    const [mended, broken] = [those("mended"), those("newly broken")];
    // A mended fault is good news, so it shares no behaviour with a change that needs a look.
    const behaviours = [false, true].flatMap((isMended) =>
      groupChanges(
        changes.filter((one) => (mended.has(one) && !broken.has(one)) === isMended),
        results,
        classify,
        byRank,
      ).map((one) => ({ ...one, isMended })),
    );
    found = { changes, behaviours, breaks, isOwn, evidence: tally(results).evidence };
    return found.behaviours.flatMap(({ examples }) => examples.map(({ result }) => result));
  };
  // A history shows nothing about `hook check` that the cases do not.
  const results = await examine(rtk, inputs, {
    ...options,
    kinds: ["release-changed"],
    also: ["check"],
    checkCasesOnly: true,
    shown,
  });
  return { ...(found as NonNullable<typeof found>), results, checkChanges: checkChanges(results, classify) };
}

/** Compares two binaries on the built-in commands and on `inputs`. */
export const compareReleases = async (
  from: Rtk,
  to: Rtk,
  inputs: Input[],
  options: ExamineOptions = {},
): Promise<Comparison> => compare(to, [...(await builtInInputs()), ...inputs], { ...options, baseline: from });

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
  return compare(rtk, [...locked, ...others], { ...options, baseline: lock?.answers });
}
