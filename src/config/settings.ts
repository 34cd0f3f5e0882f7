import type { Location } from "../base/paths.js";

export const CONFIG_NAME = "rtk-conform.toml";

export interface HandbookFile {
  path: string;
  maxBytes?: number;
  checksums?: string;
  /** Each bullet of this file must stand verbatim in that one. */
  verbatimIn?: string;
}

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
  here?: boolean;
  agent?: string;
  lock?: string;
  handbook: { label?: string; wholeFile?: boolean; files: HandbookFile[] };
  /** Accepted causes, each with its reason. */
  known: Map<string, string>;
}

export const isVersion = (spec: string): boolean => /^v?\d+\.\d+\.\d+(-[\w.]+)?$/.test(spec);

/** It names a release, and no path. */
export const isRelease = (spec: string): boolean => spec === "latest" || isVersion(spec);

export const emptySettings = (): Settings => ({ file: null, handbook: { files: [] }, known: new Map() });
