import { markdownCode } from "../../dist/base/escape.js";
import { groupBy, shortestFirst } from "../../dist/base/lists.js";
import { PINNED } from "../../dist/rtk/releases.js";

export const GENERATED = "Generated from the real binaries by `npm run reports`.";
export const versions = Object.keys(PINNED);
export const code = (text) => markdownCode(text, true);
export const marksOf = (faults) =>
  versions.map((version) => (faults.some((one) => one.version === version) ? "yes" : ""));

/** As few commands as show the cause on each release that has it, each with its faults on those releases. */
export function examplesCovering(faults, covered = new Set()) {
  const gain = (same) => same.filter(({ version }) => !covered.has(version)).length;
  const [best] = [...groupBy(faults, ({ command }) => command).values()].sort(
    (a, b) => gain(b) - gain(a) || shortestFirst(a[0].command, b[0].command),
  );
  if (gain(best) === 0) return [];
  return [best, ...examplesCovering(faults, new Set([...covered, ...best.map(({ version }) => version)]))];
}

/** One value for each release, kept only where it differs from the one before. src/rtk/probes/shipped.ts reads this. */
export const changesIn = (values) =>
  Object.fromEntries(
    values.flatMap((value, at) =>
      JSON.stringify(value) === JSON.stringify(values[at - 1]) ? [] : [[versions[at], value]],
    ),
  );

/** JSON with one probe to a line, so that a diff shows which changed. */
export const shippedFile = (head, probes) =>
  `${JSON.stringify({ schema: 1, releases: versions, ...head }, null, 1).slice(0, -2)},\n "probes": [\n${probes.map((row) => JSON.stringify(row)).join(",\n")}\n]}\n`;

/** What is shipped for a release that is not measured this time. */
export function kept(version, result) {
  if (result === undefined) throw new Error(`reports/ lacks a probe's result on ${version}, so name that release too`);
  return result;
}
