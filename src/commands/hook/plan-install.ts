import { existsSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { sha256 } from "../../base/digest.js";
import { onFile, SetupError } from "../../base/errors.js";
import { packageFile } from "../../base/package-file.js";
import { readIfThere } from "../../base/text-file.js";
import { type FileChange, writeFiles } from "../../base/write-files.js";
import { quote } from "../../shell/edit.js";
import type { Block } from "./block.js";
import { DEFAULT_MAX_BYTES } from "./handler.js";
import { addHooks, CONTAINERS, removeHooks } from "./hook-settings.js";
import { FILES, type Manifest, readInstalled, readManifest } from "./manifest.js";
import { type Argument, hookCommand, launcherFor, USER_SCOPE } from "./shell-command.js";
import type { Target } from "./target.js";

export const readSettings = ({ settings }: Target): string | null => readIfThere(settings);

const changesTo = (files: [path: string, after: string | null][]): FileChange[] =>
  files
    .map(([path, after]) => ({ path, before: readInstalled(path)?.toString() ?? null, after }))
    .filter(({ before, after }) => before !== after);

/** The block's copy, if its text exists nowhere else: it was edited, or it is its own source. */
function ownBlock({ folder }: Target, manifest: Manifest | null): string | undefined {
  const copy = readInstalled(join(folder, FILES.block))?.toString();
  // Git may have given it other line ends.
  const isAsChecked = [copy, copy?.replaceAll("\r\n", "\n")].some(
    (text) => sha256(text ?? "") === manifest?.block.sha256,
  );
  return isAsChecked && manifest?.block.source !== FILES.block ? undefined : copy;
}

/** The files that run the hooks. With them a clone delivers the block, though it has no rtk-conform. */
function runtime(target: Target): Record<string, string> {
  const handler = readFileSync(packageFile("dist/commands/hook/handler.js"), "utf8");
  return {
    [FILES.launcher]: launcherFor(target),
    [FILES.handler]: `${handler}await runHook(process.argv[2], process.argv.slice(3));\n`,
    [FILES.local]: `${process.execPath}\n${packageFile("dist/cli/main.js")}\n`,
    [FILES.ignore]: basename(target.settings) === "settings.local.json" ? "*\n" : `${FILES.local}\n`,
  };
}

/** `rtk` is the release that the block was checked on, and `rtkFlags` name it for the audit. The settings come last. */
export function planInstall(
  target: Target,
  block: Block,
  rtk: string,
  rtkFlags: Record<string, Argument | undefined> = {},
): FileChange[] {
  const { folder, settings } = target;
  const original = readSettings(target);
  const own = ownBlock(target, readManifest(target));
  if (own?.trim() && own !== block.text) {
    const copy = join(folder, FILES.block);
    throw new SetupError(
      `${copy}: this block has been edited, and an install would lose the edits; keep them with --block ${quote(copy)}, or delete the file`,
    );
  }
  const budget = block.maxBytes === DEFAULT_MAX_BYTES ? undefined : String(block.maxBytes);
  const { text, created } = addHooks(original, settings, {
    SubagentStart: hookCommand(target, "subagent-start", {
      block: { path: join(folder, FILES.block) },
      "max-bytes": budget,
    }),
    SubagentStop: hookCommand(target, "subagent-stop", { ...rtkFlags, ...(target.userLevel && USER_SCOPE) }),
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
export function planUninstall(target: Target): FileChange[] {
  const { folder, settings } = target;
  const [original, manifest] = [readSettings(target), readManifest(target)];
  const text = original && removeHooks(original, settings, manifest?.created ?? []);
  // Without a hook or a manifest, nothing shows that the folder is ours.
  if (text === original && !manifest) return [];
  const isOwnWork = ownBlock(target, manifest) !== undefined;
  const names = Object.values(FILES).filter((name) => name !== FILES.block || !isOwnWork);
  return changesTo([[settings, text], ...names.map((name): [string, null] => [join(folder, name), null])]);
}

/** Makes all the changes or none, and removes the folders that an uninstall leaves empty. */
export function applyChanges(target: Target, changes: FileChange[]): void {
  const { folder, settings } = target;
  const spareFolders = [folder, ...(readManifest(target)?.created.includes("folder") ? [dirname(settings)] : [])];
  writeFiles(changes, { makeFolders: true });
  for (const spare of spareFolders)
    if (existsSync(spare) && readdirSync(spare).length === 0) onFile(spare, () => rmdirSync(spare));
}
