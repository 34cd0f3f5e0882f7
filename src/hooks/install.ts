import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { sha256 } from "../base/digest.js";
import { onFile } from "../base/errors.js";
import { packageFile } from "../base/package-file.js";
import { readExact } from "../handbook/document.js";
import { writeAll } from "../handbook/write.js";
import type { Block } from "./block.js";
import { type Argument, hookCommand, LAUNCHER } from "./command.js";
import { DEFAULT_MAX_BYTES } from "./handler.js";
import { FILES, type Manifest, readIfThere, readManifest } from "./manifest.js";
import { addHooks, CONTAINERS, removeHooks } from "./settings.js";
import type { Target } from "./target.js";

/** Null is no file. */
export interface Change {
  path: string;
  before: string | null;
  after: string | null;
}

export const readSettings = ({ settings }: Target): string | null =>
  existsSync(settings) ? readExact(settings) : null;

const changesTo = (files: [path: string, after: string | null][]): Change[] =>
  files
    .map(([path, after]) => ({ path, before: readIfThere(path)?.toString() ?? null, after }))
    .filter(({ before, after }) => before !== after);

/** The files that run the hooks. With them a clone delivers the block, though it has no rtk-conform. */
function runtime({ settings }: Target): Record<string, string> {
  const handler = readFileSync(packageFile("dist/hooks/handler.js"), "utf8");
  return {
    [FILES.launcher]: LAUNCHER,
    [FILES.handler]: `${handler}await runHook(process.argv[2], process.argv.slice(3));\n`,
    [FILES.local]: `${process.execPath}\n${packageFile("dist/cli/main.js")}\n`,
    [FILES.ignore]: basename(settings) === "settings.local.json" ? "*\n" : `${FILES.local}\n`,
  };
}

/** `rtk` is the release that the block was checked on, and `rtkFlags` name it for the audit. The settings come last. */
export function planInstall(
  target: Target,
  block: Block,
  rtk: string,
  rtkFlags: Record<string, Argument | undefined> = {},
): Change[] {
  const { folder, settings } = target;
  const original = readSettings(target);
  const budget = block.maxBytes === DEFAULT_MAX_BYTES ? undefined : String(block.maxBytes);
  const { text, created } = addHooks(original, settings, {
    SubagentStart: hookCommand(target, "subagent-start", {
      block: { path: join(folder, FILES.block) },
      "max-bytes": budget,
    }),
    SubagentStop: hookCommand(target, "subagent-stop", rtkFlags),
  });
  const made = [
    ...(readManifest(target)?.created ?? []),
    ...created,
    original === null && "file",
    !existsSync(dirname(settings)) && "folder",
  ];
  const manifest: Manifest = {
    schema: 1,
    block: { sha256: sha256(block.text), source: block.path && relative(folder, block.path) },
    rtk,
    created: CONTAINERS.filter((container) => made.includes(container)),
  };
  const files = {
    ...runtime(target),
    [FILES.block]: block.text,
    [FILES.manifest]: `${JSON.stringify(manifest, null, 2)}\n`,
  };
  return changesTo([
    ...Object.entries(files).map(([name, content]): [string, string] => [join(folder, name), content]),
    [settings, text],
  ]);
}

/** The settings come first. A block that exists nowhere else, as when the copy was edited, stays. */
export function planUninstall(target: Target): Change[] {
  const { folder, settings } = target;
  const [original, manifest] = [readSettings(target), readManifest(target)];
  const text = original && removeHooks(original, settings, manifest?.created ?? []);
  // Without a hook or a manifest, nothing shows that the folder is ours.
  if (text === original && !manifest) return [];
  const copy = readIfThere(join(folder, FILES.block));
  const isOwnWork = copy && (sha256(copy) !== manifest?.block.sha256 || manifest.block.source === FILES.block);
  const names = Object.values(FILES).filter((name) => name !== FILES.block || !isOwnWork);
  return changesTo([[settings, text], ...names.map((name): [string, null] => [join(folder, name), null])]);
}

/** All the writes or none, then the removals. In this order the settings never call a file that is not there. */
export async function applyChanges(target: Target, changes: Change[]): Promise<void> {
  const { folder, settings } = target;
  const spareFolders = [folder, ...(readManifest(target)?.created.includes("folder") ? [dirname(settings)] : [])];
  const writes = changes.flatMap(({ after, ...change }) => (after === null ? [] : [{ ...change, after }]));
  const made = writes.length > 0 ? onFile(folder, () => mkdirSync(folder, { recursive: true })) : undefined;
  await writeAll(writes).catch((error) => {
    if (made) rmSync(made, { recursive: true });
    throw error;
  });
  for (const { path, after } of changes) if (after === null) onFile(path, () => rmSync(path));
  for (const spare of spareFolders)
    if (existsSync(spare) && readdirSync(spare).length === 0) onFile(spare, () => rmdirSync(spare));
}
