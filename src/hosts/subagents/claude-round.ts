import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../base/errors.js";
import { runProgram } from "../../base/process.js";
import { makeScratch } from "../../base/scratch.js";
import { type ModelRequest, scriptedClaudeEnv, serveScript, type Turn } from "../scripted-server.js";
import { logPaths } from "./handler.js";
import { readLog } from "./log.js";
import type { LogEntry } from "./log-entry.js";

export interface Round {
  /** A path, or a name on PATH. */
  claude: string;
  /** The only settings that Claude Code loads. */
  settings: object;
  agentType: string;
  /** What the subagent does, a turn each. The last is its report. */
  turns: Turn[];
}

/** What each agent sent to the model, and what our hooks logged. */
export interface RoundRecord {
  parent: ModelRequest[];
  subagent: ModelRequest[];
  log: LogEntry[];
}

const [PARENT_TASK, SUBAGENT_TASK] = ["PROBE_PARENT_TASK", "PROBE_SUBAGENT_TASK"];
const TIME_LIMIT_SECONDS = 60;

const isParent = ({ opening }: ModelRequest): boolean => opening.includes(PARENT_TASK);
const isSubagent = (request: ModelRequest): boolean => !isParent(request) && request.opening.includes(SUBAGENT_TASK);

function nextTurn(request: ModelRequest, { agentType, turns }: Round): Turn {
  if (isSubagent(request)) return turns[request.turn] ?? "An extra turn.";
  // Older versions call the tool Task.
  const tool = ["Agent", "Task"].find((name) => request.tools.includes(name));
  if (!isParent(request) || !tool || request.turn > 0) return "Done.";
  return {
    tool,
    input: { description: "Probe", prompt: SUBAGENT_TASK, subagent_type: agentType, run_in_background: false },
  };
}

/** Nothing of the user's but PATH, so no account and no key. */
const environment = (home: string, url: string): NodeJS.ProcessEnv => ({
  PATH: process.env.PATH,
  HOME: home,
  TMPDIR: home,
  CLAUDE_CONFIG_DIR: join(home, ".claude"),
  XDG_STATE_HOME: home,
  ...scriptedClaudeEnv(url),
  RTK_CONFORM_HOOKS: "off",
  RTK_CONFORM_PROBE: "1",
});

async function spawnClaude({ claude, settings, agentType }: Round, home: string, url: string): Promise<void> {
  const [cwd, settingsFile] = [join(home, "project"), join(home, "probe-settings.json")];
  mkdirSync(cwd);
  writeFileSync(settingsFile, JSON.stringify(settings));
  const agents = JSON.stringify({ [agentType]: { description: "Answers a probe", prompt: "Answer the probe." } });
  // Hooks merge across settings, so only an empty list of sources keeps the user's and the project's from firing.
  const isolated = ["--setting-sources", "", "--strict-mcp-config"];
  const args = ["-p", PARENT_TASK, ...isolated, "--settings", settingsFile, "--agents", agents];
  const request = { path: claude, args, cwd, env: environment(home, url), seconds: TIME_LIMIT_SECONDS };
  const result = await runProgram(request, new AbortController().signal);
  if ("failure" in result) throw new SetupError(`${claude} ${result.failure}; name Claude Code with --claude PATH`);
  const said = (result.stderr || result.stdout).trim().split("\n")[0]?.slice(0, 200);
  if (result.code !== 0) throw new SetupError(`${claude} exits ${result.code}: ${said || "it prints nothing"}`);
}

/** Has real Claude Code start one subagent, in a scratch home, with a script in place of the model. */
export async function runRound(round: Round): Promise<RoundRecord> {
  const home = makeScratch();
  const server = await serveScript((request) => nextTurn(request, round));
  try {
    await spawnClaude(round, home.path, server.url);
    const [parent, subagent] = [server.requests.filter(isParent), server.requests.filter(isSubagent)];
    if (parent.length === 0)
      throw new SetupError(`${round.claude} sent nothing to the scripted server: is it Claude Code?`);
    if (subagent.length === 0)
      throw new SetupError(`${round.claude} started no subagent, so there is nothing to judge`);
    return { parent, subagent, log: (await readLog(logPaths(join(home.path, "rtk-conform")))).entries };
  } finally {
    server.close();
    home.remove();
  }
}
