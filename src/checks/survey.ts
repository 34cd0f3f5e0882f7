import type { Rule } from "../agents/rules/host.js";
import type { Location } from "../base/paths.js";
import type { Settings } from "../config/settings.js";
import type { HandbookResult } from "../handbook/check-files.js";
import type { Log } from "../project/problem.js";
import type { Rtk } from "../rtk/open.js";
import type { RtkConfig } from "../rtk/rtk-config.js";
import type { ExclusionReport } from "./set-up/escapes.js";
import type { NamingLine } from "./stale-mention/mentions.js";
import type { SubcommandChange } from "./stale-mention/subcommands.js";

/** A file that speaks of RTK, and that the config file does not list. */
export interface UnlistedCopy extends Location {
  /** It holds a copy of the labelled line. */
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

/** An allow rule on `rtk` that reaches far, such as `Bash(rtk *)`. */
export interface WideRule {
  rule: Rule;
  /** It allows every call that starts with `rtk`. */
  allowsAll: boolean;
  /** The deny and ask rules that a typed prefix gets past, each with such a call. */
  escapes: { rule: Rule; typed: string }[];
}

/** What was observed of a project's statements and files. Each command gathers the parts that it is about. */
export interface Survey {
  rtk: Rtk;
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
  wideRules?: WideRule[];
}
