import { SetupError, unlessFaulty } from "../base/errors.js";
import type { Rtk } from "../rtk/open.js";
import { releasesIn } from "../rtk/releases.js";
import type { Session } from "./session.js";

export interface Releases {
  rtks: Rtk[];
  /** The releases of a range that could not be had. Undefined if no range was named. */
  unavailable?: { version: string; reason: string }[];
}

/** Opens versions, paths and ranges, in order. Only a release in a range may be missing. */
export async function openReleases(specs: (string | undefined)[], session: Session): Promise<Releases> {
  const reasons = new Map<string, string>();
  const openRange = async (spec: string, versions: string[]): Promise<Rtk[]> => {
    const tries = versions.map((version) =>
      unlessFaulty(
        () => session.open(version),
        ({ message }) => reasons.set(version, message),
      ),
    );
    const rtks = (await Promise.all(tries)).filter((rtk) => rtk !== undefined);
    if (rtks.length > 0) return rtks;
    const why = reasons.get(versions.at(-1) ?? "") ?? "it holds no known release; `rtk-conform releases` lists them";
    throw new SetupError(`--rtk ${spec}: ${why}`);
  };
  const ranges = specs.map((spec) => (spec === undefined ? undefined : releasesIn(spec)));
  const opened = specs.map((spec, index) =>
    spec && ranges[index] ? openRange(spec, ranges[index]) : session.open(spec),
  );
  const rtks = (await Promise.all(opened)).flat();
  const unavailable = ranges
    .flatMap((range) => range ?? [])
    .flatMap((version) => {
      const reason = reasons.get(version);
      return reason ? { version, reason } : [];
    });
  return { rtks, unavailable: ranges.some(Boolean) ? unavailable : undefined };
}
