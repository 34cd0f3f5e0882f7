import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { describeError } from "../base/errors.js";
import { atExit } from "../base/scratch.js";

export interface Request {
  path: string;
  args: string[];
  input: string | undefined;
  cwd: string;
  env: NodeJS.ProcessEnv;
  seconds: number;
}

export interface Exit {
  code: number;
  stdout: string;
  stderr: string;
}

/** `failure` finishes a sentence about the program: "hangs: …". */
export type Outcome = Exit | { failure: string };

const MAX_OUTPUT_BYTES = 16 << 20;

// One limit for all binaries, with a call to spare for the time that Node spends starting the next.
let freeSlots = availableParallelism() + 1;
const waiting = new Set<() => void>();

export function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {}
}

function start({ path, args, input, cwd, env, seconds }: Request, signal: AbortSignal | undefined): Promise<Outcome> {
  return new Promise((resolve) => {
    // Its own process group, so that a wrapper's children die with it. The launcher's calls share the launcher's.
    const child = spawn(path, args, { cwd, env, detached: signal !== undefined });
    const kill = (): void => killGroup(signal && child.pid);
    const cancelKill = atExit(kill);
    const onAbort = (): void => finish({ failure: "was stopped" });
    const finish = (outcome: Outcome): void => {
      if ("failure" in outcome) kill();
      cancelKill();
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      resolve(outcome);
    };
    // The second step lets an answer be read that arrived while this process was busy.
    let timer = setTimeout(() => {
      timer = setTimeout(() => finish({ failure: `hangs: no answer within ${seconds} seconds` }), 100);
    }, seconds * 1000);
    signal?.addEventListener("abort", onAbort);
    let bytes = 0;
    const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
      const parts: Buffer[] = [];
      stream?.on("data", (part: Buffer) => {
        bytes += part.length;
        if (bytes > MAX_OUTPUT_BYTES) finish({ failure: "prints without end" });
        else parts.push(part);
      });
      return () => Buffer.concat(parts).toString();
    });
    child.on("error", (error) => finish({ failure: `cannot start: ${describeError(error)}` }));
    child.on("close", (code, cause) =>
      finish(
        code === null
          ? { failure: `crashed with ${cause}` }
          : { code, stdout: stdout?.() ?? "", stderr: stderr?.() ?? "" },
      ),
    );
    // A program that exits unread closes the pipe; its exit code tells the story.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Runs the program when a core is free. Without a `signal`, the caller must kill this process's group to stop it. */
export async function runInTurn(request: Request, signal?: AbortSignal): Promise<Outcome> {
  if (freeSlots > 0) freeSlots--;
  else await new Promise<void>((resolve) => waiting.add(resolve));
  try {
    return signal?.aborted ? { failure: "was stopped" } : await start(request, signal);
  } catch (error) {
    return { failure: `cannot start: ${describeError(error)}` };
  } finally {
    const [next] = waiting;
    // A turn later, so that a failure can stop the calls that wait.
    if (next && waiting.delete(next)) setImmediate(next);
    else freeSlots++;
  }
}
