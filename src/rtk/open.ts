import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import type { Agent } from "../config/settings.js";
import { type Binary, type BinaryOptions, findBinary } from "./binary.js";
import { FRAME_WORD } from "./frames.js";
import { type PackedReply, pack, unpack } from "./packed-reply.js";
import { FIRST_WITH_HOOK, isOlder } from "./releases.js";
import type { Reply } from "./reply.js";
import type { RtkConfig } from "./rtk-config.js";
import { openSandbox, type Sandbox } from "./sandbox.js";
import { removeStore, Store } from "./store.js";
import { askCheck, askHook, fits, type Surface } from "./surfaces.js";

export interface RtkOptions extends BinaryOptions {
  /** A version or a path. Without it: `rtk` on PATH, else the default release. */
  rtk?: string;
  /** RTK's `config.toml`, as a path or already read. Without it RTK runs with its defaults. */
  rtkConfig?: string | RtkConfig;
  agent?: Agent;
}

/** One proven binary under one config. */
export interface Rtk extends Binary {
  version: string;
  agent: Agent;
  config: RtkConfig | null;
  /** A simple command that this binary rewrites under this config. */
  control: string;
  /** Kept between runs for this binary, config and agent. */
  store: Store;
  /** The hook's answer to the command alone. Cached. */
  hook(command: string): Promise<Reply>;
  /** The same from `hook check`; null for a command that cannot be an argument. */
  check(command: string): Promise<Reply | null>;
  /** What `hook` or `check` has cached. */
  cached(surface: Surface, command: string): Reply | undefined;
  /** One call, past the cache. */
  call(surface: Surface, text: string): Promise<Reply>;
  /** Saves the cache, and removes the scratch home. */
  close(): void;
}

// Each is also rewritten ahead of `head`, by the releases that rewrite any producer.
const CONTROLS = ["git status", "ls -la", "cargo build", "go vet ./...", "du -sh", "ps aux", "tree -L 2"];

const nameOf = ({ path }: Binary): string => `RTK at ${path}`;

async function readVersion(sandbox: Sandbox, { path }: Binary): Promise<string> {
  const { code, stdout, stderr } = await sandbox.run(["--version"]);
  const version = /^rtk v?(\d+\.\d+\.\d+\S*)/m.exec(stdout)?.[1];
  if (code === 0 && version) return version;
  const said = (stdout.trim() || stderr.trim()).split("\n")[0]?.slice(0, 80);
  throw new SetupError(
    `${path} is not RTK: --version ${code ? `exits ${code} and ` : ""}prints ${said ? `"${said}"` : "nothing"}`,
  );
}

// RTK exits 0 in silence on a payload it cannot read, so only a control tells a decline from a broken set-up.
async function findControl(
  ask: (command: string) => Promise<Reply>,
  binary: Binary,
  config: RtkConfig | null,
): Promise<string> {
  // Probes and frames add words to the control, and an exclusion that matched those would bend the prediction.
  for (const endings of config ? [["", FRAME_WORD, " a", " 2>&1"], [""]] : [[""]]) {
    for (const control of CONTROLS) {
      const replies = await Promise.all(endings.map((ending) => ask(control + ending)));
      if (replies.every(({ kind }) => kind === "rewritten")) return control;
    }
  }
  const why = config ? `, or ${config.path} excludes them all` : "";
  throw new SetupError(`${nameOf(binary)} is silent: its hook rewrites none of ${CONTROLS.join(", ")}${why}`);
}

// RTK drops a faulty config in silence. A copy that also excludes the control shows whether this one loads.
async function proveConfig(binary: Binary, agent: Agent, config: RtkConfig, control: string): Promise<void> {
  const { withSentinel } = await import("./rtk-config.js");
  const sandbox = openSandbox(binary.path, nameOf(binary), withSentinel(config, control.split(" ")[0] ?? control));
  try {
    if ((await askHook(sandbox, nameOf(binary), agent, control)).kind !== "rewritten") return;
    throw new SetupError(
      `${config.path}: RTK drops this config in silence and would use its defaults; look for a table that lacks a key, or a value of the wrong type`,
    );
  } finally {
    sandbox.close();
  }
}

export async function openRtk(options: RtkOptions = {}): Promise<Rtk> {
  const { agent = "claude", rtkConfig = null } = options;
  const config = typeof rtkConfig === "string" ? (await import("./rtk-config.js")).readRtkConfig(rtkConfig) : rtkConfig;
  const binary = await findBinary(options.rtk, options);
  const sandbox = openSandbox(binary.path, nameOf(binary), config?.text);
  try {
    return await prove(binary, sandbox, agent, config);
  } catch (error) {
    sandbox.close();
    throw error;
  }
}

async function prove(binary: Binary, sandbox: Sandbox, agent: Agent, config: RtkConfig | null): Promise<Rtk> {
  const call = (surface: Surface, text: string): Promise<Reply> =>
    (surface === "hook" ? askHook : askCheck)(sandbox, nameOf(binary), agent, text);
  // A pinned release's bytes settle what it does, so its proofs are kept. Anything else proves itself on each run.
  const proofs = new Store("proofs");
  const proof = <T>(what: string, compute: () => Promise<T>): Promise<T> =>
    binary.pinned ? proofs.remember(`${binary.sha256} ${what}`, compute) : compute();

  const version = await proof("version", () => readVersion(sandbox, binary));
  if (isOlder(version, FIRST_WITH_HOOK[agent])) {
    throw new SetupError(
      `${binary.path} is version ${version}, too old: "rtk hook ${agent}" needs RTK ${FIRST_WITH_HOOK[agent]} or later (an unrelated program is also called rtk)`,
    );
  }
  const setting = `${agent} ${config?.sha256 ?? "defaults"}`;
  const control = await proof(`control ${setting}`, async () => {
    const found = await findControl((command) => call("hook", command), binary, config);
    if (config) await proveConfig(binary, agent, config, found);
    return found;
  });
  proofs.save();

  // Earlier releases kept the text of commands there.
  removeStore("answers-1");
  const store = new Store("answers-2", sha256(`${binary.sha256} ${version} ${setting}`).slice(0, 32));
  const cached = (surface: Surface, command: string): Reply | undefined => {
    const packed = store.get<PackedReply>(`${surface} ${command}`);
    return packed && unpack(command, packed);
  };
  const asking = new Map<string, Promise<Reply>>();
  const ask = async (surface: Surface, command: string): Promise<Reply> => {
    const key = `${surface} ${command}`;
    const known = cached(surface, command) ?? asking.get(key);
    if (known) return known;
    const pending = call(surface, command).finally(() => asking.delete(key));
    asking.set(key, pending);
    store.set(key, pack(command, await pending));
    return pending;
  };
  return {
    ...binary,
    version,
    agent,
    config,
    control,
    store,
    cached,
    call,
    hook: (command) => ask("hook", command),
    check: async (command) => (fits("check", command) ? ask("check", command) : null),
    close() {
      store.save();
      sandbox.close();
    },
  };
}
