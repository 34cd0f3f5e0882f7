import { SetupError } from "../base/errors.js";
import { CONTROLS } from "./controls.js";
import type { Environment } from "./environment.js";
import { FRAME_WORD } from "./frames.js";
import { openSandbox, type Sandbox } from "./sandbox.js";
import { askHook } from "./surfaces.js";

// RTK exits 0 in silence on a payload or a config that it cannot read. So before it is believed, a binary shows that
// it is RTK, that it answers, and that it has loaded what it was given.

export async function readVersion(sandbox: Sandbox, path: string): Promise<string> {
  const { code, stdout, stderr } = await sandbox.run(["--version"]);
  const version = /^rtk v?(\d+\.\d+\.\d+\S*)/m.exec(stdout)?.[1];
  if (code === 0 && version) return version;
  const said = (stdout.trim() || stderr.trim()).split("\n")[0]?.slice(0, 80);
  throw new SetupError(
    `${path} is not RTK: --version ${code ? `exits ${code} and ` : ""}prints ${said ? `"${said}"` : "nothing"}`,
  );
}

const rewrites = async (sandbox: Sandbox, command: string): Promise<boolean> =>
  (await askHook(sandbox, command)).kind === "rewritten";

/** A command that this binary rewrites in this environment. */
export async function findControl(sandbox: Sandbox, { config }: Environment): Promise<string> {
  // Probes and frames add words to the control, and an exclusion that matched those would bend the prediction.
  for (const endings of config ? [["", FRAME_WORD, " a", " 2>&1"], [""]] : [[""]]) {
    for (const control of CONTROLS.inTurn) {
      const rewritten = await Promise.all(endings.map((ending) => rewrites(sandbox, control + ending)));
      if (rewritten.every(Boolean)) return control;
    }
  }
  const why = config ? `, or ${config.path} excludes them all` : "";
  throw new SetupError(`${sandbox.name} is silent: its hook rewrites none of ${CONTROLS.inTurn.join(", ")}${why}`);
}

/** A copy of the config that also excludes the control shows whether RTK loads it. */
export async function proveConfig(path: string, environment: Environment, control: string): Promise<void> {
  const { config } = environment;
  if (!config) return;
  const text = (await import("./rtk-config.js")).withSentinel(config, control.split(" ")[0] ?? control);
  const sandbox = openSandbox(path, { ...environment, config: { ...config, text } });
  if (!(await rewrites(sandbox, control).finally(sandbox.close))) return;
  throw new SetupError(
    `${config.path}: RTK drops this config in silence and would use its defaults; look for a table that lacks a key, or a value of the wrong type`,
  );
}
