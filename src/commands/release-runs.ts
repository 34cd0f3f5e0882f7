import { nameAmong, type RtkFacts } from "../rtk/describe.js";
import { isOlder } from "../rtk/releases.js";
import type { Releases } from "./open-releases.js";

/** Releases in a row that agree. */
export interface Run<T> {
  label: string;
  /** The name of the first release in the run. */
  name: string;
  first: T;
  last: T;
}

/** With `asRanges` the items are the releases in order, so a run is named by its ends. */
export function runsOf<T extends { rtk: RtkFacts }>(
  items: T[],
  isSame: (a: T, b: T) => boolean,
  asRanges: boolean,
): Run<T>[] {
  const rtks = items.map(({ rtk }) => rtk);
  const starts = items.flatMap((item, index) => (index > 0 && isSame(items[index - 1] as T, item) ? [] : index));
  return starts.map((start, nth) => {
    const members = items.slice(start, starts[nth + 1]);
    const names = members.map(({ rtk }) => nameAmong(rtk, rtks));
    const label = asRanges && names.length > 1 ? `${names[0]}..${names.at(-1)}` : names.join(", ");
    return { label, name: names[0] ?? "", first: members[0] as T, last: members.at(-1) as T };
  });
}

export function describeChanges(runs: Run<{ rtk: RtkFacts }>[], unavailable: Releases["unavailable"] = []): string {
  const places = runs.slice(1).map(({ name, first }, index) => {
    const before = runs[index]?.last.rtk.version ?? "";
    const between = unavailable.filter(
      ({ version }) => isOlder(before, version) && isOlder(version, first.rtk.version),
    );
    return between.length > 0 ? `${name} (or before, after ${before})` : name;
  });
  return places.length > 0 ? `The releases differ. It changed in ${places.join(" and in ")}.` : "The releases agree.";
}

export const unavailableLines = (unavailable: Releases["unavailable"] = []): string[] =>
  unavailable.length > 0
    ? [
        `Not tried, since they could not be downloaded: ${unavailable.map(({ version }) => version).join(", ")}.`,
        `For example: ${unavailable.at(-1)?.reason}`,
      ]
    : [];
