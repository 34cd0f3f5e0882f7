import { sha256 } from "../base/digest.js";
import type { Agent } from "../hosts/agent.js";
import { DEFAULT_AGENT } from "../hosts/index.js";
import type { HostSetting } from "../hosts/rules/host.js";
import { CONFIG_FOLDER, type CopiedFile, PROJECT_FOLDER, trustRecord } from "./here.js";
import { type Permissions, settingsForRtk } from "./permissions.js";
import type { PipelineFile } from "./pipeline.js";
import type { RtkConfig } from "./rtk-config.js";

/** Everything but the binary that can change an answer. */
export interface Environment {
  agent: Agent;
  /** Null for RTK's defaults. */
  config: RtkConfig | null;
  /** In the order in which RTK applies them. */
  pipeline: PipelineFile[] | null;
  permissions: Permissions | null;
  /** Claude Code's mode, if the user named it. `permissions.setting` has the one in force. */
  permissionMode: HostSetting["mode"] | null;
  filters: CopiedFile[] | null;
  /** Composer's `bin-dir`. */
  binDir: string | null;
  /** The `cwd` that the agent reports, if the agent works in a worktree. */
  worktree: string | null;
  /** With `--here`, the inputs that no flag named. */
  found: EnvironmentInput[];
}

export type EnvironmentInput = Exclude<keyof Environment, "agent" | "found">;

export const NO_SET_UP = {
  config: null,
  pipeline: null,
  permissions: null,
  permissionMode: null,
  filters: null,
  binDir: null,
  worktree: null,
  found: [],
};

/** One input that is in force. The sandbox, the cache, the heading and each suggested command are made from these. */
interface EnvironmentPart {
  /** For a report's heading. */
  label: string;
  flags: string[];
  /** What RTK is given, by its path in the scratch home. */
  files?: Record<string, string>;
  /** Those of the files that RTK reads only if it has a record of trust in them. */
  trusted?: CopiedFile[];
}

const pathsOf = (files: { path: string }[]): string => files.map(({ path }) => path).join(" and ");

const copiesOf = (files: CopiedFile[]): Record<string, string> =>
  Object.fromEntries(files.map(({ place, text }) => [place, text]));

/** A mode that a flag named has a label of its own. */
function describeRules({ files, setting }: Permissions, { permissionMode }: Environment): string {
  const notes = { host: " (read only by RTK)", rtk: " (not read by RTK)" };
  const names = files.map(({ path, hiddenFrom }) => path + (hiddenFrom ? notes[hiddenFrom] : ""));
  return [
    names.length > 0 ? `rules ${names.join(" and ")}` : "no rules",
    ...(setting && setting.mode !== "default" && !permissionMode ? [`mode ${setting.mode}`] : []),
    ...(setting?.sandbox ? ["sandbox on"] : []),
  ].join(", ");
}

const PARTS: {
  [Input in EnvironmentInput]: (value: NonNullable<Environment[Input]>, environment: Environment) => EnvironmentPart;
} = {
  config: ({ path, text }) => ({
    label: `config ${path}`,
    flags: ["--rtk-config", path],
    files: { [`${CONFIG_FOLDER}/config.toml`]: text },
  }),
  pipeline: (files) => ({
    label: `pipeline ${pathsOf(files)}`,
    flags: files.flatMap(({ path }) => ["--rtk-pipeline", path]),
    files: copiesOf(files),
    trusted: files.filter(({ place }) => place.startsWith(`${PROJECT_FOLDER}/`)),
  }),
  permissions: (permissions, environment) => ({
    label: describeRules(permissions, environment),
    flags: permissions.files.flatMap(({ path }) => ["--permissions", path]),
    files: settingsForRtk(permissions),
  }),
  permissionMode: (mode) => ({ label: `mode ${mode}`, flags: ["--permission-mode", mode] }),
  filters: (files) => ({ label: `filters ${pathsOf(files)}`, flags: [], files: copiesOf(files), trusted: files }),
  binDir: (folder) => ({
    label: `Composer's bin-dir ${folder}`,
    flags: [],
    files: { "composer.json": JSON.stringify({ config: { "bin-dir": folder } }) },
  }),
  worktree: () => ({ label: "in an agent's worktree", flags: [] }),
};

export const partsInForce = (environment: Environment): (EnvironmentPart & { isFound: boolean })[] =>
  (Object.keys(PARTS) as EnvironmentInput[]).flatMap((input) => {
    const value = environment[input];
    return value ? [{ ...PARTS[input](value as never, environment), isFound: environment.found.includes(input) }] : [];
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

export function filesOf(environment: Environment): [path: string, text: string][] {
  const parts = partsInForce(environment);
  const trusted = parts.flatMap((part) => part.trusted ?? []);
  return [
    ...parts.flatMap(({ files = {} }) => Object.entries(files)),
    ...(trusted.length > 0 ? [trustRecord(trusted)] : []),
  ];
}

export const digestOf = (environment: Environment): string =>
  sha256(JSON.stringify([environment.agent.name, filesOf(environment), environment.worktree]));
