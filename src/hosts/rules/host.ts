import { escapeRegExp } from "../../base/escape.js";
import type { Location } from "../../base/paths.js";
import type { Classify } from "../../shell/classify.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";

/** From the loosest to the strictest. */
export const DECISIONS = ["allow", "ask", "deny"] as const;

export type Decision = (typeof DECISIONS)[number];

/** What the host does with a call. */
export type Permission = Decision | "unsure";

export interface Rule {
  list: Decision;
  /** As Claude Code's settings have it. A rule of Codex's is spelled out as one `prefix_rule(…)`. */
  text: string;
  source: Location;
  /** It is a rule of another tool than Bash, such as `Read(./.env)`, and so names no command. */
  isOnFiles?: boolean;
  /** The absolute folder that `/` stands for in `Read(/x)`: `~/.claude` in the user's settings. By default the project. */
  anchor?: string;
}

export const PERMISSION_MODES = ["default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"] as const;

/** What decides a call besides the rules. Codex's model reads none of it. */
export interface HostSetting {
  mode: (typeof PERMISSION_MODES)[number];
  /** No flag or file sets the mode. It is then `default` for a script, and `auto` for a person at the terminal. */
  isModeUnset?: boolean;
  /** Present if the sandbox is on. `excludedCommands` are written like the inside of `Bash(…)`. */
  sandbox?: { autoAllow: boolean; excludedCommands: string[] };
  /** Absolute. Without it, most calls that name an absolute path are `unsure`. */
  project?: string;
  /** Absolute. */
  home?: string;
  /** Absolute folders that count as inside the project: `permissions.additionalDirectories`. */
  additionalDirectories?: string[];
}

/** What one settings file of Claude Code's says besides its rules. */
export interface FileSetting {
  mode?: HostSetting["mode"];
  isSandboxed?: boolean;
  autoAllow?: boolean;
  excludedCommands?: string[];
  /** As the file has them, so perhaps relative. */
  additionalDirectories?: string[];
  /** `allowManagedPermissionRulesOnly` */
  isOnlyRules?: boolean;
}

/** A check of the host's own, which prompts even for a command that an allow rule such as `Bash(cat *)` matches. */
export type HostGuard =
  | "outside-project" // cat /etc/hostname
  | "unclear-path" // rm *.log
  | "protected-path" // touch .git/config
  | "critical-removal" // rm -rf ~
  | "redirect" // make > log
  | "risky-option" // find . -delete
  | "runs-code" // source env.sh
  | "changed-folder" // cd sub && git status
  | "background" // make &
  | "shell-syntax"; // make $(pwd)

export interface Ruling {
  permission: Permission;
  /** For a user: the rule or guard behind the outcome, or why it is unsure. A clause, with no full stop. */
  why: string;
  /** The guard that prompts for the call, or in `dontAsk` denies it. Absent if only an allow rule is lacking. */
  guard?: HostGuard;
  /** The allow rules that let the call run. Empty if all its commands only read, and absent if rules play no part. */
  allowedBy?: Rule[];
  /** What spares the user a prompt that the rules alone would give. Auto mode's classifier may still block the call. */
  unpromptedBy?: "hook" | "mode" | "sandbox" | "classifier";
  /** The deny or ask rule that settles it, if one does. */
  rule?: Rule;
  /** Of an unsure ruling: the strictest that the rules could make it. By default `deny`. */
  strictest?: Decision;
}

/** `decision` is that of a hook which has seen the call. */
export type Judge = (call: ParsedCommand, decision: Decision | null) => Ruling;

/** The program that runs an agent's calls, as far as its permission rules go. All of it is pure. */
export interface Host {
  /** Throws a `SetupError` for a file that the host could not read. */
  read(text: string, path: string): Rule[];
  judge(rules: Rule[], classify: Classify, setting?: HostSetting): Judge;
  /** Simple commands that the rule is about. */
  examples(rule: Rule): string[];
  /**
   * The same rule for its commands behind each prefix: `Bash(rtk git push *)` for `Bash(git push *)` and `rtk`. A rule on
   * files has no twin, since a glob over a command cannot tell a path from a search pattern or a message.
   */
  twins(rule: Pick<Rule, "list" | "text">, prefixes: string[]): string[];
  /** The text of a rule on all commands. */
  everything: string;
  /** An entry for RTK's `exclude_commands` that matches each command which has the rule's words. It may match more. */
  exclusionFor(rule: Rule): string | undefined;
  /** The text of a file with `twin` after the rule, and every other byte as it was. */
  withTwin(text: string, rule: Pick<Rule, "list" | "text">, twin: string): string;
}

export const isLooser = (a: Decision, b: Decision): boolean => DECISIONS.indexOf(a) < DECISIONS.indexOf(b);

export const strictestOf = ({ permission, strictest = "deny" }: Ruling): Decision =>
  permission === "unsure" ? strictest : permission;

/**
 * A regular expression for RTK that finds these texts, in order, anywhere in a command: `^.*\bpip\s+install\b` for
 * `pip install`. Undefined if they hold no word.
 */
export function patternAnywhere(literals: string[]): string | undefined {
  const texts = literals.map((text) => escapeRegExp(text.trim()).replace(/\s+/g, "\\s+"));
  const [first = "", last = ""] = [literals[0], literals.findLast((text) => text.trim()) ?? ""];
  const isClosed = /\w\s+$/.test(last) || /\w$/.test(literals.at(-1) ?? "");
  if (!/\w/.test(literals.join(""))) return undefined;
  return `^.*${/^\w/.test(first) ? "\\b" : ""}${texts.filter(Boolean).join(".*")}${isClosed ? "\\b" : ""}`;
}
