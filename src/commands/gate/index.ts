import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { SetupError, unlessFaulty } from "../../base/errors.js";
import { warn } from "../../base/notes.js";
import { count } from "../../base/numbers.js";
import { describeLocation } from "../../base/paths.js";
import { isGap } from "../../checks/index.js";
import { tryExclusions } from "../../checks/set-up/escapes.js";
import { isPrivate } from "../../corpus/input.js";
import { readCorpus } from "../../corpus/read.js";
import { examineSurvey } from "../../engine/examine.js";
import { addRemedies } from "../../engine/mend.js";
import { lockAtRevision } from "../../lock/at-revision.js";
import { formatLock, type Lock, lockChange, lockFileOf, readLock, requireSameSetting } from "../../lock/lock.js";
import type { Report } from "../../report/report.js";
import { flagsFor } from "../../rtk/describe.js";
import { type Rtk, withoutRules } from "../../rtk/open.js";
import { isVersion } from "../../rtk/releases.js";
import { quote } from "../../shell/edit.js";
import { type CommonFlags, engineOptions, type Session, skippedNote } from "../session.js";
import { isWorse } from "./findings.js";
import { gateReport } from "./gate-report.js";
import { type GateRun, lockSide, releaseSide } from "./old-side.js";
import { checkTeamFiles, leftoversOf } from "./survey.js";
import { compareWith, type Upgrade } from "./upgrade.js";

export interface GateFlags extends CommonFlags {
  from?: string;
  lock?: string;
  update?: boolean;
  base?: string;
}

/** The lock's new text. It keeps the probes of an unchanged binary. */
async function renewedLock(rtk: Rtk, { old, answers, probes }: Upgrade): Promise<string> {
  const lock = old?.lock;
  const outputs = probes && new Map([...probes.outputs].map(([{ id }, run]) => [id, run]));
  const runs = probes ? { probes: probes.calls, outputs } : old?.isSameRelease ? lock : undefined;
  if (lock?.probes && !runs)
    throw new SetupError(
      `${lock.path}: the lock holds the probes of RTK ${lock.rtk.version}; add --run-probes to renew them`,
    );
  return formatLock(rtk, answers.results, runs);
}

function notesOn({ rtk, inputs, session: { settings } }: GateRun, lock: Lock | null, isUpdate: boolean): string[] {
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
  ({ log }: GateRun, revision: string) =>
  ({ message }: Error): void => {
    log.push({ what: `the change since ${revision}`, why: message });
    warn(`--base: ${message}`);
  };

/** The lock at `--base`. Undefined if it is today's, or cannot be had: plain `gate` then tells all. */
async function baseLock(
  run: GateRun,
  lock: Lock,
  { base: revision, lock: named }: GateFlags,
): Promise<Lock | undefined> {
  if (revision === undefined) return undefined;
  const config = named === undefined ? run.session.settings.file : null;
  const base = await unlessFaulty(() => lockAtRevision(lock.path, config, revision), skipBase(run, revision));
  if (!base || isDeepStrictEqual({ ...base, path: lock.path }, lock)) return undefined;
  const why = "RTK's config or the agent changed too, so some changes may come of that";
  await unlessFaulty(
    () => requireSameSetting(base, run.rtk),
    () => run.log.push({ what: "the release by itself", why }),
  );
  return base;
}

/** A lock accepts only what it records. So where the release has changed, a line that was deleted since the base still counts. */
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
  const run: GateRun = { rtk, session, flags, inputs, options, log: [] };
  const [path, isUpdate] = [flags.lock ?? lockFileOf(settings), flags.update === true];
  const lock = flags.from !== undefined || (isUpdate && !existsSync(path)) ? null : readLock(path);
  if (lock && !isUpdate) requireSameSetting(lock, rtk);
  const release = flags.from === undefined ? undefined : await session.open(flags.from);
  const base = lock ? await baseLock(run, lock, flags) : undefined;
  const old = release
    ? releaseSide(release, rtk)
    : lock && lockSide(withDeletedLines(lock, base, rtk), rtk, session, run.log);

  const [exclusions, team] = await Promise.all([
    withoutRules(rtk).then(tryExclusions),
    checkTeamFiles(rtk, session, run.log),
  ]);
  const upgrade = await compareWith(run, old, isUpdate);
  const accepted =
    base &&
    (await unlessFaulty(
      () => compareWith(run, lockSide(base, rtk, session, run.log)),
      skipBase(run, flags.base ?? ""),
    ));
  // Once the lock is the new release's, nothing would show that a gap came with the upgrade.
  const isRefused = isUpdate && upgrade.changes.some((one) => isWorse(one) && isGap(one.finding));
  const isWritten = isUpdate && !isRefused;
  const leftovers = await leftoversOf(accepted ?? upgrade, rtk, team.paths);
  const survey = { rtk, settings, log: run.log, exclusions, leftovers, ...team };
  const ofProject = examineSurvey(survey, "gate");
  await addRemedies(rtk, ofProject);

  const more = `${flags.lock ? ` --lock ${quote(flags.lock)}` : ""}${flags.runProbes || lock?.probes ? " --run-probes" : ""}`;
  const report = gateReport({
    survey,
    ofProject,
    upgrade,
    accepted,
    rule: options.rule,
    updated: isWritten ? path : null,
    notes: [
      ...(isRefused
        ? [`${path} was not updated: first close each new gap in your rules, or accept it under [known].`]
        : notesOn(run, lock, isUpdate)),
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
