import { type Input, isPrivate } from "../../corpus/input.js";
import { builtInCases } from "../../corpus/read.js";
import { vocabularyInputs } from "../../corpus/vocabulary.js";
import { type ExamineOptions, examine } from "../../engine/examine.js";
import type { Examined } from "../../engine/result.js";
import { type Tally, tally } from "../../engine/tally.js";
import type { Rtk } from "../../rtk/open.js";
import { loadClassifier } from "../../shell/classify.js";
import { type Behaviour, groupChanges } from "./behaviours.js";
import { type Changed, checkChanges, hookChanges } from "./changes.js";
import type { Lock } from "./lock.js";

export interface Comparison {
  results: Examined[];
  /** Of the new binary's answers, before any was confirmed. */
  evidence: Tally["evidence"];
  changes: Changed[];
  behaviours: Behaviour[];
  /** Where `hook check` changed other than with the hook. */
  checkChanges: Changed[];
}

/** A lock that this tool wrote has its first answer on this line, or on the next if it names a set-up. */
const FIRST_LINE_OF_LOCK = 10;

/** Rules change often, so they must not move the answers that are compared and locked. */
export const withoutRules = async (rtk: Rtk): Promise<Rtk> =>
  rtk.environment.permissions ? rtk.variant({ permissions: null }) : rtk;

export const builtInInputs = async (): Promise<Input[]> => [...(await builtInCases()), ...vocabularyInputs()];

async function compare(rtk: Rtk, inputs: Input[], options: ExamineOptions): Promise<Comparison> {
  const classify = await loadClassifier();
  let found: Omit<Comparison, "results" | "checkChanges"> | undefined;
  const shown = (results: Examined[]): Examined[] => {
    const changes = hookChanges(results);
    found = { changes, behaviours: groupChanges(changes, results, classify), evidence: tally(results).evidence };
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
