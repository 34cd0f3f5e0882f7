import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { SetupError, unlessFaulty } from "../../base/errors.js";
import { warn } from "../../base/notes.js";
import { describeLocation } from "../../base/paths.js";
import { projectRoot } from "../../base/project-root.js";
import { count } from "../../base/words.js";
import { isGap } from "../../checks/index.js";
import { isWorse, type Upgrade } from "../../checks/release-changed/upgrade.js";
import { checkProject } from "../../checks/run.js";
import { installedCopies } from "../../observe/documents/installed-copies.js";
import { tryExclusions } from "../../observe/set-up/exclusions.js";
import { observeUpgrade } from "../../observe/upgrade/index.js";
import { lockSide, releaseSide, type UpgradeRequest } from "../../observe/upgrade/old-side.js";
import { addRemedies } from "../../remedies/index.js";
import type { Report } from "../../report/report.js";
import { flagsFor } from "../../rtk/describe.js";
import { type Rtk, withoutRules } from "../../rtk/open.js";
import { isVersion } from "../../rtk/releases.js";
import { quote } from "../../shell/edit.js";
import { isPrivate } from "../../subjects/commands/input.js";
import { readCorpus } from "../../subjects/commands/read.js";
import type { Settings } from "../../subjects/config/settings.js";
import { lockAtRevision } from "../../subjects/lock/at-revision.js";
import {
  formatLock,
  type Lock,
  lockChange,
  lockFileOf,
  readLock,
  requireSameSetting,
  storedProbes,
} from "../../subjects/lock/lock.js";
import { projectTools } from "../../subjects/project/tools.js";
import { type CommonFlags, engineOptions, type Session, skippedNote } from "../session.js";
import { gateReport } from "./gate-report.js";
import { checkTeamFiles, leftoversOf } from "./team-files.js";

export interface GateFlags extends CommonFlags {
  from?: string;
  lock?: string;
  update?: boolean;
  base?: string;
}

/** The lock's new text. It keeps the probes of an unchanged binary. */
async function renewedLock(rtk: Rtk, { old, answers, probes }: Upgrade): Promise<string> {
  const lock = old?.lock;
  const runs = probes ? storedProbes(probes) : old?.isSameRelease ? lock : undefined;
  if (lock?.probes && !runs)
    throw new SetupError(
      `${lock.path}: the lock holds the probes of RTK ${lock.rtk.version}; add --run-probes to renew them`,
    );
  return formatLock(rtk, answers.results, runs);
}

function notesOn({ rtk, inputs }: UpgradeRequest, settings: Settings, lock: Lock | null, isUpdate: boolean): string[] {
  const secret = inputs.filter(isPrivate).length;
  const unlocked = new Set(inputs.map(({ command }) => command).filter((command) => lock && !lock.answers.has(command)))
    .size;
  const isPinStale = settings.rtk && isVersion(settings.rtk) && settings.rtk.replace(/^v/, "") !== rtk.version;
  const pin = settings.pin
    ? `${describeLocation(settings.pin)} still says ${settings.rtk}`
    : `${settings.file} still says rtk = "${settings.rtk}"`;
  const notes = isUpdate
    ? [
        secret > 0 &&
          `Left out: ${count(secret, "command")} from transcripts and shell histories, which never enter the lock.`,
        isPinStale && `${pin}; change it to "${rtk.version}".`,
      ]
    : [
        unlocked > 0 &&
          `Not compared: ${count(unlocked, "command")} of FILES that the lock lacks. Use --from ${lock?.rtk.version}, or add them with --update.`,
      ];
  return notes.filter((one) => typeof one === "string" && one !== "") as string[];
}

const skipBase =
  ({ log }: UpgradeRequest, revision: string) =>
  ({ message }: Error): void => {
    log.push({ what: `the change since ${revision}`, why: message });
    warn(`--base: ${message}`);
  };

/** The lock at `--base`. Undefined if it is today's, or cannot be had: plain `gate` then tells all. */
async function baseLock(
  run: UpgradeRequest,
  lock: Lock,
  { base: revision, lock: named }: GateFlags,
  { file }: Settings,
): Promise<Lock | undefined> {
  if (revision === undefined) return undefined;
  const config = named === undefined ? file : null;
  const base = await unlessFaulty(() => lockAtRevision(lock.path, config, revision), skipBase(run, revision));
  if (!base || isDeepStrictEqual({ ...base, path: lock.path }, lock)) return undefined;
  const why = "RTK's config or the agent changed too, so some changes may come of that";
  await unlessFaulty(
    () => requireSameSetting(base, run.rtk),
    () => run.log.push({ what: "the release by itself", why }),
  );
  return base;
}

