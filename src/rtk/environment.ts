import type { Agent } from "../agents/agent.js";
import { agentNamed, DEFAULT_AGENT } from "../agents/index.js";
import { sha256 } from "../base/digest.js";
import type { RtkConfig } from "./rtk-config.js";

/** Everything but the binary that can change an answer. */
export interface Environment {
  agent: Agent;
  /** Null for RTK's defaults. */
  config: RtkConfig | null;
}

/** An environment as flags, the config file and the library name it. */
export interface EnvironmentOptions {
  agent?: string;
  /** The path of RTK's `config.toml`. */
  rtkConfig?: string;
}

/** One input that is in force. The sandbox, the cache, the heading and each suggested command are made from these. */
interface Part {
  /** For a report's heading. */
  label: string;
  flags: string[];
  /** What RTK is given, by its path in the scratch home. */
  files?: Record<string, string>;
}

export const CONFIG_FOLDER = process.platform === "darwin" ? "Library/Application Support/rtk" : ".config/rtk";

export async function loadEnvironment({ agent, rtkConfig }: EnvironmentOptions): Promise<Environment> {
  const config = rtkConfig === undefined ? null : (await import("./rtk-config.js")).readRtkConfig(rtkConfig);
  return { agent: agentNamed(agent), config };
}

export const partsOf = ({ agent, config }: Environment): Part[] => [
  config
    ? {
        label: `config ${config.path}`,
        flags: ["--rtk-config", config.path],
        files: { [`${CONFIG_FOLDER}/config.toml`]: config.text },
      }
    : { label: "default config", flags: [] },
  ...(agent === DEFAULT_AGENT ? [] : [{ label: `hook ${agent.name}`, flags: ["--agent", agent.name] }]),
];

export const filesOf = (environment: Environment): [path: string, text: string][] =>
  partsOf(environment).flatMap(({ files = {} }) => Object.entries(files));

export const digestOf = (environment: Environment): string =>
  sha256(JSON.stringify([environment.agent.name, filesOf(environment)]));
