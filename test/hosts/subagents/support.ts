import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { cli, folder } from "../../support/index.js";

/** True of RTK 0.50.0, and false of 0.45.0. */
export const BLOCK = `RULES — for subagents
- Automatic RTK: && chains are rewritten segment by segment. In a pipeline RTK rewrites a supported producer feeding cat, head or tail (git diff | head -n 5).
`;

export const startPayload = (fields = {}) =>
  JSON.stringify({ hook_event_name: "SubagentStart", agent_id: "a1", agent_type: "Explore", ...fields });

export const stopPayload = (transcript, fields = {}) =>
  startPayload({ hook_event_name: "SubagentStop", agent_transcript_path: transcript, ...fields });

export const contextOf = (stdout) => JSON.parse(stdout).hookSpecificOutput.additionalContext;

/** Every file below a folder, with its text. */
export const snapshot = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true }).map((name) => [
      name,
      statSync(join(root, name)).isFile() ? readFileSync(join(root, name), "utf8") : null,
    ]),
  );

/** A user with a scratch home, in a project that holds `files` and whose path needs quoting. */
export function scratchUser(files = {}) {
  const name = "it's a $project";
  const entries = Object.entries({ ".git/HEAD": "", "block.md": BLOCK, ...files });
  const project = join(folder(Object.fromEntries(entries.map(([path, text]) => [join(name, path), text]))), name);
  const [home, bin] = [folder(), folder()];
  symlinkSync("/bin/sh", join(bin, "sh"));
  const env = {
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    CODEX_HOME: join(home, ".codex"),
    XDG_STATE_HOME: join(home, "state"),
    RTK_CONFORM_HOOKS: "",
    CLAUDE_PROJECT_DIR: undefined,
  };
  const logPath = join(home, "state/rtk-conform/hooks.jsonl");
  const run = (args, options = {}) => cli(args, { cwd: project, ...options, env: { ...env, ...options.env } });
  const commandOf = (event, settings = join(project, ".claude/settings.json")) =>
    JSON.parse(readFileSync(settings, "utf8")).hooks[event].at(-1).hooks[0].command;
  return {
    project,
    home,
    logPath,
    bin,
    run,
    commandOf,
    install: (...flags) => run(["hook", "install", "--rtk", "0.50.0", "--block", "block.md", ...flags]),
    log: () =>
      existsSync(logPath)
        ? readFileSync(logPath, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
    /** Runs a command from the settings as Claude Code does, though from elsewhere and with nothing on PATH but `bin`. */
    fire: (command, input, more = {}) =>
      execa("/bin/sh", ["-c", command], {
        input,
        cwd: "/",
        reject: false,
        extendEnv: false,
        env: { ...env, XDG_CACHE_HOME: process.env.XDG_CACHE_HOME, CLAUDE_PROJECT_DIR: project, PATH: bin, ...more },
      }),
  };
}
