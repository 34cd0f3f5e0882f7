import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isSameFile } from "../../base/paths.js";
import { settingsRoot } from "../../base/project-root.js";
import { claudeHome } from "../claude-places.js";

export interface TargetFlags {
  user?: boolean;
  settings?: string;
}

/** One settings file of Claude Code. Paths are absolute. */
export interface Target {
  settings: string;
  /** Beside the settings: the block's copy, and what runs the hooks. */
  folder: string;
  /** The project whose shared settings these are, which others may clone to anywhere. */
  project: string | null;
  /** They are no project's own, so their hooks fire in any project that the user opens. */
  userLevel: boolean;
}

export function targetAt(path: string): Target {
  const settings = resolve(path);
  const [parent, stem] = [dirname(settings), basename(settings, ".json")];
  const isUsers = [claudeHome(), join(homedir(), ".claude")].some((home) => isSameFile(home, parent));
  const userLevel = isUsers || basename(parent) !== ".claude";
  const folder = join(parent, stem === "settings" ? "rtk-conform" : `rtk-conform.${stem}`);
  return { settings, folder, project: !userLevel && stem === "settings" ? dirname(parent) : null, userLevel };
}

/** The file that the flags name. Without a flag, each that Claude Code reads here, the project's first. */
export function targetsFor({ user, settings }: TargetFlags): [Target, ...Target[]] {
  const own = targetAt(join(claudeHome(), "settings.json"));
  if (settings !== undefined || user) return [settings === undefined ? own : targetAt(settings)];
  const inProject = (name: string): Target => targetAt(join(settingsRoot(), ".claude", name));
  const shared = inProject("settings.json");
  return [shared, inProject("settings.local.json"), ...(shared.settings === own.settings ? [] : [own])];
}
