import { isDeepStrictEqual } from "node:util";
import { SetupError } from "../../base/errors.js";
import { needsAction } from "../../checks/index.js";
import { diffFindings, type FindingChange } from "../../checks/release-changed/diff.js";
import type { Upgrade } from "../../checks/release-changed/upgrade.js";
import { type Examined, mergeResults } from "../../checks/result.js";
import { checkSnapshot, storedSnapshot } from "../../checks/run.js";
import { type Rtk, withoutRules } from "../../rtk/open.js";
import type { ProbeResults } from "../../rtk/probes/results.js";
import { shippedResults } from "../../rtk/probes/shipped.js";
import type { Answers, Reply } from "../../rtk/reply.js";
import { loadClassifier } from "../../shell/classify.js";
import type { Input } from "../../subjects/commands/input.js";
import { builtInInputs } from "../../subjects/commands/read.js";
import { type Lock, type StoredProbes, storedProbes } from "../../subjects/lock/lock.js";
import { examine, examineProbes } from "../examine.js";
import { probeInputs, runProbes, uncheckedProbes } from "../probes.js";
import { RULES_TOPIC, ruleCommands } from "../rule-commands.js";
import { compareReleases, replayLock } from "./answers.js";
import type { OldSide, UpgradeRequest } from "./old-side.js";

/** Tries the user's commands under the rules, and commands that are made from the rules. */
async function diffRules(
  { rtk, inputs, options }: UpgradeRequest,
  side: OldSide | null,
): Promise<[Examined[], FindingChange[]]> {
  if (!rtk.environment.permissions?.host) return [[], []];
  const old = await side?.open();
  const made = [...(await ruleCommands(rtk)), ...(old ? await ruleCommands(old) : [])];
  const on = (one: Rtk): Promise<Examined[]> =>
    examine(one, [...inputs, ...made], { ...options, kinds: ["permission-changed"] });
  const now = await on(rtk);
  // If the old release cannot be had, nothing shows that a gap was there before, so each counts as new.
  const isUnknown = side !== null && side.rtk.version !== rtk.version;
  const before = old ? await on(old) : isUnknown ? now.map((one) => ({ ...one, findings: [] })) : undefined;
  return [now.filter(({ input }) => input.topic === RULES_TOPIC), diffFindings(before, now, needsAction)];
}

/**
 * The lock, with the old release's answers to the built-in commands that it lacks. Otherwise deleting the changed lines
 * from the lock would make an upgrade pass. If the release is the lock's own, only the lock's commands count, so that a
 * newer rtk-conform changes no verdict.
 */
async function completed(side: OldSide | null, { rtk, options }: UpgradeRequest): Promise<Lock | null> {
  const lock = side?.lock;
  if (!lock || lock.rtk.version === rtk.version) return lock ?? null;
  const lacking = (await builtInInputs()).filter(({ command }) => !lock.answers.has(command));
  const old = lacking.length > 0 && (await side.open());
  const asked = old ? await examine(await withoutRules(old), lacking, { ...options, kinds: [], shown: null }) : [];
  const answers = asked.map(({ command, actual }): [string, Answers] => [command, { hook: actual, check: null }]);
  return { ...lock, answers: new Map([...lock.answers, ...answers]) };
}

/** Judges both sides by today's checks. A probe that one side lacks, or could not check, shows no change. */
async function diffProbes(
  { rtk, options }: UpgradeRequest,
  before: StoredProbes,
  now: ProbeResults,
): Promise<FindingChange[]> {
  const classify = await loadClassifier();
  const then: ProbeResults = {
    calls: now.calls.map((call) => ({
      ...call,
      run: before.probes?.has(call.probe.command) ? (before.probes.get(call.probe.command) ?? null) : call.run,
    })),
    outputs: new Map(
      [...now.outputs].map(([probe, run]) => {
        const old = before.outputs?.get(probe.id);
        return [probe, old && old.verdict !== "unchecked" && run.verdict !== "unchecked" ? old : run];
      }),
    ),
  };
  // A lock holds no probe's rewrite. The checks need only know that there was one.
  const rewritten = (input: Input): [Input, Reply] => [input, { kind: "rewritten", text: "through RTK" }];
  const [old, fresh = []] = [then, now].map((results) =>
    probeInputs(results).map((inputs) =>
      checkSnapshot(
        storedSnapshot(rtk, inputs.map(rewritten), classify),
        ["call-changed", "output-changed"],
        classify,
        options.known,
      ),
    ),
  );
  return fresh.flatMap((results, index) => diffFindings(old?.[index], results));
}

/** What the probes gave on the old side: as the lock has it, or else run now. */
async function oldProbes(
  side: OldSide | null,
  { log, options }: UpgradeRequest,
  isUpdate: boolean,
): Promise<StoredProbes> {
  const { probes, outputs } = side?.lock ?? {};
  const old = probes && outputs ? null : await side?.open();
  const measured = old ? storedProbes(await runProbes(await withoutRules(old), options)) : {};
  const before = { probes: probes ?? measured.probes, outputs: outputs ?? measured.outputs };
  // Within one release, a difference in output comes of this machine's tools, so it is no new fault.
  if (!side || side.isSameRelease) return { probes: before.probes };
  if (!before.probes && !isUpdate)
    throw new SetupError(
      "the lock holds no probes, and its release cannot be had; name that with --from, or store them with --update",
    );
  if (!before.outputs)
    log.push({
      what: "changes in what RTK prints",
      why: "the lock holds no output probes, and its release cannot be had",
    });
  return before;
}

/**
 * What the shipped results of the probes say of an upgrade between two pinned releases, on whichever platform they were
 * built.
 */
async function diffShipped(request: UpgradeRequest, side: OldSide | null): Promise<FindingChange[] | undefined> {
  if (!side || side.rtk.version === request.rtk.version) return undefined;
  const [before, now] = [side.rtk, request.rtk].map(({ version }) => shippedResults(version));
  return before && now && diffProbes(request, storedProbes(before), now);
}

/** Observes both releases, and compares them. With `isUpdate`, the built-in commands and the user's join those of the lock. */
export async function observeUpgrade(
  request: UpgradeRequest,
  old: OldSide | null,
  { isUpdate = false, runProbes: areRun = false } = {},
): Promise<Upgrade> {
  const { rtk, inputs, options, log } = request;
  const free = await withoutRules(rtk);
  const release = old && !old.lock && (await old.open());
  const answers = release
    ? await compareReleases(await withoutRules(release), free, inputs, options)
    : await replayLock(
        await completed(old, request),
        free,
        isUpdate ? [...(await builtInInputs()), ...inputs] : [],
        options,
      );
  const [results, gaps] = await diffRules(request, old);
  const upgrade = { old, answers, results, changes: [...gaps, ...answers.faults] };
  if (!areRun) return { ...upgrade, shipped: await diffShipped(request, old) };
  const [now, before] = [await runProbes(free, options), await oldProbes(old, request, isUpdate)];
  log.push(...uncheckedProbes(now.outputs));
  const changed = now.calls.flatMap(({ probe: { command }, run: after }) => {
    const then = before.probes?.get(command);
    return then === undefined || isDeepStrictEqual(then, after) ? [] : { command, before: then, after };
  });
  return {
    ...upgrade,
    results: mergeResults(results, await examineProbes(free, { ...now, outputs: new Map() }, options)),
    changes: [...upgrade.changes, ...(await diffProbes(request, before, now))],
    probes: { ...now, changed },
  };
}
