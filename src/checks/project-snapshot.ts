import type { Location } from "../base/paths.js";
import type { HandbookResult } from "../handbook/result.js";
import type { Agent } from "../hosts/agent.js";
import type { Rule } from "../hosts/rules/host.js";
import type { RtkFacts } from "../rtk/describe.js";
import type { RuleFile } from "../rtk/permissions.js";
import type { RtkConfig } from "../rtk/rtk-config.js";
import type { Call } from "../subjects/commands/transcript.js";
import type { Settings } from "../subjects/config/settings.js";
import type { HookEntry, SkippedFile } from "../subjects/hooks/entries.js";
import type { AgentHooks, RegisteredHook } from "../subjects/hooks/installed.js";
import type { HookVerdict } from "../subjects/hooks/verdict.js";
import type { Log } from "../subjects/project/log.js";

/** A file that speaks of RTK, and that the config file does not list. */
export interface UnlistedCopy extends Location {
  /** The file holds a copy of the RTK paragraph. */
  hasLine: boolean;
  /** The command that corrects it, if it is false. */
  mendWith: string | null;
}

/** A change in what the hook rewrites. */
export interface ChangedBehaviour {
  title: string;
  /** What a sentence on it would mention: a construct, such as `shell-wrapper`, or else programs and wrappers. */
  names: string[];
}

/** An allow rule on `rtk` that reaches far, such as `Bash(rtk *)`. */
export interface WideRule {
  rule: Rule;
  /** It allows every call that starts with `rtk`. */
  allowsAll: boolean;
  /** The deny and ask rules that a typed prefix gets past, each with such a call. */
  escapes: { rule: Rule; typed: string }[];
}

/** What an upgrade of RTK leaves behind in a team's files. */
export interface Leftovers {
  /** The release before the upgrade. */
  version: string;
  /** The lines that name that version. */
  mentions: NamingLine[];
  subcommands: SubcommandChange[];
  /** What the hook now does otherwise. A sentence that could not be checked may speak of it. */
  behaviours: ChangedBehaviour[];
}

export interface ExclusionReport {
  pattern: string;
  line: number;
  /** A command that it excludes, or null if none was found. The key has its name from the released JSON. */
  witness: string | null;
  /** It is no regular expression that RTK can compile, so RTK ignores it. */
  isInvalid?: true;
  /** Other spellings of the witness that RTK rewrites all the same. */
  escapes: { command: string; rewrite: string }[];
}

/** A line of a file, with its text. */
export type NamingLine = Location & { text: string };

/** What became of one of RTK's own commands. */
export interface SubcommandChange {
  name: string;
  change: "gained" | "lost" | "deprecated";
  successor: string | null;
  /** Where the team's files use it. */
  places: NamingLine[];
}

/** One of RTK's hooks, with what was learnt of the binary that it starts. */
export interface ObservedHook extends RegisteredHook {
  verdict: HookVerdict;
  /** Of a sound hook. Without a `version`, the binary was not run. */
  binary?: {
    path?: string;
    version?: string;
    /** The flags or the config name another RTK, which was examined in its place. */
    standIn?: string;
    /** The options on the hook's command line that RTK lacks. */
    unknownOptions?: string[];
    /** Why the binary does not work as this hook, as when it is too old to have one. */
    fault?: string;
  };
}

/** What the real agent did with one command of ours. `why` is a clause about the agent, as in "it ran our command as typed". */
export interface LiveResult {
  state: "rewritten" | "dead" | "unchecked";
  why?: string;
  /** The agent does not trust this project yet, so it was started with the user's own settings alone. */
  isUntrusted?: boolean;
}

export interface ObservedAgent extends AgentHooks {
  /** With `--live`. */
  live?: LiveResult;
  /** Other hooks whose `if` matches a typed command, and not what RTK makes of it. */
  bypassed: { hook: HookEntry; condition: string; typed: string; rewrite: string; twin: string }[];
  hooks: ObservedHook[];
  /** Whether each of a few variables is on for its hooks. */
  variables: { disablesRtk: boolean; usesPowerShell: boolean };
  /** The latest calls in its transcripts. */
  latestCalls: Pick<Call, "recorded" | "time">[];
}

/** How RTK is installed for this user. */
export interface InstalledSetUp {
  /** The agents that have a hook of RTK's. */
  agents: ObservedAgent[];
  /** An agent that was examined, and has none. */
  unhooked?: Agent;
  /** The `rtk` on PATH, or null if there is none. Missing if `--rtk` names another. */
  onPath?: { path: string; version?: string; fault?: string } | null;
  /** An `rtk` that is first on PATH, lies in the project, and so was passed over. */
  skippedRtk?: string;
  /** The settings that an examined agent skips whole, each at the key that is to blame. */
  skippedFiles: SkippedFile[];
  /** The filters and pipelines that RTK ignores until the user runs `rtk trust`. */
  untrustedFiles: string[];
  /** The files of rules that were found for the examined agents. */
  ruleFiles: (RuleFile & { isUntrusted?: boolean })[];
  /** The subfolders that have a `.claude` of their own, with the project's rules that RTK misses there. */
  hidingFolders: { folder: string; missed: Rule[] }[];
}

/** What was observed of a project's statements and files. Each command gathers the parts that it is about. */
export interface ProjectSnapshot {
  rtk: RtkFacts;
  settings: Settings;
  handbook?: HandbookResult;
  /** What was met while the set-up was read. */
  log?: Log;
  /** Each exclusion of RTK's config, with the spellings that escape it. */
  exclusions?: ExclusionReport[];
  /** The project's `rtk-config`, where RTK runs with the installed config in its place. */
  teamConfig?: RtkConfig;
  unlistedCopies?: UnlistedCopy[];
  leftovers?: Leftovers;
  installed?: InstalledSetUp;
  wideRules?: WideRule[];
}
