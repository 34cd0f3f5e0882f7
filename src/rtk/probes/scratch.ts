import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SetupError } from "../../base/errors.js";
import { type ProcessRequest, type ProcessResult, runInTurn } from "../../base/process.js";
import { plainQuote } from "../../shell/edit.js";
import { onPath } from "../binary.js";
import type { Rtk } from "../open.js";
import { isolatedEnv, timeLimit } from "../sandbox.js";

// What the stub probes and the output probes share: a folder of programs that is all of PATH, and how to start them.

export function putFile(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

export function putFiles(folder: string, files: Record<string, string>): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) putFile(join(folder, name), text);
}

export const putScript = (path: string, lines: string): void => putFile(path, `#!/bin/sh\n${lines}\n`, 0o755);

/** Whether a word may name a file outside the scratch folder, as `/etc`, `~root`, `a/../..` and `--output=/etc/a` do. */
export const leavesScratch = (word: string): boolean => /(^|^--?[\w-]+=)([/~]|\.\.(\/|$))|\/\.\.(\/|$)/.test(word);

/** `env` is added to the few variables that every probe gets. */
export type Launch = (
  program: string,
  args: string[],
  request: Pick<ProcessRequest, "cwd" | "input"> & Partial<Pick<ProcessRequest, "env" | "seconds">>,
) => Promise<ProcessResult>;

/** A wrapper's `#!/usr/bin/env node` would not find node in `bin`, so its interpreter is looked up here. */
function installRtk({ path, pinned }: Rtk, bin: string): void {
  const [, name] = (!pinned && /^#! ?\S*\/env (\w\S*)\n/.exec(readFileSync(path).toString("utf8", 0, 200))) || [];
  if (name) putScript(join(bin, "rtk"), `exec ${plainQuote(onPath(name) ?? name)} ${plainQuote(path)} "$@"`);
  else symlinkSync(path, join(bin, "rtk"));
}

/**
 * Adds RTK to the programs in `root`/bin, makes a home beside them, and proves that RTK starts there.
 * `company` names those programs, for the error.
 */
export async function launcherIn(root: string, rtk: Rtk, company: string): Promise<Launch> {
  const [bin, home] = [join(root, "bin"), join(root, "home")];
  installRtk(rtk, bin);
  mkdirSync(home);
  // RTK keeps its statistics in SQLite, for which the runs would queue. It does without them if the file cannot be
  // made, as here below a program. `:memory:` would leave a file of that name for `git status` to report.
  const common = { ...isolatedEnv(home, bin), RTK_DB_PATH: join(bin, "rtk", "none.db") };
  const launch: Launch = (program, args, { env, seconds = timeLimit(), ...request }) =>
    runInTurn(
      { ...request, path: join(bin, program), args, env: { ...common, ...env }, seconds },
      new AbortController().signal,
    );
  const control = await launch("rtk", ["--version"], { cwd: home });
  if ("stdout" in control && control.stdout.includes(rtk.version)) return launch;
  const why = "failure" in control ? `it ${control.failure}` : control.stderr.trim() || "it gives no version";
  throw new SetupError(`RTK at ${rtk.path} does not run with only ${company} on its PATH, as probes need: ${why}`);
}
