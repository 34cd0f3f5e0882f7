import type { Location } from "../../base/paths.js";
import type { HandbookFile } from "../../handbook/documents.js";
import type { HostSetting } from "../../hosts/rules/host.js";

/** Paths are usable from the current folder. */
export interface Settings {
  /** The `rtk-conform.toml` in use. */
  file: string | null;
  rtk?: string;
  /** Where the team keeps that version, if not in the config file. */
  pin?: Location;
  edition?: "standard" | "oss";
  rtkConfig?: string;
  rtkPipeline?: string;
  permissions?: string[];
  permissionMode?: HostSetting["mode"];
  runProbes?: boolean;
  here?: boolean;
  agent?: string;
  lock?: string;
  handbook: { label?: string; wholeFile?: boolean; files: HandbookFile[] };
  /** Accepted causes, each with its reason. */
  known: Map<string, string>;
}

export const emptySettings = (): Settings => ({ file: null, handbook: { files: [] }, known: new Map() });
