import { existsSync } from "node:fs";
import { unlessFaulty } from "../base/errors.js";
import { parseFields } from "../base/fields.js";
import { isSameFile, shownPath } from "../base/paths.js";
import { claude } from "../hosts/claude.js";
import { claudeHome, defaultClaudeHome } from "../hosts/claude-places.js";
import { keyThatSkips } from "../hosts/claude-validation.js";
import { type Environment, type EnvironmentInput, NO_SET_UP } from "./environment.js";
import {
  composerBinDir,
  filterFiles,
  isInWorktree,
  projectPipelines,
  settingsReadByRtk,
  trustedOf,
  usersConfigFile,
  usersPipelines,
  WORKTREE,
} from "./here.js";
import { distinctFiles, loadConfig, loadPipeline, warnOfDropped } from "./load-environment.js";
import { isManaged, permissionsOf, type RuleFile, readRuleFile } from "./permissions.js";
import { heedsClaudeConfigDir } from "./proofs.js";
import { readForRtk } from "./user-file.js";

const unlessEmpty = <T>(items: T[]): T[] | null => (items.length > 0 ? items : null);

/** Each file of rules that the agent's host or the RTK at `binary` would look for, and which of them would not. */
async function placesOfRules(
  { agent }: Environment,
  binary?: string,
): Promise<Pick<RuleFile, "path" | "hiddenFrom">[]> {
  if (agent.rules && agent !== claude) return distinctFiles(agent.rules.places()).map((path) => ({ path }));
  const isMoved = binary !== undefined && !isSameFile(claudeHome(), defaultClaudeHome());
  const byRtk = settingsReadByRtk(
    isMoved && !(await heedsClaudeConfigDir(binary)) ? defaultClaudeHome() : claudeHome(),
  );
  const byHost = agent.rules?.places() ?? byRtk;
  const lacks = (paths: string[], path: string): boolean => !paths.some((one) => isSameFile(one, path));
  return distinctFiles([...byHost, ...byRtk]).map((path) => ({
    path,
    hiddenFrom: lacks(byRtk, path) ? "rtk" : lacks(byHost, path) ? "host" : undefined,
  }));
}

/** The rules of a file that Claude Code skips for a wrong value reach only RTK. */
const unlessSkipped = (file: RuleFile): RuleFile =>
  file.owner === claude && !isManaged(file.path) && keyThatSkips(parseFields(readForRtk(file.path)))
    ? { ...file, hiddenFrom: "host", isSkipped: true }
    : file;

const saysAnything = ({ rules, setting = {} }: RuleFile): boolean =>
  rules.length > 0 || Object.values(setting).some((value) => value !== undefined);

/**
 * The environment with each input that it lacks taken from the user's home and the current folder. `binary` is the
 * path of the RTK that will run in it.
 */
export async function withFound(named: Environment, onDropped = warnOfDropped, binary?: string): Promise<Environment> {
  const { agent, permissionMode } = named;
  const orDropped = async <T>(read: () => T[] | Promise<T[]>): Promise<T[]> =>
    (await unlessFaulty(read, onDropped)) ?? [];
  const readFound = async <File extends { path: string }, T>(files: File[], read: (file: File) => Promise<T>) => {
    const present = files
      .filter(({ path }) => existsSync(path))
      .map((file) => ({ ...file, path: shownPath(file.path) }));
    return (await Promise.all(present.map((file) => orDropped(async () => [await read(file)])))).flat() as T[];
  };
  const readConfig = () => readFound([{ path: usersConfigFile("config.toml") }], ({ path }) => loadConfig(path));
  const readPipelines = async () =>
    readFound([...usersPipelines(), ...(await orDropped(() => trustedOf(projectPipelines())))], loadPipeline);
  const readRules = async () =>
    readFound(await placesOfRules(named, binary), async (place) =>
      unlessSkipped({ ...(await readRuleFile(place.path)), ...place }),
    );
  const namedRules = unlessEmpty(named.permissions?.files ?? []);
  const ruleFiles = namedRules ?? (await readRules()).filter(saysAnything);
  const given = { ...named, permissions: namedRules };
  return {
    ...named,
    config: named.config ?? (await readConfig())[0] ?? null,
    pipeline: named.pipeline ?? unlessEmpty(await readPipelines()),
    permissions: await permissionsOf(ruleFiles, agent, { mode: permissionMode, here: true }),
    filters: unlessEmpty(await orDropped(() => trustedOf(filterFiles()))),
    binDir: (await unlessFaulty(composerBinDir)) ?? null,
    worktree: isInWorktree() ? WORKTREE : null,
    found: (Object.keys(NO_SET_UP) as EnvironmentInput[]).filter((input) => given[input] === null),
  };
}
