import { SetupError } from "../base/errors.js";
import { parseFields, valueAt } from "../base/fields.js";
import type { Exit } from "../base/process.js";
import type { Agent } from "../hosts/agent.js";
import { DEFAULT_AGENT } from "../hosts/index.js";
import { DECISIONS, type Decision } from "../hosts/rules/host.js";
import { type Reply, rewriteOf, UNCHANGED } from "./reply.js";
import type { Sandbox } from "./sandbox.js";

/** `hook` is the agent's real hook; `check` is `rtk hook check`. Both are dry runs. */
export type Surface = "hook" | "check";

/** RTK reads 1 MiB of payload, of which this leaves room for the envelope. */
export const MAX_COMMAND_BYTES = 1_048_576 - 256;
/** Linux's limit on one argument. */
const MAX_ARGUMENT_BYTES = 131_071;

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

const DECISION_WORDS = new Map<unknown, Decision>([
  ...DECISIONS.map((word) => [word, word] as const),
  ["ask_user", "ask"],
]);

/** Undefined if the output is no reply of this agent's hook. */
function decodeHook({ reply }: Agent, command: string, stdout: string): Reply | undefined {
  if (stdout.trim() === "") return UNCHANGED;
  const output = parseFields(stdout);
  const [text, decision] = [valueAt(output, reply.command), DECISION_WORDS.get(valueAt(output, reply.decision))];
  if (decision === "deny") return { kind: "denied", decision };
  if (typeof text !== "string" && (text !== undefined || !/^\s*\{.*\}\s*$/s.test(stdout))) return undefined;
  return { ...rewriteOf(command, text ?? command), ...(decision && { decision }) };
}

export async function askHook(
  { run, name, environment: { agent, worktree } }: Sandbox,
  command: string,
): Promise<Reply> {
  if (!fits("hook", command)) throw new SetupError(TOO_LONG);
  if (!agent.payload && !fits("check", command))
    throw new SetupError(`the hook of ${agent.name} takes a command as an argument: under 128 KiB, with no NUL`);
  const exit = await (agent.payload
    ? run(["hook", agent.name], JSON.stringify({ ...agent.payload(command), cwd: worktree ?? undefined }))
    : run(["hook", agent.name, "--", command]));
  if (exit.code !== 0) throw failure(name, agent.name, exit);
  const reply = decodeHook(agent, command, exit.stdout);
  if (reply) return reply;
  throw new SetupError(`${name} gave no hook's answer (rtk hook ${agent.name}): ${exit.stdout.trim().slice(0, 80)}`);
}

export async function askCheck({ run, name, environment: { agent } }: Sandbox, command: string): Promise<Reply> {
  const exit = await run(["hook", "check", ...(agent === DEFAULT_AGENT ? [] : ["--agent", agent.name]), "--", command]);
  if (exit.code === 0) {
    const text = exit.stdout.replace(/\n$/, "");
    return text === "" ? UNCHANGED : rewriteOf(command, text);
  }
  if (exit.code <= 2 && /^denied/im.test(exit.stderr) && !/^No rewrite/m.test(exit.stderr)) return { kind: "denied" };
  if (exit.code === 1) return UNCHANGED;
  throw failure(name, "check", exit);
}
