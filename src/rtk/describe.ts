import { quote } from "../shell/edit.js";
import { partsOf } from "./environment.js";
import type { Rtk } from "./open.js";

/** The line with which every report says which binary it used. */
export function describeRtk({ version, origin, sha256, environment }: Rtk): string {
  const labels = partsOf(environment).map(({ label }) => label);
  return `RTK ${version} (${[origin, `sha256 ${sha256.slice(0, 12)}`, ...labels].join(", ")})`;
}

/** The `rtk` member of every JSON document, of the lock and of a receipt. */
export const rtkJson = ({ version, sha256, environment: { agent, config } }: Rtk) => ({
  version,
  sha256,
  agent: agent.name,
  configSha256: config?.sha256 ?? null,
});

/** The flags that name these same binaries, for a command that a report suggests. They share one environment. */
export function flagsFor(...rtks: [Rtk, ...Rtk[]]): string {
  const specOf = ({ origin, version, path }: Rtk): string =>
    origin.endsWith("release") && origin !== path ? version : origin === "on PATH" ? "rtk" : origin;
  const rest = partsOf(rtks[0].environment).flatMap(({ flags }) => flags);
  return [...rtks.flatMap((rtk) => ["--rtk", specOf(rtk)]), ...rest].map(quote).join(" ");
}
