import { isGap, needsAction } from "../../checks/index.js";
import { builtInInputs, type Comparison, compareReleases } from "../../engine/compare.js";
import { diffFindings, type FindingChange } from "../../engine/diff.js";
import { examine } from "../../engine/examine.js";
import { addRemedies } from "../../engine/mend.js";
import type { Examined } from "../../engine/result.js";
import { RULES_TOPIC, ruleCommands } from "../../engine/rule-commands.js";
import type { Lock } from "../../lock/lock.js";
import { replayLock } from "../../lock/replay.js";
import { type Rtk, withoutRules } from "../../rtk/open.js";
import type { Answers } from "../../rtk/reply.js";
import type { GateRun, OldSide } from "./old-side.js";
import { diffProbes, diffShipped, type ProbeComparison } from "./probes.js";

/** All that differs between the old side and the binary. */
export interface Upgrade {
  /** Null for a first lock. */
  old: OldSide | null;
  answers: Comparison;
  /** What became of each finding: of broken rewrites, of gaps in the rules, and of faults on the probes. */
  changes: FindingChange[];
  /** The commands that were made from the rules. */
  ruleResults: Examined[];
  probes?: ProbeComparison;
  /** Without `--run-probes`, between pinned releases: what the shipped results say. It changes no exit code. */
  shipped?: FindingChange[];
}

/** Tries the user's commands under the rules, and commands that are made from the rules. */
async function diffRules(
  { rtk, inputs, options }: GateRun,
  side: OldSide | null,
): Promise<[Examined[], FindingChange[]]> {
  if (!rtk.environment.permissions?.host) return [[], []];
  const old = await side?.open();
  const made = [...(await ruleCommands(rtk)), ...(old ? await ruleCommands(old) : [])];
  const on = (one: Rtk): Promise<Examined[]> =>
    examine(one, [...inputs, ...made], { ...options, kinds: ["permission-changed"] });
  const now = await on(rtk);
  // Where another release cannot be had, nothing shows that a gap is old.
  const isUnknown = side !== null && side.rtk.version !== rtk.version;
  const before = old ? await on(old) : isUnknown ? now.map((one) => ({ ...one, findings: [] })) : undefined;
  return [now.filter(({ input }) => input.topic === RULES_TOPIC), diffFindings(before, now, needsAction)];
}

/**
 * The lock, with the old release's answers to the built-in commands that it lacks. Otherwise an upgrade would pass once its
 * changed lines were deleted. On the lock's own release they are left out, so that a newer rtk-conform changes no verdict.
 */
async function completed(side: OldSide | null, { rtk, options }: GateRun): Promise<Lock | null> {
  const lock = side?.lock;
  if (!lock || lock.rtk.version === rtk.version) return lock ?? null;
  const lacking = (await builtInInputs()).filter(({ command }) => !lock.answers.has(command));
  const old = lacking.length > 0 && (await side.open());
  const asked = old ? await examine(await withoutRules(old), lacking, { ...options, kinds: [], shown: null }) : [];
  const answers = asked.map(({ command, actual }): [string, Answers] => [command, { hook: actual, check: null }]);
  return { ...lock, answers: new Map([...lock.answers, ...answers]) };
}

/** With `isUpdate`, the built-in commands and FILES join those of the lock. */
export async function compareWith(run: GateRun, old: OldSide | null, isUpdate = false): Promise<Upgrade> {
  const { rtk, flags, inputs, options } = run;
  const free = await withoutRules(rtk);
  const release = old && !old.lock && (await old.open());
  const answers = release
    ? await compareReleases(await withoutRules(release), free, inputs, options)
    : await replayLock(
        await completed(old, run),
        free,
        isUpdate ? [...(await builtInInputs()), ...inputs] : [],
        options,
      );
  const [ruleResults, gaps] = await diffRules(run, old);
  const [probes, faults = []] = flags.runProbes ? await diffProbes(run, free, old, isUpdate) : [];
  const changes = [...gaps, ...answers.faults, ...faults];
  const open = changes.filter(({ change, finding }) => change === "new" || (change === "unchanged" && isGap(finding)));
  await addRemedies(
    rtk,
    open.map(({ finding }) => finding),
    { ...options, runProbes: flags.runProbes },
  );
  return {
    old,
    answers,
    changes,
    ruleResults,
    probes,
    shipped: flags.runProbes ? undefined : await diffShipped(run, old),
  };
}
