import { sha256 } from "../base/digest.js";
import { once } from "../base/lists.js";
import { type Binary, type BinaryOptions, findBinary } from "./binary.js";
import type { RtkFacts } from "./describe.js";
import { digestOf, type Environment } from "./environment.js";
import { type EnvironmentOptions, loadEnvironment, type OnDropped, warnOfDropped } from "./load-environment.js";
import { type PackedReply, pack, unpack } from "./packed-reply.js";
import { DroppedInput, findControl, proveConfig, provePipeline, readVersion, requireHook } from "./proofs.js";
import type { Reply } from "./reply.js";
import { openSandbox, refuseWindows, type Sandbox } from "./sandbox.js";
import { Store } from "./store.js";
import { askSubcommands, type Subcommands } from "./subcommands.js";
import { askCheck, askHook, fits, type Surface } from "./surfaces.js";

export interface OpenOptions extends BinaryOptions, EnvironmentOptions {
  /** A version or a path. Without it: `rtk` on PATH, else the default release. */
  rtk?: string;
}

/** One proven binary in one environment. */
export interface Rtk extends RtkFacts {
  /** The cache for this binary and environment, which is kept between runs. */
  store: Store;
  /** The hook's answer to the command alone. Cached. */
  hook(command: string): Promise<Reply>;
  /** The same from `hook check`; null for a command that cannot be an argument. */
  check(command: string): Promise<Reply | null>;
  /** RTK's own subcommands, as its help lists them. Cached. */
  subcommands(): Promise<Subcommands>;
  /** One call, past the cache. */
  call(surface: Surface, text: string): Promise<Reply>;
  /** The same binary in a changed environment. It is closed with this one at the latest. */
  variant(changes: Partial<Environment>, onDropped?: OnDropped): Promise<Rtk>;
  /** Saves the cache, and removes the scratch home. A shared variant keeps its home until its parent closes. */
  close(): void;
}

export async function openRtk(options: OpenOptions = {}): Promise<Rtk> {
  refuseWindows();
  const { here, onDropped } = options;
  const named = await loadEnvironment(options);
  const binary = await findBinary(options.rtk, options);
  if (!here) return openIn(named, binary, onDropped);
  const { withFound } = await import("./find-environment.js");
  return openIn(await withFound(named, onDropped, binary.path), binary, onDropped);
}

/** Opens a variant, runs `task` on it, and closes it. */
export async function withVariant<T>(
  rtk: Rtk,
  changes: Partial<Environment>,
  task: (variant: Rtk) => Promise<T>,
): Promise<T> {
  const variant = await rtk.variant(changes);
  return task(variant).finally(variant.close);
}

function openIn(environment: Environment, binary: Binary, onDropped = warnOfDropped): Promise<Rtk> {
  const sandbox = openSandbox(binary.path, environment);
  return prove(binary, sandbox).catch((error) => {
    sandbox.close();
    if (!(error instanceof DroppedInput && environment.found.includes(error.input))) throw error;
    onDropped(error);
    return openIn({ ...environment, [error.input]: error.rest }, binary, onDropped);
  });
}

async function prove(binary: Binary, sandbox: Sandbox): Promise<Rtk> {
  const { environment } = sandbox;
  const call = (surface: Surface, text: string): Promise<Reply> =>
    (surface === "hook" ? askHook : askCheck)(sandbox, text);
  // A pinned release's bytes settle what it does, so its proofs are kept. Anything else proves itself on each run.
  const proofs = new Store("proofs");
  const proof = <T>(what: string, compute: () => Promise<T>): Promise<T> =>
    binary.pinned ? proofs.remember(`${binary.sha256} ${what}`, compute) : compute();

  const version = await proof("version", () => readVersion(sandbox, binary.path));
  await requireHook(sandbox, binary.path, version);
  const setting = digestOf(environment);
  const control = await proof(`control ${setting}`, async () => {
    const found = await findControl(sandbox);
    await proveConfig(binary.path, environment, found);
    await provePipeline(binary.path, environment, found);
    return found;
  });
  proofs.save();

  const store = new Store("answers-2", sha256(`${binary.sha256} ${version} ${setting}`).slice(0, 32));
  const asking = new Map<string, Promise<Reply>>();
  const ask = async (surface: Surface, command: string): Promise<Reply> => {
    const key = `${surface} ${command}`;
    const packed = store.get<PackedReply>(key);
    const known = packed ? unpack(command, packed) : asking.get(key);
    if (known) return known;
    const pending = call(surface, command).finally(() => asking.delete(key));
    asking.set(key, pending);
    store.set(key, pack(command, await pending));
    return pending;
  };
  const listSubcommands = (): Promise<Subcommands> =>
    proofs
      .remember(`${binary.sha256} ${version} subcommands and runners`, () => askSubcommands(sandbox))
      .finally(() => proofs.save());
  const [variants, shared] = [[] as Rtk[], new Map<string, Promise<Rtk>>()];
  return {
    ...binary,
    version,
    environment,
    control,
    store,
    call,
    subcommands: once(listSubcommands),
    hook: (command) => ask("hook", command),
    check: async (command) => (fits("check", command) ? ask("check", command) : null),
    async variant(changes, onDropped) {
      const changed = { ...environment, ...changes };
      const open = async (): Promise<Rtk> => {
        const variant = await openIn(changed, binary, onDropped);
        variants.push(variant);
        return variant;
      };
      if (changed.permissions || onDropped) return open();
      // Many steps want the same set-up without the rules, so they share it, and it stays open as long as this one.
      const key = JSON.stringify([
        digestOf(changed),
        changed.config?.path,
        changed.pipeline?.map(({ path }) => path),
        changed.found,
      ]);
      if (!shared.has(key))
        shared.set(
          key,
          open().then((variant) => ({ ...variant, close: () => variant.store.save() })),
        );
      return shared.get(key) as Promise<Rtk>;
    },
    close() {
      for (const variant of variants.splice(0)) variant.close();
      store.save();
      sandbox.close();
    },
  };
}

/** The same binary and set-up, with no permission rules. Rules change often, and must not move the answers in a lock. */
export const withoutRules = async (rtk: Rtk): Promise<Rtk> =>
  rtk.environment.permissions ? rtk.variant({ permissions: null }) : rtk;
