import { fork } from "node:child_process";
import { packageFile } from "../base/package-file.js";
import { killGroup, type ProcessRequest, type ProcessResult } from "../base/process.js";
import { atExit } from "../base/scratch.js";

/*
 * Node starts a program by forking itself, which stalls it for longer the more memory it holds, and it cannot feed
 * a program while it computes. So a long run hands its calls to a small process that does nothing else.
 */

interface Launcher {
  run(request: ProcessRequest): Promise<ProcessResult>;
  stop(): void;
}

let current: Launcher | undefined;

function startLauncher(): Launcher {
  const child = fork(packageFile("dist/cli/launcher-main.js"), {
    detached: true,
    env: {},
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const pending = new Map<number, (outcome: ProcessResult) => void>();
  let nextId = 0;
  const stop = (outcome = { failure: "was stopped" }): void => {
    if (current !== launcher) return;
    current = undefined;
    cancelStop();
    killGroup(child.pid);
    for (const resolve of pending.values()) resolve(outcome);
  };
  let cancelStop = (): void => {};
  for (const event of ["error", "exit"]) child.on(event, () => stop());
  child.unref();
  child.on("message", ([id, outcome]: [number, ProcessResult]) => {
    pending.get(id)?.(outcome);
    pending.delete(id);
    // A hung wrapper's children die only with the launcher's whole process group. So one failure ends all pending
    // calls, with the same message.
    if ("failure" in outcome) stop(outcome);
    if (pending.size === 0) child.channel?.unref();
  });
  const launcher: Launcher = {
    stop,
    run: (request) =>
      new Promise((resolve) => {
        // Registered last, it is stopped before any scratch folder is removed.
        cancelStop();
        cancelStop = atExit(() => stop());
        child.channel?.ref();
        pending.set(nextId, resolve);
        child.send([nextId++, request]);
      }),
  };
  return launcher;
}

/** Aborting stops the launcher with all its calls; the next call starts another. */
export async function runByLauncher(request: ProcessRequest, signal: AbortSignal): Promise<ProcessResult> {
  current ??= startLauncher();
  const { run, stop } = current;
  const onAbort = (): void => stop();
  signal.addEventListener("abort", onAbort);
  const outcome = await run(request);
  signal.removeEventListener("abort", onAbort);
  return outcome;
}
