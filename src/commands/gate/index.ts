import { existsSync } from "node:fs";
import { SetupError } from "../../base/errors.js";
import { note } from "../../base/notes.js";
import { count } from "../../base/numbers.js";
import { describeLocation } from "../../base/paths.js";
import { isVersion } from "../../config/settings.js";
import { type Input, isPrivate } from "../../corpus/input.js";
import { readCorpus } from "../../corpus/read.js";
import type { ExamineOptions } from "../../engine/examine.js";
import { examineProbes } from "../../engine/probes.js";
import type { Report } from "../../report/report.js";
import { describeRtk, flagsFor, rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import { quote } from "../../shell/edit.js";
import { type CommonFlags, engineOptions, type Session, skippedNote } from "../session.js";
import { compareCalls, type RecordedRuns, runsIn } from "./calls.js";
import { builtInInputs, compareReleases, replayLock, withoutRules } from "./compare.js";
import { tryExclusions } from "./escapes.js";
import { compareGaps } from "./gaps.js";
import { type GateOutcome, gateReport } from "./gate-report.js";
import { formatLock, type Lock, lockFileOf, readLock, requireSameSetting, writeLock } from "./lock.js";
import { remediesForNew } from "./new-breaks.js";
import { recordedFor, subcommandChanges, subcommandsOf } from "./subcommand-changes.js";
import { checkTeamFiles, mentionsOf, versionPattern } from "./team-files.js";

export interface GateFlags extends CommonFlags {
  from?: string;
  lock?: string;
  update?: boolean;
}

interface GateRun {
  /** With no permission rules. */
  rtk: Rtk;
  /** The flags that name the set-up in full. */
  rtkFlags: string;
  session: Session;
  flags: GateFlags;
  inputs: Input[];
  options: ExamineOptions;
}

/** The release that the lock was made with, which rules and probes are tried on too. Null if it cannot be had. */
async function lockedRelease({ rtk, session }: GateRun, { rtk: { version, sha256 } }: Lock): Promise<Rtk | null> {
  if (sha256 === rtk.sha256) return null;
  const old = await session.open(version).catch((error) => {
    if (!(error instanceof SetupError)) throw error;
    note(`rules and probes are not tried on the locked release: ${error.message}`);
  });
  return old?.sha256 === sha256 ? old : null;
}

async function againstRelease({ rtk, session, flags, inputs, options }: GateRun): Promise<GateOutcome> {
  const old = await session.open(flags.from);
  const next = [`To see why a command changed: rtk-conform check ${flagsFor(old, rtk)} COMMAND`];
  const from = {
    name: describeRtk(old),
    rtk: rtkJson(old),
    open: async () => old,
    subcommands: () => subcommandsOf(old),
  };
  return {
    ...(await compareReleases(await withoutRules(old), rtk, inputs, options)),
    from,
    updated: null,
    notes: [],
    next,
  };
}

const lockPath = ({ flags, session }: GateRun): string => flags.lock ?? lockFileOf(session.settings);

const sideOf = (run: GateRun, lock: Lock): GateOutcome["from"] => ({
  name: `RTK ${lock.rtk.version} (${lock.path}, sha256 ${lock.rtk.sha256.slice(0, 12)})`,
  rtk: lock.rtk,
  open: () => lockedRelease(run, lock),
  subcommands: async () => lock.subcommands ?? recordedFor(lock.rtk.version),
  probes: lock.probes,
});

async function againstLock(run: GateRun): Promise<GateOutcome> {
  const { rtk, rtkFlags, flags, inputs, options } = run;
  const lock = readLock(lockPath(run));
  requireSameSetting(lock, rtk);
  const unlocked = new Set(inputs.map(({ command }) => command).filter((command) => !lock.answers.has(command))).size;
  const lacking = `Not compared: ${count(unlocked, "command")} of FILES that the lock lacks. Use --from ${lock.rtk.version}, or add them with --update.`;
  const next = [
    `Read the changes, and accept them: rtk-conform gate ${rtkFlags}${flags.lock ? ` --lock ${quote(flags.lock)}` : ""}${flags.runProbes || lock.probes ? " --run-probes" : ""} --update`,
  ];
  const comparison = await replayLock(lock, rtk, [], options);
  return { ...comparison, from: sideOf(run, lock), updated: null, notes: unlocked > 0 ? [lacking] : [], next };
}

async function updateLock(run: GateRun): Promise<GateOutcome> {
  const {
    rtk,
    session: { settings },
    inputs,
    options,
  } = run;
  const path = lockPath(run);
  const lock = existsSync(path) ? readLock(path) : null;
  const comparison = await replayLock(lock, rtk, [...(await builtInInputs()), ...inputs], options);
  const kept = lock?.rtk.sha256 === rtk.sha256 ? lock.probes : undefined;
  const probes = run.flags.runProbes ? runsIn(await examineProbes(rtk, options)) : kept;
  if (lock?.probes && !probes)
    throw new SetupError(
      `${path}: the lock holds the probes of RTK ${lock.rtk.version}; add --run-probes to renew them`,
    );
  writeLock(path, await formatLock(rtk, comparison.results, probes));
  const secret = inputs.filter(isPrivate).length;
  const stale = settings.rtk && isVersion(settings.rtk) && settings.rtk.replace(/^v/, "") !== rtk.version;
  const notes = [
    ...(secret > 0
      ? [`Left out: ${count(secret, "command")} from transcripts and shell histories, which never enter the lock.`]
      : []),
    ...(stale
      ? [
          `${settings.pin ? `${describeLocation(settings.pin)} still says ${settings.rtk}` : `${settings.file} still says rtk = "${settings.rtk}"`}; change it to "${rtk.version}".`,
        ]
      : []),
  ];
  return { ...comparison, from: lock && sideOf(run, lock), updated: path, notes, next: [] };
}

/** What the probes gave on the old side: as the lock has it, or else run now. */
async function oldRuns(from: GateOutcome["from"], options: ExamineOptions): Promise<RecordedRuns | undefined> {
  const old = from?.probes ? null : await from?.open();
  return old ? runsIn(await examineProbes(await withoutRules(old), options)) : from?.probes;
}

export async function gate(files: string[], flags: GateFlags, session: Session): Promise<Report> {
  const { inputs, skipped } = files.length > 0 ? await readCorpus(files) : { inputs: [], skipped: 0 };
  const rtk = await session.open();
  const { options } = await engineOptions(session, flags, inputs.length);
  const free = await withoutRules(rtk);
  // These come first, so that a fault in them leaves the lock as it was.
  const [exclusions, team] = await Promise.all([tryExclusions(free), checkTeamFiles(rtk, session.settings)]);
  const compare = flags.from !== undefined ? againstRelease : flags.update ? updateLock : againstLock;
  const outcome = await compare({ rtk: free, rtkFlags: flagsFor(rtk), session, flags, inputs, options });
  const old = rtk.environment.permissions?.host ? await outcome.from?.open() : null;
  const permissions = await compareGaps(rtk, old ?? null, inputs, options);
  const { from } = outcome;
  const isBump = from !== null && from.rtk.sha256 !== rtk.sha256;
  const leftovers = {
    ...team,
    stale: isBump && from.rtk.version !== rtk.version ? mentionsOf(versionPattern(from.rtk.version), team.paths) : [],
    subcommands: isBump ? subcommandChanges(await from.subcommands(), await subcommandsOf(rtk), team.paths) : [],
  };
  const newlyBroken = await remediesForNew(rtk, outcome.breaks, options);
  const before = flags.runProbes ? await oldRuns(from, options) : undefined;
  const calls = flags.runProbes ? await compareCalls(free, before ?? new Map(), options) : null;
  const uncompared = calls && !before && outcome.updated === null && isBump;
  if (uncompared)
    throw new SetupError(
      "the lock holds no probes, and its release cannot be had; name that with --from, or store them with --update",
    );
  const notes = [...outcome.notes, ...skippedNote(skipped)];
  const { settings } = session;
  return gateReport({
    ...outcome,
    rtk,
    settings,
    rule: options.rule,
    newlyBroken,
    exclusions,
    leftovers,
    permissions,
    calls,
    notes,
  });
}
