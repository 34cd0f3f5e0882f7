import { readFileSync } from "node:fs";
import { memoize } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { isOlder, PINNED } from "../releases.js";
import { GRAMMAR_SOURCE } from "./grammar.js";
import { probeSet } from "./probes.js";
import type {
  HandlerAnswers,
  NamedFault,
  OutputRun,
  OutputRuns,
  ProbeLabel,
  ProbeResults,
  ProbeRun,
} from "./results.js";

// What `npm run reports` measured on the pinned releases with RTK's defaults. Reading it runs nothing.

/** Each result, by the first release that gives it. It holds until the next release that is named. */
type Changes<T> = Record<string, T>;

/** `releases` are oldest first. */
interface ShippedFile<Row> {
  releases: string[];
  probes: Row[];
}

interface OutputsFile extends ShippedFile<OutputsRow> {
  platform: string;
  tools: Record<string, string>;

  faults: Record<string, Omit<NamedFault, "cause">>;
}

type OutputsRow = [
  heading: string,
  fixture: string,
  command: string,
  file: string,
  line: number,
  fault: string | null,
  Changes<OutputRun>,
];

type CallsFile = ShippedFile<[command: string, Changes<[rewrite: string | null, run: ProbeRun | null]>]>;

type SizesFile = ShippedFile<[heading: string, fixture: string, command: string, Changes<OutputRun>]>;
type HandlersFile = ShippedFile<[command: string, Changes<Omit<HandlerAnswers, "command"> | null>]>;

export interface ShippedOutputs {
  runs: OutputRuns;

  /** Where they were measured, and the version of each tool that was run or recorded. */
  platform: string;
  tools: Record<string, string>;
}

const readReport = memoize((name: string): unknown => JSON.parse(readFileSync(packageFile(`reports/${name}`), "utf8")));

export function resultOn<T>(version: string, releases: string[], changes: Changes<T>): T {
  const since = releases.slice(0, releases.indexOf(version) + 1).findLast((release) => Object.hasOwn(changes, release));
  return changes[since ?? ""] as T;
}

/** The pinned release whose results stand for a version: itself, or the newest one for a version that is newer still. */
export function measuredRelease(version: string): string | undefined {
  const newest = Object.keys(PINNED).at(-1) as string;
  return Object.hasOwn(PINNED, version) ? version : isOlder(newest, version) ? newest : undefined;
}

/** Undefined for a version that is not pinned. */
export function shippedOutputs(version: string): ShippedOutputs | undefined {
  const file = readReport("outputs.json") as OutputsFile;
  if (!file.releases.includes(version)) return undefined;
  const { releases, faults, platform, tools } = file;
  const runs = file.probes.map(([heading, fixture, command, name, line, cause, changes]): [ProbeLabel, OutputRun] => {
    const fault = cause === null ? undefined : ({ cause, ...faults[cause] } as NamedFault);
    const label = { id: `${fixture}: ${command}`, command, heading, source: { file: name, line }, fault };
    return [label, resultOn(version, releases, changes)];
  });
  return { runs: new Map(runs), platform, tools };
}

/** What the package ships of a pinned version, for any build of it. This only informs: it earns a binary no trust. */
export function shippedResults(version: string): ProbeResults | undefined {
  const [file, outputs] = [readReport("calls.json") as CallsFile, shippedOutputs(version)?.runs];
  if (!outputs) return undefined;
  const byCommand = new Map(file.probes);
  const calls = probeSet().probes.flatMap((probe) => {
    const changes = byCommand.get(probe.command);
    const [rewrite, run = null] = changes ? resultOn(version, file.releases, changes) : [];
    return rewrite === undefined ? [] : { probe, rewrite, run };
  });
  return { calls, outputs, sizes: shippedSizes(version), handlers: shippedHandlers(version), isShipped: true };
}

function shippedSizes(version: string): OutputRuns {
  const { releases, probes } = readReport("sizes.json") as SizesFile;
  const runs = probes.map(([heading, fixture, command, changes]): [ProbeLabel, OutputRun] => [
    { id: `${fixture}: ${command}`, command, heading, source: GRAMMAR_SOURCE },
    resultOn(version, releases, changes),
  ]);
  return new Map(runs);
}

function shippedHandlers(version: string): HandlerAnswers[] {
  const { releases, probes } = readReport("handlers.json") as HandlersFile;
  return probes.flatMap(([command, changes]) => {
    const answers = resultOn(version, releases, changes);
    return answers ? { command, ...answers } : [];
  });
}

/** Says where the results that stand for a version come from, as in "on RTK 1.1.0 for linux-x64". */
export function describeMeasured(version: string): string | undefined {
  const [release, { platform }] = [measuredRelease(version), readReport("outputs.json") as OutputsFile];
  return (
    release &&
    `on RTK ${release} for ${platform}${release === version ? "" : `, as ${version} is newer than any that we have measured`}`
  );
}

/** Each fault in the output of any pinned release. */
export const shippedFaults = (): NamedFault[] =>
  Object.entries((readReport("outputs.json") as OutputsFile).faults).map(([cause, fault]) => ({ cause, ...fault }));
