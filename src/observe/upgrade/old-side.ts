import { unlessFaulty } from "../../base/errors.js";
import type { OldRelease } from "../../checks/release-changed/upgrade.js";
import { describeRtk, isFetched, rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import { isVersion } from "../../rtk/releases.js";
import { recordedFor, type Subcommands, subcommandsOf } from "../../rtk/subcommands.js";
import type { Input } from "../../subjects/commands/input.js";
import type { Lock } from "../../subjects/lock/lock.js";
import type { Log } from "../../subjects/project/log.js";
import type { ExamineOptions } from "../examine.js";

/** What the binary is compared with: another release, or a lock. */
export interface OldSide extends OldRelease {
  /** The binary itself, on which rules and probes are tried. Null if it is the new one, or cannot be had. */
  open(): Promise<Rtk | null>;
  subcommands(): Promise<Subcommands | undefined>;
}

/** What every comparison of one run of the gate shares. */
export interface UpgradeRequest {
  rtk: Rtk;
  /** Opens another release in the same set-up. */
  open(version: string): Promise<Rtk>;
  /** The user's own commands. */
  inputs: Input[];
  options: ExamineOptions;
  log: Log;
}

export const releaseSide = (old: Rtk, rtk: Rtk): OldSide => ({
  isSameRelease: old.sha256 === rtk.sha256,
  name: describeRtk(old),
  rtk: rtkJson(old),
  open: async () => old,
  subcommands: () => subcommandsOf(old),
});

export function lockSide(lock: Lock, { rtk, log, open: openRelease }: UpgradeRequest): OldSide {
  const { version, sha256 } = lock.rtk;
  const skip = (why: string): undefined =>
    void log.push({ what: `RTK ${version} itself, so a gap in your rules counts as new`, why });
  // A release has another digest on each platform. So for a binary that is pinned or that we fetched, the same version
  // is enough.
  const isSameRelease = sha256 === rtk.sha256 || (version === rtk.version && (rtk.pinned || isFetched(rtk)));
  const open = async (): Promise<Rtk | null> => {
    if (isSameRelease) return null;
    // Only a release is fetched. A lock is the project's file, so a path in it must not choose what runs.
    const old = isVersion(version)
      ? await unlessFaulty(
          () => openRelease(version),
          ({ message }) => skip(message),
        )
      : skip("the lock names no release");
    return old ?? null;
  };
  let opened: Promise<Rtk | null> | undefined;
  return {
    name: `RTK ${version} (${lock.path}, sha256 ${sha256.slice(0, 12)})`,
    rtk: lock.rtk,
    lock,
    isSameRelease,
    open: () => (opened ??= open()),
    subcommands: async () => lock.subcommands ?? recordedFor(version),
  };
}
