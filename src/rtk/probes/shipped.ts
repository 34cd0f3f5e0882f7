import { readFileSync } from "node:fs";
import { memoize } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import type { RtkFacts } from "../describe.js";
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

type Release = Pick<RtkFacts, "version" | "pinned">;

const readReport = memoize((name: string): unknown => JSON.parse(readFileSync(packageFile(`reports/${name}`), "utf8")));

export function resultOn<T>(version: string, releases: string[], changes: Changes<T>): T {
  const since = releases.slice(0, releases.indexOf(version) + 1).findLast((release) => Object.hasOwn(changes, release));
  return changes[since ?? ""] as T;
}

/** Undefined for a binary that is not pinned. */
export function shippedOutputs({ version, pinned }: Release): ShippedOutputs | undefined {
  const file = pinned ? (readReport("outputs.json") as OutputsFile) : undefined;
  if (!file?.releases.includes(version)) return undefined;
  const { releases, faults, platform, tools } = file;
  const runs = file.probes.map(([heading, fixture, command, name, line, cause, changes]): [ProbeLabel, OutputRun] => {
    const fault = cause === null ? undefined : ({ cause, ...faults[cause] } as NamedFault);
    const label = { id: `${fixture}: ${command}`, command, heading, source: { file: name, line }, fault };
    return [label, resultOn(version, releases, changes)];
  });
  return { runs: new Map(runs), platform, tools };
}

/** What the package ships of a pinned release. Undefined for any other binary. */
export function shippedResults(release: Release): ProbeResults | undefined {
  const [file, outputs] = [release.pinned && (readReport("calls.json") as CallsFile), shippedOutputs(release)?.runs];
  if (!file || !outputs) return undefined;
  const byCommand = new Map(file.probes);
  const calls = probeSet().probes.flatMap((probe) => {
    const changes = byCommand.get(probe.command);
    const [rewrite, run = null] = changes ? resultOn(release.version, file.releases, changes) : [];
    return rewrite === undefined ? [] : { probe, rewrite, run };
  });
  return { calls, outputs, sizes: shippedSizes(release), handlers: shippedHandlers(release), isShipped: true };
}

function shippedSizes({ version }: Release): OutputRuns {
  const { releases, probes } = readReport("sizes.json") as SizesFile;
  const runs = probes.map(([heading, fixture, command, changes]): [ProbeLabel, OutputRun] => [
    { id: `${fixture}: ${command}`, command, heading, source: GRAMMAR_SOURCE },
    resultOn(version, releases, changes),
  ]);
  return new Map(runs);
}

function shippedHandlers({ version }: Release): HandlerAnswers[] {
  const { releases, probes } = readReport("handlers.json") as HandlersFile;
  return probes.flatMap(([command, changes]) => {
    const answers = resultOn(version, releases, changes);
    return answers ? { command, ...answers } : [];
  });
}

/** Each fault in the output of any pinned release. */
export const shippedFaults = (): NamedFault[] =>
  Object.entries((readReport("outputs.json") as OutputsFile).faults).map(([cause, fault]) => ({ cause, ...fault }));
