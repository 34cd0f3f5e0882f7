import { basename, dirname } from "node:path";
import { note, warn } from "../base/notes.js";
import { describeLocation } from "../base/paths.js";
import type { Agent } from "../hosts/agent.js";
import { claude } from "../hosts/claude.js";
import { codex } from "../hosts/codex.js";
import { DECISIONS, type FileSetting, type Host, type HostSetting, type Rule } from "../hosts/rules/host.js";
import { readForRtk } from "./user-file.js";

/** The rules of one file. */
export interface RuleFile {
  path: string;
  /** Whose rules they are. */
  owner: typeof claude | typeof codex;
  rules: Rule[];
  setting?: FileSetting;
  /** The host skips the file for a wrong value. RTK still reads it. */
  isSkipped?: boolean;
  /** The host and RTK look for settings in different places, so a file may reach just one of them. */
  hiddenFrom?: "host" | "rtk";
}

export interface Permissions {
  files: RuleFile[];
  /** The model of the agent's own host; null if none of the files is that host's. */
  host: Host | null;
  /** The mode, the sandbox and the folders, which decide a call besides the rules. */
  setting?: HostSetting;
}

export const isCodexRules = (path: string): boolean => /\.rules$|(^|\/)requirements\.toml$/i.test(path);

/** An administrator's settings. The host reads them, and RTK does not. */
export const isManaged = (path: string): boolean =>
  /^(managed-settings\.json|requirements\.toml)$/.test(basename(path)) ||
  basename(dirname(path)) === "managed-settings.d";

/**
 * Matches a misspelt rule, such as `bash(ls)` or `Bash(ls`: it starts like a rule on Bash or on a file, and is none.
 */
const MISSPELT = /^(?!(Bash|Read)(\(.*\))?$)\s*([Bb]ash|[Rr]ead)\b/s;

export async function readRuleFile(path: string): Promise<RuleFile> {
  const owner = isCodexRules(path) ? codex : claude;
  const text = readForRtk(path);
  const rules = (await owner.rules.load()).read(text, path);
  if (owner === codex) return { path, owner, rules };
  const setting = (await import("../hosts/rules/claude-settings.js")).readSetting(text, path);
  return { path, owner, rules, setting, hiddenFrom: isManaged(path) ? "rtk" : undefined };
}

/** Tells the user of what does not count in the files that they named. */
export function warnOfNamed(files: RuleFile[], agent: Agent): void {
  for (const { text, source } of files.flatMap(({ rules }) => rules))
    if (MISSPELT.test(text))
      warn(`${describeLocation(source)}: "${text}" is not read as a rule; write Bash(…) or Read(…)`);
  const [first] = files;
  if (first && !files.some(({ owner }) => owner === agent))
    note(
      `${first.path} holds rules of ${first.owner.rules.host}, so what the host of ${agent.name} allows is not judged`,
    );
}

/** Managed settings can switch off the rules of every other file. RTK, which never sees them, still obeys those rules. */
function underManagedRules(files: RuleFile[]): RuleFile[] {
  if (!files.some(({ path, setting }) => isManaged(path) && setting?.isOnlyRules)) return files;
  return files.map((file) => {
    if (isManaged(file.path) || file.owner !== claude) return file;
    return file.hiddenFrom === "rtk" ? { ...file, rules: [] } : { ...file, hiddenFrom: "host" };
  });
}

/** `files` are weakest first, and `mode` is one that the user named. With `here`, this machine's folders count. */
export async function permissionsOf(
  files: RuleFile[],
  agent: Agent,
  { mode, here }: { mode: HostSetting["mode"] | null; here: boolean },
): Promise<Permissions | null> {
  if (files.length === 0 && !mode) return null;
  const isJudged = mode || files.some(({ owner }) => owner === agent);
  const host = (isJudged && (await agent.rules?.load())) || null;
  if (agent !== claude || !host) return { files, host };
  const { hostSettingOf, withAnchors } = await import("../hosts/host-setting.js");
  const loaded = files
    .filter(({ hiddenFrom }) => hiddenFrom !== "host")
    .sort((a, b) => +isManaged(a.path) - +isManaged(b.path));
  const setting = hostSettingOf(loaded, mode, here);
  return { files: underManagedRules(here ? files.map(withAnchors) : files), host, setting };
}

const rulesSeenBy = (reader: RuleFile["hiddenFrom"], permissions: Permissions | null, agent: Agent): Rule[] =>
  permissions?.files.flatMap(({ owner, rules, hiddenFrom }) =>
    owner === agent && hiddenFrom !== reader ? rules : [],
  ) ?? [];

/** The rules that the agent's host applies. */
export const rulesOf = (permissions: Permissions | null, agent: Agent): Rule[] =>
  rulesSeenBy("host", permissions, agent);

/** RTK reads Claude Code's rules on Bash, and no others. */
export const rulesForRtk = (permissions: Permissions | null): Rule[] =>
  rulesSeenBy("rtk", permissions, claude).filter(({ isOnFiles }) => !isOnFiles);

/** A settings file that holds those rules, and nothing else of the user's. */
export function settingsForRtk(permissions: Permissions): Record<string, string> {
  const rules = rulesForRtk(permissions);
  const lists = DECISIONS.map((list) => [list, rules.filter((rule) => rule.list === list).map(({ text }) => text)]);
  return rules.length > 0
    ? { ".claude/settings.json": JSON.stringify({ permissions: Object.fromEntries(lists) }) }
    : {};
}

/** Whether a rule names RTK itself, as a twin does. */
export const isOnRtk = ({ text, isOnFiles }: Rule): boolean =>
  !isOnFiles && /^\w+\(\W*(pattern\W*)?rtk\b(?!-)/.test(text);
