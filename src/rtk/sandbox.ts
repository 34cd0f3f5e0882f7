import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describeError, SetupError } from "../base/errors.js";
import { atExit, makeScratch } from "../base/scratch.js";

export const CONFIG_FOLDER = process.platform === "darwin" ? "Library/Application Support/rtk" : ".config/rtk";
const DEFAULT_SECONDS = 10;
const MAX_OUTPUT_BYTES = 16 << 20;

export interface Exit {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Sandbox {
  /** Rejects if the program cannot start, hangs or is killed. */
  run(args: string[], input?: string): Promise<Exit>;
  close(): void;
}

// One limit for all binaries, with a call to spare for the time that Node spends starting the next.
let freeSlots = availableParallelism() + 1;
const waiting = new Set<() => void>();

async function inTurn<T>(task: () => Promise<T>): Promise<T> {
  if (freeSlots > 0) freeSlots--;
  else await new Promise<void>((resolve) => waiting.add(resolve));
  try {
    return await task();
  } finally {
    const [next] = waiting;
    if (next && waiting.delete(next)) next();
    else freeSlots++;
  }
}

function timeLimit(): number {
  const seconds = Number(process.env.RTK_CONFORM_TIMEOUT || DEFAULT_SECONDS);
  if (!(seconds > 0 && seconds < 1e6)) throw new SetupError("RTK_CONFORM_TIMEOUT must be a positive number of seconds");
  return seconds;
}

/** Runs one program with a scratch home, which is also its folder, and next to no environment. */
export function openSandbox(path: string, name: string, config: string | undefined): Sandbox {
  const seconds = timeLimit();
  const home = makeScratch();
  // With no `.claude` here, RTK looks in the folders above and runs git.
  mkdirSync(join(home.path, ".claude"));
  if (config !== undefined) {
    mkdirSync(join(home.path, CONFIG_FOLDER), { recursive: true });
    writeFileSync(join(home.path, CONFIG_FOLDER, "config.toml"), config);
  }
  const env = { HOME: home.path, PATH: process.env.PATH, RTK_TELEMETRY_DISABLED: "1" };
  const running = new Set<(error: Error) => void>();
  // After one hang, the calls that wait fail at once.
  let fault: Error | undefined;
  const stop = (error: Error): void => {
    fault ??= error;
    for (const abort of running) abort(error);
  };

  const start = (args: string[], input: string | undefined): Promise<Exit> =>
    new Promise((resolve, reject) => {
      if (fault) return reject(fault);
      const fail = (what: string): void => stop(new SetupError(`${name} ${what} (rtk ${args.slice(0, 2).join(" ")})`));
      // Its own process group, so that a wrapper's children die with it.
      const child = spawn(path, args, { cwd: home.path, env, detached: true });
      const kill = (): void => {
        try {
          if (child.pid) process.kill(-child.pid, "SIGKILL");
        } catch {}
      };
      // The second step lets an answer be read that arrived while this process was busy.
      let timer = setTimeout(() => {
        timer = setTimeout(() => fail(`hangs: no answer within ${seconds} seconds`), 100);
      }, seconds * 1000);
      const cancelKill = atExit(kill);
      const finish = (): void => {
        kill();
        cancelKill();
        clearTimeout(timer);
        running.delete(abort);
      };
      const abort = (error: Error): void => {
        finish();
        reject(error);
      };
      running.add(abort);
      let bytes = 0;
      const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
        const parts: Buffer[] = [];
        stream?.on("data", (part: Buffer) => {
          bytes += part.length;
          if (bytes > MAX_OUTPUT_BYTES) fail("prints without end");
          else parts.push(part);
        });
        return () => Buffer.concat(parts).toString();
      });
      child.on("error", (error) => fail(`cannot start: ${describeError(error)}`));
      child.on("close", (code, signal) => {
        if (!running.has(abort)) return;
        if (code === null) return fail(`crashed with ${signal}`);
        finish();
        resolve({ code, stdout: stdout?.() ?? "", stderr: stderr?.() ?? "" });
      });
      // A program that exits unread closes the pipe; its exit code tells the story.
      child.stdin?.on("error", () => {}).end(input);
    });

  return {
    run: (args, input) => inTurn(() => start(args, input)),
    close() {
      stop(new Error(`${name} is closed`));
      home.remove();
    },
  };
}
