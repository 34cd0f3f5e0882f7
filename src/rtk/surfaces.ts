import { SetupError } from "../base/errors.js";
import type { Agent } from "../config/settings.js";
import type { Exit } from "./process.js";
import { type Reply, rewriteOf, UNCHANGED } from "./reply.js";
import type { Sandbox } from "./sandbox.js";

/** `hook` is the agent's real hook; `check` is `rtk hook check`. Both are dry runs. */
export type Surface = "hook" | "check";

/** RTK reads 1 MiB of payload, of which this leaves room for the envelope. */
export const MAX_COMMAND_BYTES = 1_048_576 - 256;
/** Linux's limit on one argument. */
const MAX_ARGUMENT_BYTES = 131_071;

// With a `session_id`, RTK would write a database.
const ENVELOPE: Record<Agent, object> = {
  claude: {},
  codex: { hook_event_name: "PreToolUse", permission_mode: "default" },
};

export function fits(surface: Surface, command: string): boolean {
  if (surface === "hook") {
    return command.length * 6 < MAX_COMMAND_BYTES || Buffer.byteLength(JSON.stringify(command)) <= MAX_COMMAND_BYTES;
  }
  return Buffer.byteLength(command) <= MAX_ARGUMENT_BYTES && !command.includes("\0") && command.isWellFormed();
}

export const TOO_LONG = "the command is over 1 MiB as JSON, the limit of what RTK's hook reads";

function failure(name: string, entry: string, { code, stderr }: Exit): SetupError {
  const [reason] = stderr.trim().split("\n");
  return new SetupError(
    `${name} failed with exit code ${code} (rtk hook ${entry})${reason ? `: ${reason.slice(0, 200)}` : ""}`,
  );
}

function decodeHook(command: string, stdout: string): Reply | undefined {
  if (stdout.trim() === "") return UNCHANGED;
  try {
    const output = JSON.parse(stdout).hookSpecificOutput;
    if (output.permissionDecision === "deny") return { kind: "denied" };
    if (output.updatedInput === undefined) return UNCHANGED;
    return typeof output.updatedInput.command === "string"
      ? rewriteOf(command, output.updatedInput.command)
      : undefined;
  } catch {
    return undefined;
  }
}

export async function askHook(sandbox: Sandbox, name: string, agent: Agent, command: string): Promise<Reply> {
  if (!fits("hook", command)) throw new SetupError(TOO_LONG);
  const payload = JSON.stringify({ ...ENVELOPE[agent], tool_name: "Bash", tool_input: { command } });
  const exit = await sandbox.run(["hook", agent], payload);
  if (exit.code !== 0) throw failure(name, agent, exit);
  const reply = decodeHook(command, exit.stdout);
  if (!reply)
    throw new SetupError(`${name} gave no hook's answer (rtk hook ${agent}): ${exit.stdout.trim().slice(0, 80)}`);
  return reply;
}

export async function askCheck(sandbox: Sandbox, name: string, agent: Agent, command: string): Promise<Reply> {
  const exit = await sandbox.run(["hook", "check", ...(agent === "claude" ? [] : ["--agent", agent]), "--", command]);
  if (exit.code === 0) {
    const text = exit.stdout.replace(/\n$/, "");
    return text === "" ? UNCHANGED : rewriteOf(command, text);
  }
  if (exit.code <= 2 && /^denied/im.test(exit.stderr) && !/^No rewrite/m.test(exit.stderr)) return { kind: "denied" };
  if (exit.code === 1) return UNCHANGED;
  throw failure(name, "check", exit);
}
