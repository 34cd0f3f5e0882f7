import { SetupError } from "../base/errors.js";
import { DEFAULT_AGENT } from "../hosts/index.js";
import { CONTROLS } from "./controls.js";
import { type Environment, type EnvironmentInput, NO_SET_UP } from "./environment.js";
import { FRAME_WORD } from "./frames.js";
import { isOlder } from "./releases.js";
import { countRtk, textOf } from "./reply.js";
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

/** A release before the first hook would run `hook` as a program, so it is not asked. */
export async function requireHook(sandbox: Sandbox, path: string, version: string): Promise<void> {
  const { agent } = sandbox.environment;
  if (isOlder(version, DEFAULT_AGENT.hookSince)) {
    throw new SetupError(
      `${path} is version ${version}, too old: "rtk hook ${agent.name}" needs RTK ${agent.hookSince} or later (an unrelated program is also called rtk)`,
    );
  }
  if (!isOlder(version, agent.hookSince)) return;
  const { stdout } = await sandbox.run(["hook", "--help"]);
  if (!new RegExp(`^ +${agent.name} `, "m").test(stdout))
    throw new SetupError(
      `RTK ${version} has no hook for ${agent.name}: "rtk hook ${agent.name}" needs RTK ${agent.hookSince} or later`,
    );
}

/** RTK would pass over this input in silence. */
export class DroppedInput extends SetupError {
  constructor(
    readonly input: EnvironmentInput,
    message: string,
    /** What is left of the input without the file at fault. */
    readonly rest: Environment[EnvironmentInput] = null,
  ) {
    super(message);
  }
}

const rewrites = async (sandbox: Sandbox, command: string): Promise<boolean> =>
  (await askHook(sandbox, command)).kind === "rewritten";

/** A command that this binary rewrites in this environment. */
export async function findControl(sandbox: Sandbox): Promise<string> {
  const { config, pipeline, permissions } = sandbox.environment;
  // Later questions add words to the control, as in `git status 2>&1`. An exclusion must match none of those forms
  // either, or the answers would mislead the predictor.
  for (const endings of config ? [["", FRAME_WORD, " a", " 2>&1"], [""]] : [[""]]) {
    for (const control of CONTROLS.inTurn) {
      const reply = await askHook(sandbox, endings.map((ending) => control + ending).join(" && "));
      if (countRtk(textOf(reply) ?? "") === endings.length) return control;
    }
  }
  const paths = [config, ...(pipeline ?? []), ...(permissions?.files ?? [])].flatMap((file) => file?.path ?? []);
  const why = paths.length > 0 ? `, or ${paths.join(" or ")} excludes them all` : "";
  throw new SetupError(`${sandbox.name} is silent: its hook rewrites none of ${CONTROLS.inTurn.join(", ")}${why}`);
}

/** A copy of the config that also excludes the control shows whether RTK loads it. */
export async function proveConfig(path: string, environment: Environment, control: string): Promise<void> {
  const { config } = environment;
  if (!config) return;
  const { addExclusion } = await import("./rtk-config.js");
  // If no exclusion can be added, `hooks` or its list has the wrong type. The proof then fails, as it should.
  const text = addExclusion(config.text, control.split(" ")[0] ?? control) ?? config.text;
  const sandbox = openSandbox(path, { ...environment, config: { ...config, text } });
  if (!(await rewrites(sandbox, control).finally(sandbox.close))) return;
  throw new DroppedInput(
    "config",
    `${config.path}: RTK drops this config with no warning, and would use its defaults; look for a table that lacks a key, or a value of the wrong type`,
  );
}

/** A copy of each pipeline that also denies the control shows whether RTK loads it. */
export async function provePipeline(path: string, environment: Environment, control: string): Promise<void> {
  const { pipeline, agent } = environment;
  if (!pipeline) return;
  const { denyingAll } = await import("./pipeline.js");
  for (const file of pipeline) {
    const isObeyed = async (text?: string): Promise<boolean> => {
      const changed = pipeline.map((one) => (one === file ? { ...one, text: denyingAll(text) } : one));
      const sandbox = openSandbox(path, { ...environment, pipeline: changed });
      return (await askHook(sandbox, control).finally(sandbox.close)).kind === "denied";
    };
    if (await isObeyed(file.text)) continue;
    const why = (await isObeyed())
      ? "RTK drops this pipeline with no warning; look for a missing or unknown key, or a pattern that does not compile"
      : `the ${agent.name} hook of this release ignores a pipeline.toml`;
    const rest = pipeline.filter((one) => one !== file);
    throw new DroppedInput("pipeline", `${file.path}: ${why}`, rest.length > 0 ? rest : null);
  }
}

/**
 * Older releases look in `~/.claude` whatever `CLAUDE_CONFIG_DIR` says. A deny rule in the moved folder tells which
 * this is.
 */
export async function heedsClaudeConfigDir(path: string): Promise<boolean> {
  const plain = { ...NO_SET_UP, agent: DEFAULT_AGENT };
  const usual = openSandbox(path, plain);
  const prove = async (): Promise<string> => {
    await requireHook(usual, path, await readVersion(usual, path));
    return findControl(usual);
  };
  const control = await prove().finally(usual.close);
  const moved = openSandbox(path, plain, {
    files: [["moved/settings.json", JSON.stringify({ permissions: { deny: [`Bash(${control})`] } })]],
    variables: { CLAUDE_CONFIG_DIR: "moved" },
  });
  return !(await rewrites(moved, control).finally(moved.close));
}

/** The options that the help of the agent's hook lists. */
export async function optionsOfHook(path: string, environment: Environment): Promise<string[]> {
  const sandbox = openSandbox(path, environment);
  const { stdout } = await sandbox.run(["hook", environment.agent.name, "--help"]).finally(sandbox.close);
  return stdout.match(/(?<= )--?\w[\w-]*/g) ?? [];
}
