import { existsSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../base/digest.js";
import { fileThatDisablesHooks } from "../claude-places.js";
import { EVENTS, findHook, type HookEvent, parseSettings } from "./hook-settings.js";
import { FILES, hasDigest, installedBlocks, readInstalled, readManifest } from "./manifest.js";
import { readSettings } from "./plan-install.js";
import { hasUserScope } from "./shell-command.js";
import type { Target } from "./target.js";

interface BlockState {
  agentType?: string;
  path: string;
  intact: boolean;
  sha256: string | null;
  bytes: number | null;
  source: string | null;
}

export interface Installation {
  settings: string;
  hooks: HookEvent[];
  block: BlockState;
  roles: BlockState[];
  /** The RTK release on which the block's statements were checked. */
  rtk: string | null;
  /** What a new install would mend. */
  problems: string[];
}

/**
 * Whether this is a user-level stop hook that lacks `--scope user`. Release 0.2.0 could leave one, and it may take RTK
 * from any project.
 */
export function isUnscoped(target: Target): boolean {
  const stop = target.userLevel && findHook(readSettings(target) ?? "", target.settings, "SubagentStop");
  return !!stop && !hasUserScope(stop.command);
}

/** Null if these settings hold neither hook. */
export function inspect(target: Target): Installation | null {
  const { settings, folder } = target;
  const text = readSettings(target) ?? "";
  const hooks = EVENTS.filter((event) => findHook(text, settings, event));
  if (hooks.length === 0) return null;
  const manifest = readManifest(target);
  const blocks = installedBlocks(target, manifest).map(({ agentType, path, source, checked }) => {
    const [copy, original] = [readInstalled(path), source ? readInstalled(source) : null];
    const [digest, name] = [copy && sha256(copy), agentType ? `the block for ${agentType}` : "the block"];
    const intact = copy !== null && hasDigest(copy, checked);
    const problems = [
      agentType !== undefined && !copy && `${name} is missing`,
      manifest && copy && !intact && `${name}'s copy has changed since it was checked`,
      original && !hasDigest(original, checked) && `${name}'s source has changed, and subagents get the old text`,
    ];
    return { problems, state: { agentType, path, intact, sha256: digest, bytes: copy?.length ?? null, source } };
  });
  const [block, ...roles] = blocks.map(({ state }) => state) as [BlockState, ...BlockState[]];
  const lost = [FILES.block, FILES.launcher, FILES.handler].filter((name) => !existsSync(join(folder, name)));
  const problems = [
    ...EVENTS.map((event) => !hooks.includes(event) && `the ${event} hook is missing`),
    isUnscoped(target) && "this older install can run a program of any project that you open, so install again",
    ...lost.map((name) => `${name} is missing`),
    !manifest && `${FILES.manifest} is missing or damaged`,
    ...blocks.flatMap((one) => one.problems),
  ].filter((problem) => typeof problem === "string");
  return {
    settings,
    hooks,
    block,
    roles,
    rtk: manifest?.rtk ?? null,
    problems,
  };
}

/** The switches that turn the hooks off: `disableAllHooks` in these settings, and our own variable. `targets` are as `targetsFor` lists them. */
export function obstacles(targets: Target[]): string[] {
  // The local settings beat the project's, and those the user's.
  const rank = ({ settings, userLevel }: Target): number => (settings.endsWith(".local.json") ? 2 : userLevel ? 0 : 1);
  const files = targets
    .toSorted((a, b) => rank(a) - rank(b))
    .map((target) => ({ path: target.settings, fields: parseSettings(readSettings(target) ?? "", target.settings) }));
  const disabling = fileThatDisablesHooks(files);
  return [
    disabling && `${disabling.path} sets disableAllHooks`,
    process.env.RTK_CONFORM_HOOKS === "off" && "RTK_CONFORM_HOOKS=off switches the hooks off",
  ].filter((problem) => typeof problem === "string");
}
