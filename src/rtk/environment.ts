import type { Agent } from "../agents/agent.js";
import { DEFAULT_AGENT } from "../agents/index.js";
import { sha256 } from "../base/digest.js";
import { CONFIG_FOLDER, type Filters, filesForFilters } from "./here.js";
import { type Permissions, settingsForRtk } from "./permissions.js";
import type { PipelineFile } from "./pipeline.js";
import type { RtkConfig } from "./rtk-config.js";

/** Everything but the binary that can change an answer. */
export interface Environment {
  agent: Agent;
  /** Null for RTK's defaults. */
  config: RtkConfig | null;
  pipeline: PipelineFile | null;
  permissions: Permissions | null;
  filters: Filters[] | null;
  /** The `cwd` that the agent reports, if it works in a worktree. */
  worktree: string | null;
  /** With `--here`, the inputs that no flag named. */
  found: EnvironmentInput[];
}

export type EnvironmentInput = Exclude<keyof Environment, "agent" | "found">;

export const NO_SET_UP = { config: null, pipeline: null, permissions: null, filters: null, worktree: null, found: [] };

/** One input that is in force. The sandbox, the cache, the heading and each suggested command are made from these. */
interface EnvironmentPart {
  /** For a report's heading. */
  label: string;
  flags: string[];
  /** What RTK is given, by its path in the scratch home. */
  files?: Record<string, string>;
}

const pathsOf = (files: { path: string }[]): string => files.map(({ path }) => path).join(" and ");

const PARTS: { [Input in EnvironmentInput]: (value: NonNullable<Environment[Input]>) => EnvironmentPart } = {
  config: ({ path, text }) => ({
    label: `config ${path}`,
    flags: ["--rtk-config", path],
    files: { [`${CONFIG_FOLDER}/config.toml`]: text },
  }),
  pipeline: ({ path, text }) => ({
    label: `pipeline ${path}`,
    flags: ["--rtk-pipeline", path],
    files: { [`${CONFIG_FOLDER}/pipeline.toml`]: text },
  }),
  permissions: (permissions) => ({
    label: `rules ${pathsOf(permissions.files)}`,
    flags: permissions.files.flatMap(({ path }) => ["--permissions", path]),
    files: settingsForRtk(permissions),
  }),
  filters: (filters) => ({ label: `filters ${pathsOf(filters)}`, flags: [], files: filesForFilters(filters) }),
  worktree: () => ({ label: "in an agent's worktree", flags: [] }),
};

export const partsInForce = (environment: Environment): (EnvironmentPart & { isFound: boolean })[] =>
  (Object.keys(PARTS) as EnvironmentInput[]).flatMap((input) => {
    const value = environment[input];
    return value ? [{ ...PARTS[input](value as never), isFound: environment.found.includes(input) }] : [];
  });

export const labelsOf = (environment: Environment): string[] => [
  ...(environment.config ? [] : ["default config"]),
  ...partsInForce(environment).map(({ label }) => label),
  ...(environment.agent === DEFAULT_AGENT ? [] : [`hook ${environment.agent.name}`]),
];

export const flagsOf = (environment: Environment): string[] => [
  ...(environment.found.length > 0 ? ["--here"] : []),
  ...partsInForce(environment).flatMap(({ flags, isFound }) => (isFound ? [] : flags)),
  ...(environment.agent === DEFAULT_AGENT ? [] : ["--agent", environment.agent.name]),
];

export const filesOf = (environment: Environment): [path: string, text: string][] =>
  partsInForce(environment).flatMap(({ files = {} }) => Object.entries(files));

export const digestOf = (environment: Environment): string =>
  sha256(JSON.stringify([environment.agent.name, filesOf(environment), environment.worktree]));
