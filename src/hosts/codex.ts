import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ancestorsOf, filesEndingIn, gitRootOf, isInside } from "../base/paths.js";
import type { Agent } from "./agent.js";
import { claude } from "./claude.js";
import { rolloutEvents } from "./codex-rollout.js";

export const codexHome = (): string => resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));

/** Codex's layers of config, weakest first: the system's, the user's, and each from the repository's root down to here. */
export function codexFolders(): string[] {
  const inProject = ancestorsOf(".").filter(
    (folder) => isInside(gitRootOf(".") ?? ".", folder) && folder !== homedir(),
  );
  return ["/etc/codex", codexHome(), ...inProject.reverse().map((folder) => join(folder, ".codex"))];
}

/** An administrator's limits on Codex. They can hold rules, and switch hooks off. */
export const CODEX_REQUIREMENTS = "/etc/codex/requirements.toml";

const places = (): string[] => [
  ...codexFolders().flatMap((folder) => filesEndingIn(join(folder, "rules"), ".rules")),
  CODEX_REQUIREMENTS,
];

export const codex = {
  name: "codex",
  hookSince: "0.50.0",
  payload: (command: string) => ({
    hook_event_name: "PreToolUse",
    permission_mode: "default",
    ...claude.payload(command),
  }),
  reply: claude.reply,
  transcripts: {
    folders: () => ["sessions", "archived_sessions"].map((name) => join(codexHome(), name)),
    forksKeepTime: false,
    eventsOf: rolloutEvents,
  },
  rules: { host: "Codex", places, load: async () => (await import("./rules/codex.js")).codexPolicy },
} satisfies Agent;
