import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isSameFile } from "../base/paths.js";
import { claudeHome, startingFolder } from "./claude-places.js";
import { absolutePath, UNKNOWN_FOLDERS } from "./rules/claude-paths.js";
import type { FileSetting, HostSetting, Rule } from "./rules/host.js";

interface Settings {
  path: string;
  rules: Rule[];
  setting?: FileSetting;
}

/** `Read(/x)` in the user's settings means `~/.claude/x`, and in a project's settings that project's `x`. */
export function withAnchors<File extends Settings>(file: File): File {
  const isUsers = isSameFile(file.path, join(claudeHome(), "settings.json"));
  return isUsers ? { ...file, rules: file.rules.map((rule) => ({ ...rule, anchor: claudeHome() })) } : file;
}

/** Claude Code does not let a project's own settings switch its prompts off. */
const isRefusedMode = ({ path, setting }: Settings): boolean =>
  (setting?.mode === "auto" || setting?.mode === "bypassPermissions") &&
  basename(dirname(resolve(path))) === ".claude" &&
  !isSameFile(path, join(claudeHome(), "settings.json"));

/**
 * What Claude Code's settings add up to. `files` are weakest first: the last to give a value wins, and lists are joined.
 * The folders of this machine are filled in only `here`, so that named files give the same verdict everywhere.
 */
export function hostSettingOf(files: Settings[], mode: HostSetting["mode"] | null, here: boolean): HostSetting {
  const settings = files.flatMap((file): FileSetting[] =>
    file.setting ? [{ ...file.setting, ...(here && isRefusedMode(file) && { mode: undefined }) }] : [],
  );
  const last = <Key extends keyof FileSetting>(key: Key): FileSetting[Key] | undefined =>
    settings.findLast((setting) => setting[key] !== undefined)?.[key];
  const excludedCommands = settings.flatMap((setting) => setting.excludedCommands ?? []);
  const added = settings.flatMap((setting) => setting.additionalDirectories ?? []);
  const folders = here ? { project: startingFolder(), home: homedir() } : UNKNOWN_FOLDERS;
  return {
    mode: mode ?? last("mode") ?? "default",
    isModeUnset: !(mode ?? last("mode")),
    ...(last("isSandboxed") && { sandbox: { autoAllow: last("autoAllow") ?? true, excludedCommands } }),
    ...(here && folders),
    additionalDirectories: added.map((path) => absolutePath(path, folders.project, folders.home)),
  };
}
