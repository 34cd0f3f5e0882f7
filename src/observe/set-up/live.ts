// `doctor --live` starts the user's real agent against a scripted model, which asks for one harmless command of ours.
// What that command prints shows whether it went through RTK.

import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { abridge } from "../../base/escape.js";
import { realPath } from "../../base/paths.js";
import { runProgram } from "../../base/process.js";
import { makeScratch } from "../../base/scratch.js";
import type { LiveResult } from "../../checks/project-snapshot.js";
import { startingFolder } from "../../hosts/claude-places.js";
import { serveScript } from "../../hosts/scripted-server.js";
import { onPath } from "../../rtk/binary.js";
import type { Rtk } from "../../rtk/open.js";
import { plainQuote } from "../../shell/edit.js";
import type { AgentHooks } from "../../subjects/hooks/installed.js";
import { repliesTo } from "../commands.js";
import { type AgentLaunch, LAUNCHERS, SENDS_ELSEWHERE } from "./launches.js";

const TIME_LIMIT_SECONDS = 45;
const [FILE_NAME, FILE_LINES] = ["rtk-conform-probe.txt", 7193];

/** Each prints `fact` with or without RTK, and `plain` only without. The second serves if the user excludes the first. */
const COMMANDS = [
  { start: "wc -l", fact: `${FILE_LINES}`, plain: FILE_NAME },
  { start: "ls -l", fact: FILE_NAME, plain: "-rw" },
];

/** Keys and tokens, which the agent must not have, and the marks of an agent that has started this very run. */
const WITHHELD = /^(ANTHROPIC_|OPENAI_|CODEX_API|CLAUDECODE$|CLAUDE_CODE_(OAUTH|API_KEY|ENTRYPOINT|SSE))|_proxy$/i;

function environmentFor(url: string, scratch: string): NodeJS.ProcessEnv {
  const own = Object.entries(process.env).filter(([name]) => !WITHHELD.test(name) && !SENDS_ELSEWHERE.test(name));
  return {
    ...Object.fromEntries(own),
    // Any request to another host goes to the scripted server too, which refuses it.
    ...{ HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: "127.0.0.1" },
    // The call must not show in RTK's statistics.
    ...{ RTK_DB_PATH: join(scratch, "rtk.db"), RTK_TELEMETRY_DISABLED: "1" },
  };
}

function outcomeOf(printed: string, { fact, plain }: (typeof COMMANDS)[number]): Omit<LiveResult, "isUntrusted"> {
  const said = abridge(printed.trim().split("\n").at(-1) ?? "", 160);
  if (/\brtk: (command )?not found|not found: rtk\b/.test(printed))
    return {
      state: "dead",
      why: "it rewrote the call, and its shell then found no rtk; put RTK's folder on the agent's PATH",
    };
  if (!printed.includes(fact) || /denied|permission|blocked|reject/i.test(printed))
    return { state: "unchecked", why: `it did not run our command: ${said}` };
  return printed.includes(plain) ? { state: "dead", why: "it ran our command as typed" } : { state: "rewritten" };
}

/** Starts the agent once. Whatever keeps that from giving an answer makes the result `unchecked`. */
export async function runLive({ agent, files }: AgentHooks, rtk: Rtk): Promise<LiveResult> {
  const unchecked = (why: string): LiveResult => ({ state: "unchecked", why });
  const [launcher, path] = [LAUNCHERS[agent.name], onPath(agent.name)];
  if (!launcher) return unchecked("--live can start only Claude Code and Codex");
  if (!path) return unchecked(`no ${agent.name} is on PATH`);
  const replies = await repliesTo(
    rtk,
    COMMANDS.map(({ start }) => `${start} /tmp/${FILE_NAME}`),
  );
  const chosen = COMMANDS.find((_, at) => replies[at]?.kind === "rewritten");
  if (!chosen) return unchecked("your set-up keeps RTK from both wc and ls, which are the commands that we try");

  const scratch = makeScratch();
  const file = join(realPath(scratch.path), FILE_NAME);
  writeFileSync(file, "\n".repeat(FILE_LINES));
  const command = `${chosen.start} ${plainQuote(file)}`;
  let launch: AgentLaunch | string = "";
  const server = await serveScript(({ turn, tools }) =>
    turn === 0 && tools.length > 0 && typeof launch !== "string" ? launch.callFor(command, tools) : "Done.",
  );
  try {
    launch = launcher(files, server.url, dirname(file), command);
    if (typeof launch === "string") return unchecked(`it was not started, since ${launch}`);
    const env = { ...environmentFor(server.url, scratch.path), ...launch.env };
    const request = { path, args: launch.args, cwd: startingFolder(), env, seconds: TIME_LIMIT_SECONDS };
    const end = await runProgram(request, new AbortController().signal);
    const printed = server.requests.findLast(({ result }) => result !== undefined)?.result;
    if (printed !== undefined) return { ...outcomeOf(printed, chosen), isUntrusted: launch.isUntrusted };
    if ("failure" in end) return unchecked(`it ${end.failure}`);
    const said = (end.stderr + end.stdout).trim().split("\n").at(-1);
    return unchecked(`it exited with ${end.code} and ran no command: ${abridge(said || "it printed nothing", 160)}`);
  } finally {
    server.close();
    scratch.remove();
  }
}
