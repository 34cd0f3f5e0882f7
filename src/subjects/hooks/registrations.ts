import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ancestorsOf, filesEndingIn } from "../../base/paths.js";
import { projectRoot } from "../../base/project-root.js";
import type { Agent } from "../../hosts/agent.js";
import { claudeSettings } from "../../hosts/claude-places.js";
import { CODEX_REQUIREMENTS, codexFolders } from "../../hosts/codex.js";

/** Where an agent keeps its hooks, as `rtk init --dry-run` shows it. */
export interface Registration {
  /** What registers RTK's hook. */
  command: string;
  /** The JSON or TOML files that may list hooks, weakest first. For OpenCode, the files of RTK's plugin. */
  places(): string[];
  /** The keys under which such a file lists the hooks that run before a tool. */
  events: string[];
  /** The name of the shell tool, which a hook's matcher must match. */
  tool: string;
  /** Other names that the shell tool has in some of its programs. */
  otherTools?: string[];
  /** A hook in the home is started in the folder of its file, and not in the project. */
  startsBesideFile?: true;
  /** Its JSON may hold comments. */
  hasComments?: true;
  /** Files with permission rules of its own that are not modelled, and the keys that hold those rules. */
  ownRules?: { places(): string[]; keys: string[] };
}

const inHome = (folder: string, variable = ""): string => process.env[variable] || join(homedir(), folder);

/** The paths of these files in an agent's folder in the home, and then in its folder in the project. */
const inBoth = (folder: string, names: string[], users = inHome(folder)): string[] =>
  [users, join(projectRoot(), folder)].flatMap((base) => names.map((name) => join(base, name)));

const droidFiles = (...names: string[]): string[] =>
  inBoth(".factory", names, join(inHome("", "FACTORY_HOME_OVERRIDE"), ".factory"));

export const openCodeHome = (): string => join(inHome(".config", "XDG_CONFIG_HOME"), "opencode");

const REGISTRATIONS: Record<string, Registration> = {
  claude: { command: "rtk init -g", places: claudeSettings, events: ["hooks.PreToolUse"], tool: "Bash" },
  codex: {
    command: "rtk init -g --codex",
    places: () => [
      ...codexFolders().flatMap((folder) => [join(folder, "hooks.json"), join(folder, "config.toml")]),
      "/etc/codex/managed_config.toml",
      CODEX_REQUIREMENTS,
    ],
    events: ["hooks.PreToolUse"],
    tool: "Bash",
  },
  cursor: {
    command: "rtk init -g --agent cursor",
    places: () => inBoth(".cursor", ["hooks.json"]),
    events: ["hooks.preToolUse"],
    tool: "Shell",
    startsBesideFile: true,
    hasComments: true,
    ownRules: { places: () => inBoth(".cursor", ["cli-config.json", "cli.json"]), keys: ["permissions"] },
  },
  gemini: {
    command: "rtk init -g --gemini",
    places: () => inBoth(".gemini", ["settings.json"]),
    events: ["hooks.BeforeTool"],
    tool: "run_shell_command",
    hasComments: true,
    ownRules: {
      places: () => [
        ...inBoth(".gemini", ["settings.json"]),
        ...inBoth(".gemini", ["policies"]).flatMap((folder) => filesEndingIn(folder, ".toml")),
      ],
      keys: ["tools.allowed", "tools.exclude", "tools.core", "tools.confirmationRequired", "rule"],
    },
  },
  copilot: {
    command: "rtk init --copilot",
    places: () =>
      inBoth(".github", ["hooks"], inHome(".copilot", "COPILOT_HOME")).flatMap((hooks) =>
        filesEndingIn(hooks, ".json"),
      ),
    events: ["hooks.PreToolUse", "hooks.preToolUse"],
    tool: "Bash",
    otherTools: ["bash"],
    ownRules: {
      places: () => [join(projectRoot(), ".vscode/settings.json")],
      keys: ["chat.tools.terminal.autoApprove"],
    },
  },
  droid: {
    command: "rtk init -g --agent droid",
    places: () => droidFiles("hooks.json", "settings.json"),
    events: ["PreToolUse", "hooks.PreToolUse"],
    tool: "Execute",
    hasComments: true,
    ownRules: {
      places: () => droidFiles("settings.json", "settings.local.json"),
      keys: ["commandAllowlist", "commandDenylist", "commandBlocklist"],
    },
  },
  vibe: {
    command: "rtk init -g --agent vibe",
    places: () => inBoth(".vibe", ["hooks.toml"]),
    events: ["hooks"],
    tool: "bash",
    ownRules: { places: () => inBoth(".vibe", ["config.toml"]), keys: ["tools.bash"] },
  },
  trae: {
    command: "rtk init -g --agent trae",
    places: () => inBoth(".trae", ["hooks.json"]),
    events: ["hooks.PreToolUse"],
    tool: "RunCommand",
  },
  antigravity: {
    command: "rtk init --agent antigravity",
    places: () => inBoth(".agents", ["plugins/rtk/hooks.json"], inHome(".gemini/config")),
    events: ["rtk-rewrite.PreToolUse"],
    tool: "run_command",
  },
  opencode: {
    command: "rtk init -g --opencode",
    places: () => inBoth(".opencode", ["plugins/rtk.ts", "plugin/rtk.ts"], openCodeHome()),
    events: [],
    tool: "bash",
    ownRules: {
      places: () =>
        [openCodeHome(), ...ancestorsOf(".")].flatMap((folder) =>
          ["opencode.json", "opencode.jsonc"].map((name) => join(folder, name)),
        ),
      keys: ["permission"],
    },
  },
};

export const registrationOf = ({ name }: Pick<Agent, "name">): Registration => REGISTRATIONS[name] as Registration;

/** Agents for which `rtk init` installs a plugin that we have no model of, each with the folder that shows that it is used. */
export const unmodelledAgents = (): string[] =>
  Object.entries({ pi: ".pi", omp: ".omp", hermes: ".hermes" }).flatMap(([name, folder]) =>
    inBoth(folder, [""]).some(existsSync) ? name : [],
  );
