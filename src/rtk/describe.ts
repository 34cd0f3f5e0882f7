import { quote } from "../shell/edit.js";
import type { Binary } from "./binary.js";
import { type Environment, flagsOf, labelsOf } from "./environment.js";
import { describeEdition } from "./releases.js";
import { textDigest } from "./user-file.js";

/** What is known of a binary in its environment. Checks and reports get only this, and so cannot ask it anything. */
export interface RtkFacts extends Binary {
  version: string;
  environment: Environment;
  /** A simple command that this binary rewrites here. */
  control: string;
}

/** The line with which every report says which binary it used. */
export function describeRtk({ version, origin, edition, sha256, environment }: RtkFacts): string {
  const labels = labelsOf(environment);
  return `RTK ${version} (${[origin, ...(edition ? [describeEdition(edition)] : []), `sha256 ${sha256.slice(0, 12)}`, ...labels].join(", ")})`;
}

/** Its version, with its digest if one of the others is another build of that version. */
export const nameAmong = (rtk: RtkFacts, others: RtkFacts[]): string =>
  others.some(({ version, sha256 }) => version === rtk.version && sha256 !== rtk.sha256)
    ? `${rtk.version} (${rtk.sha256.slice(0, 8)})`
    : rtk.version;

/** The `rtk` member of every JSON document, of the lock and of a receipt. */
export function rtkJson({ version, sha256, environment: { agent, config, pipeline, filters, worktree } }: RtkFacts) {
  // Permission rules are left out: they change often, and the lock's answers are taken without them.
  const others = [pipeline?.map(({ text }) => text), filters?.map(({ text }) => text), worktree];
  return {
    version,
    sha256,
    agent: agent.name,
    configSha256: config?.sha256 ?? null,
    ...(others.some(Boolean) && { setUpSha256: textDigest(others.join("\0")) }),
  };
}

/** Whether we fetched the binary as a release, as opposed to finding it on PATH or at a path. */
export const isFetched = ({ origin }: RtkFacts): boolean => /^(default |latest )?release$/.test(origin);

/** The flags that name these same binaries, for a command that a report suggests. They share one environment. */
export function flagsFor(...rtks: [RtkFacts, ...RtkFacts[]]): string {
  const specOf = (rtk: RtkFacts): string =>
    isFetched(rtk) ? rtk.version : rtk.origin === "on PATH" ? "rtk" : rtk.origin;
  const rest = [
    ...(rtks.some(({ edition }) => edition === "oss") ? ["--edition", "oss"] : []),
    ...flagsOf(rtks[0].environment),
  ];
  return [...rtks.flatMap((rtk) => ["--rtk", specOf(rtk)]), ...rest].map(quote).join(" ");
}
