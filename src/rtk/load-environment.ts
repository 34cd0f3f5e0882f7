import { existsSync } from "node:fs";
import { claude } from "../agents/claude.js";
import { agentNamed } from "../agents/index.js";
import { type SetupError, unlessFaulty } from "../base/errors.js";
import { warn } from "../base/notes.js";
import { realPath, shownPath } from "../base/paths.js";
import { type Environment, type EnvironmentInput, NO_SET_UP } from "./environment.js";
import { isInWorktree, trustedFilters, usersConfigFile, WORKTREE } from "./here.js";
import { permissionsOf, readRuleFile } from "./permissions.js";

/** An environment as flags, the config file and the library name it. */
export interface EnvironmentOptions {
  agent?: string;
  /** The path of RTK's `config.toml`. */
  rtkConfig?: string;
  /** The path of RTK's `pipeline.toml`. */
  rtkPipeline?: string;
  /** The paths of Claude Code's settings, or of Codex's `.rules`. */
  permissions?: string[];
  /** Fill in the rest with what RTK would find for an agent in the current folder. */
  here?: boolean;
  /** By default a warning. */
  onDropped?: OnDropped;
}

/** A file that was found, and that RTK would drop, is no reason to stop. */
export type OnDropped = (fault: SetupError) => void;

export const warnOfDropped: OnDropped = ({ message }) => warn(`${message}; going on without it`);

const loadConfig = async (path: string) => (await import("./rtk-config.js")).readRtkConfig(path);
const loadPipeline = async (path: string) => (await import("./pipeline.js")).readPipelineFile(path);

/** Each once, though two paths may lead to it. */
const distinctFiles = (paths: string[]): string[] => [...new Map(paths.map((path) => [realPath(path), path])).values()];

/** The environment with each input that it lacks taken from the user's home and the current folder. */
export async function withFound(named: Environment, onDropped = warnOfDropped): Promise<Environment> {
  const { agent } = named;
  const orDropped = async <T>(read: () => Promise<T[]>): Promise<T[]> => (await unlessFaulty(read, onDropped)) ?? [];
  const readFound = <T>(path: string, read: (path: string) => Promise<T>): Promise<T[]> =>
    orDropped(async () => (existsSync(path) ? [await read(shownPath(path))] : []));
  const readRules = async () => {
    const files = await Promise.all(
      distinctFiles((agent.rules ?? claude.rules).places()).map((path) => readFound(path, readRuleFile)),
    );
    return permissionsOf(
      files.flat().filter(({ rules }) => rules.length > 0),
      agent,
      false,
    );
  };
  const filters = await orDropped(async () => trustedFilters());
  return {
    agent,
    config: named.config ?? (await readFound(usersConfigFile("config.toml"), loadConfig))[0] ?? null,
    pipeline: named.pipeline ?? (await readFound(usersConfigFile("pipeline.toml"), loadPipeline))[0] ?? null,
    permissions: named.permissions ?? (await readRules()),
    filters: filters.length > 0 ? filters : null,
    worktree: isInWorktree() ? WORKTREE : null,
    found: (Object.keys(NO_SET_UP) as EnvironmentInput[]).filter((input) => named[input] === null),
  };
}

export async function loadEnvironment(options: EnvironmentOptions): Promise<Environment> {
  const { rtkConfig, rtkPipeline, here } = options;
  const files = await Promise.all(distinctFiles([options.permissions ?? []].flat()).map(readRuleFile));
  // Rules that are all one host's say whose hook is meant.
  const [owner, another] = new Set(files.map(({ owner }) => owner.name));
  const agent = agentNamed(options.agent ?? (another ? undefined : owner));
  const named: Environment = {
    ...NO_SET_UP,
    agent,
    config: rtkConfig === undefined ? null : await loadConfig(rtkConfig),
    pipeline: rtkPipeline === undefined ? null : await loadPipeline(rtkPipeline),
    permissions: await permissionsOf(files, agent, true),
  };
  return here ? withFound(named, options.onDropped) : named;
}
