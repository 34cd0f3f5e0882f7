import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import getStream from "get-stream";
import pLimit from "p-limit";
import { describeError } from "./errors.js";
import { atExit } from "./scratch.js";

export interface ProcessRequest {
  path: string;
  args: string[];
  input?: string;
  cwd: string;
  /** The program's whole environment. Nothing is inherited. */
  env: Record<string, string | undefined>;
  seconds: number;
}

export interface Exit {
  code: number;
  stdout: string;
  stderr: string;
}

/** `failure` finishes a sentence about the program: "hangs: …". */
export type ProcessResult = Exit | { failure: string };

const MAX_OUTPUT = 16 << 20;
const STOPPED = { failure: "was stopped" };

const cannotStart = (error: unknown): ProcessResult => ({ failure: `cannot start: ${describeError(error)}` });

// Limits how many programs run at once: one more than there are cores, since Node needs time to start the next.
const whenCoreIsFree = pLimit(availableParallelism() + 1);

export function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {}
}

/**
 * With a `signal`, the program gets a process group of its own, so that its children die with it. Without one, the
 * caller must kill this process's group to stop it. execa is too slow to load and to call here.
 */
export function runProgram(
  { path, args, input = "", cwd, env, seconds }: ProcessRequest,
  signal?: AbortSignal,
): Promise<ProcessResult> {
  return new Promise<ProcessResult>((resolve) => {
    const child = spawn(path, args, { cwd, env, detached: signal !== undefined });
    const kill = (): void => killGroup(signal && child.pid);
    const cancelKill = atExit(kill);
    const onAbort = (): void => finish(STOPPED);
    const finish = (result: ProcessResult): void => {
      kill();
      cancelKill();
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      resolve(result);
    };
    // The time-out takes two steps, so that an answer which arrived while this process was busy is still read.
    let timer = setTimeout(() => {
      timer = setTimeout(() => finish({ failure: `hangs: no answer within ${seconds} seconds` }), 100);
    }, seconds * 1000);
    signal?.addEventListener("abort", onAbort);
    child.on("error", (error) => finish(cannotStart(error)));
    const outputs = Promise.all(
      [child.stdout, child.stderr].map((stream) => getStream(stream, { maxBuffer: MAX_OUTPUT })),
    );
    outputs.catch(() => finish({ failure: "prints without end" }));
    child.on("close", async (code, cause) => {
      const [stdout = "", stderr = ""] = await outputs.catch(() => []);
      finish(code === null ? { failure: `crashed with ${cause}` } : { code, stdout, stderr });
    });
    // A program that exits unread closes the pipe; its exit code tells the story.
    child.stdin.on("error", () => {}).end(input);
  }).catch(cannotStart);
}

export const runInTurn = (request: ProcessRequest, signal?: AbortSignal): Promise<ProcessResult> =>
  whenCoreIsFree(() => (signal?.aborted ? STOPPED : runProgram(request, signal)));