/**
 * Deleting a line from the lock must not hide a change. So in an upgrade, the commands that only the base's lock has
 * are compared too.
 */
const withDeletedLines = (lock: Lock, base: Lock | undefined, rtk: Rtk): Lock =>
  base && base.rtk.version !== rtk.version
    ? {
        ...lock,
        answers: new Map([...lock.answers, ...[...base.answers].filter(([command]) => !lock.answers.has(command))]),
      }
    : lock;

export async function gate(files: string[], flags: GateFlags, session: Session): Promise<Report> {
  const { settings } = session;
  const { inputs, skipped } = files.length > 0 ? await readCorpus(files) : { inputs: [], skipped: 0 };
  const rtk = await session.open();
  const { options } = await engineOptions(session, flags, inputs.length);
  const run: UpgradeRequest = { rtk, open: session.open, inputs, options, log: [] };
  const [path, isUpdate] = [flags.lock ?? lockFileOf(settings), flags.update === true];
  const lock = flags.from !== undefined || (isUpdate && !existsSync(path)) ? null : readLock(path);
  if (lock && !isUpdate) requireSameSetting(lock, rtk);
  const release = flags.from === undefined ? undefined : await session.open(flags.from);
  const base = lock ? await baseLock(run, lock, flags, settings) : undefined;
  const old = release ? releaseSide(release, rtk) : lock && lockSide(withDeletedLines(lock, base, rtk), run);

  const [exclusions, team] = await Promise.all([
    withoutRules(rtk).then(tryExclusions),
    checkTeamFiles(rtk, session, run.log),
  ]);
  const { runProbes } = flags;
  const upgrade = await observeUpgrade(run, old, { isUpdate, runProbes });
  const since = base && lockSide(base, run);
  const accepted =
    since && (await unlessFaulty(() => observeUpgrade(run, since, { runProbes }), skipBase(run, flags.base ?? "")));
  // `--update` writes nothing while there is a new gap. Once the lock had moved, nothing would show that the gap came
  // with the upgrade.
  const isRefused = isUpdate && upgrade.changes.some((one) => isWorse(one) && isGap(one.finding));
  const isWritten = isUpdate && !isRefused;
  const open = [...upgrade.changes, ...(accepted?.changes ?? [])].filter(
    ({ change, finding }) => change === "new" || (change === "unchanged" && isGap(finding)),
  );
  await addRemedies(
    rtk,
    open.map(({ finding }) => finding),
    { ...options, runProbes },
  );
  const leftovers = await leftoversOf((accepted && since) ?? old, (accepted ?? upgrade).answers, rtk, team.paths);
  const project = { rtk, settings, log: run.log, exclusions, leftovers, ...team };
  const ofProject = checkProject(project, "gate");
  await addRemedies(rtk, ofProject);

  const more = `${flags.lock ? ` --lock ${quote(flags.lock)}` : ""}${flags.runProbes || lock?.probes ? " --run-probes" : ""}`;
  const report = gateReport({
    project,
    ofProject,
    ofHandbook: checkProject({ rtk, settings, handbook: team.handbook }, "handbook"),
    upgrade,
    accepted,
    rule: options.rule,
    tools: old && (!old.isSameRelease || accepted) ? await projectTools(projectRoot()) : undefined,
    hasCopies: installedCopies().length > 0,
    updated: isWritten ? path : null,
    notes: [
      ...(isRefused
        ? [`${path} was not updated: first close each new gap in your rules, or accept it under [known].`]
        : notesOn(run, settings, lock, isUpdate)),
      ...skippedNote(skipped),
    ],
    onChange: release
      ? `To see why a command changed: rtk-conform check ${flagsFor(release, rtk)} COMMAND`
      : `Read the changes, and accept them: rtk-conform gate ${flagsFor(rtk)}${more} --update`,
  });
  // The lock is written last, so that a run which ends in exit 2 leaves it as it was.
  if (isWritten) session.write([lockChange(path, await renewedLock(rtk, upgrade))]);
  return report;
}
