// Finds the subcommands that run their arguments, by giving each one a stub to run.

import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { makeScratch } from "../../dist/base/scratch.js";
import { onPath } from "../../dist/rtk/binary.js";
import { putScript } from "../../dist/rtk/probes/scratch.js";
import { isolatedEnv } from "../../dist/rtk/sandbox.js";

/** Each subcommand runs in a scratch home, with no network, and with only the stub and sh on PATH. */
export async function measureRunners(rtk, names) {
  const { path: home, remove } = makeScratch();
  const bin = join(home, "bin");
  mkdirSync(bin);
  symlinkSync("/bin/sh", join(bin, "sh"));
  putScript(join(bin, "stub"), ': > "$HOME/ran-$1"');
  const options = {
    cwd: home,
    env: isolatedEnv(home, bin),
    extendEnv: false,
    input: "",
    timeout: 10_000,
    reject: false,
  };
  for (const name of names)
    await execa(onPath("unshare"), ["--net", "--map-root-user", rtk.path, name, "stub", name], options);
  const runners = names.filter((name) => existsSync(join(home, `ran-${name}`)));
  remove();
  if (runners.length === 0)
    throw new Error(`no subcommand of RTK ${rtk.version} ran the stub; is unshare allowed here?`);
  return runners;
}
