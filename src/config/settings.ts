import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const CONFIG_NAME = "rtk-conform.toml";

export type Agent = "claude" | "codex";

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
  rtkConfig?: string;
  agent?: Agent;
  lock?: string;
  handbook: { label?: string; files: HandbookFile[] };
  /** Accepted causes, each with its reason. */
  known: Map<string, string>;
}

export const isVersion = (spec: string): boolean => /^v?\d+\.\d+\.\d+(-[\w.]+)?$/.test(spec);

export const emptySettings = (): Settings => ({ file: null, handbook: { files: [] }, known: new Map() });

/** Reads the nearest `rtk-conform.toml` at or above `folder`. */
export async function loadSettings(folder = process.cwd()): Promise<Settings> {
  for (let at = resolve(folder); ; at = dirname(at)) {
    const file = join(at, CONFIG_NAME);
    if (existsSync(file)) return (await import("./config-file.js")).readConfigFile(file);
    if (dirname(at) === at) return emptySettings();
  }
}
