import { availableParallelism } from "node:os";
import { execa } from "execa";
import pLimit from "p-limit";
import { describeError } from "../base/errors.js";
import { atExit } from "../base/scratch.js";

export interface ProcessRequest {
  path: string;
  args: string[];
  input?: string;
  cwd: string;
  /** All of its environment. */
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

// One limit for all binaries, with a call to spare for the time that Node spends starting the next.
const whenCoreIsFree = pLimit(availableParallelism() + 1);

export function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {}
}

/**
 * With a `signal`, the program gets a process group of its own, so that its children die with it. Without one, the
 * caller must kill this process's group to stop it. execa's own time limit would wait for those children.
 */
export function runProgram(
  { path, args, input = "", cwd, env, seconds }: ProcessRequest,
  signal?: AbortSignal,
): Promise<ProcessResult> {
  const fixed = {
    extendEnv: false,
    reject: false,
    cleanup: false,
    stripFinalNewline: false,
    maxBuffer: MAX_OUTPUT,
  } as const;
  const child = execa(path, args, { ...fixed, input, cwd, env, detached: signal !== undefined });
  const kill = (): void => killGroup(signal && child.pid);
  const cancelKill = atExit(kill);
  return new Promise((resolve) => {
    const onAbort = (): void => finish(STOPPED);
    const finish = (result: ProcessResult): void => {
      kill();
      cancelKill();
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      resolve(result);
    };
    // The second step lets an answer be read that arrived while this process was busy.
    let timer = setTimeout(() => {
      timer = setTimeout(() => finish({ failure: `hangs: no answer within ${seconds} seconds` }), 100);
    }, seconds * 1000);
    signal?.addEventListener("abort", onAbort);
    child.then(({ exitCode, signal: cause, isMaxBuffer, stdout, stderr, cause: error }) => {
      if (isMaxBuffer) finish({ failure: "prints without end" });
      else if (exitCode !== undefined) finish({ code: exitCode, stdout, stderr });
      else finish({ failure: cause ? `crashed with ${cause}` : `cannot start: ${describeError(error)}` });
    });
  });
}

export const runInTurn = (request: ProcessRequest, signal?: AbortSignal): Promise<ProcessResult> =>
  whenCoreIsFree(() => (signal?.aborted ? STOPPED : runProgram(request, signal)));
