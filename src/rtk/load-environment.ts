import { SetupError } from "../base/errors.js";
import { uniqueBy } from "../base/lists.js";
import { warn } from "../base/notes.js";
import { realPath } from "../base/paths.js";
import { claude } from "../hosts/claude.js";
import { agentNamed } from "../hosts/index.js";
import { type HostSetting, PERMISSION_MODES } from "../hosts/rules/host.js";
import { type Environment, NO_SET_UP } from "./environment.js";
import { type PlacedFile, USERS_PIPELINE } from "./here.js";
import { permissionsOf, readRuleFile, warnOfNamed } from "./permissions.js";

/** An environment as flags, the config file and the library name it. */
export interface EnvironmentOptions {
  agent?: string;
  /** The path of RTK's `config.toml`. */
  rtkConfig?: string;
  /** The path of RTK's `pipeline.toml`. */
  rtkPipeline?: string;
  /** The paths of Claude Code's settings, or of Codex's `.rules`. */
  permissions?: string[];
  /** Claude Code's mode. By default its settings' `permissions.defaultMode`. */
  permissionMode?: HostSetting["mode"];
  /** Fill in the rest with what RTK would find for an agent in the current folder. */
  here?: boolean;
  /** What to do about a found file that RTK would drop. By default it is a warning. */
  onDropped?: OnDropped;
}

/** A file that was found, and that RTK would drop, is no reason to stop. */
export type OnDropped = (fault: SetupError) => void;

export const warnOfDropped: OnDropped = ({ message }) => warn(`${message}; going on without it`);

export const loadConfig = async (path: string) => (await import("./rtk-config.js")).readRtkConfig(path);
export const loadPipeline = async (file: PlacedFile) => (await import("./pipeline.js")).readPipelineFile(file);

/** The files, each once, though two paths may lead to the same file. */
export const distinctFiles = (paths: string[]): string[] => uniqueBy(paths, (path) => realPath(path));

/** The inputs that the options name. `withFound` adds the rest. */
export async function loadEnvironment(options: EnvironmentOptions): Promise<Environment> {
  const { rtkConfig, rtkPipeline, permissionMode } = options;
  if (permissionMode !== undefined && !PERMISSION_MODES.includes(permissionMode))
    throw new SetupError(`unknown permission mode "${permissionMode}"; expected ${PERMISSION_MODES.join(", ")}`);
  const files = await Promise.all(distinctFiles([options.permissions ?? []].flat()).map(readRuleFile));
  // Rules that are all one host's say whose hook is meant.
  const [owner, another] = new Set(files.map(({ owner }) => owner.name));
  const agent = agentNamed(options.agent ?? (another ? undefined : owner));
  warnOfNamed(files, agent);
  const mode = (agent === claude && permissionMode) || null;
  return {
    ...NO_SET_UP,
    agent,
    config: rtkConfig === undefined ? null : await loadConfig(rtkConfig),
    pipeline: rtkPipeline === undefined ? null : [await loadPipeline({ path: rtkPipeline, place: USERS_PIPELINE })],
    permissions: await permissionsOf(files, agent, { mode, here: false }),
    permissionMode: mode,
  };
}
