import { channel } from "node:diagnostics_channel";
import { setMaxListeners } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SetupError } from "../base/errors.js";
import { realPath } from "../base/paths.js";
import { type Exit, runInTurn } from "../base/process.js";
import { makeScratch } from "../base/scratch.js";
import { type Environment, filesOf } from "./environment.js";
import { SCRATCH_HOME } from "./here.js";
import { runByLauncher } from "./launcher.js";

const DEFAULT_SECONDS = 10;
/** From so many calls at once, the launcher repays its own start-up. */
const CALLS_WORTH_A_LAUNCHER = 16;
const BYTES_WORTH_A_LAUNCHER = 50_000;

export interface Sandbox {
  /** For messages. */
  name: string;
  environment: Environment;
  /** Rejects if the program cannot start, hangs or is killed. */
  run(args: string[], input?: string): Promise<Exit>;
  close(): void;
}

let usesLauncher = false;

/** Lets a benchmark or a test count the calls. */
const onCall = channel("rtk-conform:call");

/** On Windows RTK reads the real `%APPDATA%`, which no variable moves, so it cannot be kept from the user's files. */
export function refuseWindows(): void {
  if (process.platform === "win32")
    throw new SetupError("Windows is not supported, because RTK cannot be isolated there; run rtk-conform in WSL");
}

export function timeLimit(): number {
  const seconds = Number(process.env.RTK_CONFORM_TIMEOUT || DEFAULT_SECONDS);
  if (!(seconds > 0 && seconds < 1e6)) throw new SetupError("RTK_CONFORM_TIMEOUT must be a positive number of seconds");
  return seconds;
}

/** The variables that RTK starts with. It inherits no others. */
export const isolatedEnv = (home: string, path = process.env.PATH): Record<string, string | undefined> => ({
  HOME: home,
  PATH: path,
  RTK_TELEMETRY_DISABLED: "1",
});

/** Runs one program with a scratch home, which is also its folder, and next to no environment. */
export function openSandbox(
  path: string,
  environment: Environment,
  extra: { files?: [path: string, text: string][]; variables?: Record<string, string> } = {},
): Sandbox {
  const name = `RTK at ${path}`;
  const seconds = timeLimit();
  const home = makeScratch();
  // With no `.claude` here, RTK looks in the folders above and runs git.
  mkdirSync(join(home.path, ".claude"));
  for (const [file, text] of [...filesOf(environment), ...(extra.files ?? [])]) {
    mkdirSync(dirname(join(home.path, file)), { recursive: true });
    writeFileSync(join(home.path, file), text.replaceAll(SCRATCH_HOME, realPath(home.path)));
  }
  const env = { ...isolatedEnv(home.path), ...extra.variables };
  let calls = new AbortController();
  let pending = 0;
  let closed = false;
  return {
    name,
    environment,
    async run(args, input) {
      // One failure ends all the calls in progress, with its own error. A later call starts afresh.
      if (pending === 0 && !closed) {
        calls = new AbortController();
        setMaxListeners(0, calls.signal);
      }
      const { signal } = calls;
      signal.throwIfAborted();
      usesLauncher ||= pending >= CALLS_WORTH_A_LAUNCHER || (input?.length ?? 0) > BYTES_WORTH_A_LAUNCHER;
      pending++;
      onCall.publish({ path, args });
      const outcome = await (usesLauncher ? runByLauncher : runInTurn)(
        { path, args, input, cwd: home.path, env, seconds },
        signal,
      );
      pending--;
      if (!("failure" in outcome)) return outcome;
      calls.abort(new SetupError(`${name} ${outcome.failure} (rtk ${args.slice(0, 2).join(" ")})`));
      throw signal.reason;
    },
    close() {
      closed = true;
      calls.abort(new Error(`${name} is closed`));
      home.remove();
    },
  };
}
