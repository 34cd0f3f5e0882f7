import { existsSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { sha256 } from "../../base/digest.js";
import { onFile, SetupError } from "../../base/errors.js";
import { packageFile } from "../../base/package-file.js";
import { readIfThere } from "../../base/text-file.js";
import { type FileChange, writeFiles } from "../../base/write-files.js";
import { quote } from "../../shell/edit.js";
import { DEFAULT_MAX_BYTES } from "./handler.js";
import { addHooks, CONTAINERS, removeHooks } from "./hook-settings.js";
import type { Block } from "./manifest.js";
import {
  blockName,
  FILES,
  formatManifest,
  installedBlocks,
  type Manifest,
  ROLES_FOLDER,
  readInstalled,
  readManifest,
} from "./manifest.js";
import { type Argument, hookCommand, launcherFor, localPathOf, USER_SCOPE } from "./shell-command.js";
import type { Target } from "./target.js";

export const readSettings = ({ settings }: Target): string | null => readIfThere(settings);

const changesTo = (files: [path: string, after: string | null][]): FileChange[] =>
  files
    .map(([path, after]) => ({ path, before: readInstalled(path)?.toString() ?? null, after }))
    .filter(({ before, after }) => before !== after);

/** The files that run the hooks. With them a clone delivers the block, though it has no rtk-conform. */
function runtime(target: Target, localPaths: string[]): Record<string, string> {
  const handler = readFileSync(packageFile("dist/hosts/subagents/handler.js"), "utf8");
  return {
    [FILES.launcher]: launcherFor(target),
    [FILES.handler]: `${handler}await runHook(process.argv[2], process.argv.slice(3));\n`,
    [FILES.local]: `${[process.execPath, packageFile("dist/cli/main.js"), ...localPaths].join("\n").trimEnd()}\n`,
    [FILES.ignore]: basename(target.settings) === "settings.local.json" ? "*\n" : `${FILES.local}\n`,
  };
}

/** Whether a start hook would run only what this release installs, and so nothing of a stranger's. */
export function runsOnlyOurs(target: Target, command: string): boolean {
  const [files, textOf] = [runtime(target, []), (name: string) => readInstalled(join(target.folder, name))?.toString()];
  const start = hookCommand(target, "subagent-start", { block: { path: join(target.folder, FILES.block) } });
  return (
    command.replace(/ --roles "\$root"\/[\w./-]+| --max-bytes \d+/g, "") === start &&
    [FILES.launcher, FILES.handler].every((name) => textOf(name)?.replaceAll("\r\n", "\n") === files[name]) &&
    (textOf(FILES.local) ?? `${process.execPath}\n`).startsWith(`${process.execPath}\n`)
  );
}

/** `rtk` is the release that the block was checked on, and `rtkFlags` name it for the audit. The settings come last. */
export function planInstall(
  target: Target,
  block: Block,
  rtk: string,
  rtkFlags: Record<string, Argument | undefined> = {},
  roles: Block[] = [],
): FileChange[] {
  const { folder, settings } = target;
  const original = readSettings(target);
  const blocks = [block, ...roles];
  const pathOf = ({ agentType }: Block): string => join(folder, blockName(agentType));
  const earlier = installedBlocks(target, readManifest(target));
  const edited = earlier.find(
    ({ isOwnWork, text, path }) =>
      isOwnWork && text?.trim() && text !== blocks.find((one) => pathOf(one) === path)?.text,
  );
  if (edited) {
    const flag = edited.agentType
      ? `--block-for ${quote(`${edited.agentType}=${edited.path}`)}`
      : `--block ${quote(edited.path)}`;
    throw new SetupError(
      `${edited.path}: this block has been edited, and an install would lose the edits; keep them with ${flag}, or delete the file`,
    );
  }
  // Settings that teammates share must hold no path of this machine. So these paths become lines of the `local` file,
  // which git ignores.
  const localPaths = ["rtk", "rtk-config"].map((name) => [name, localPathOf(target, rtkFlags[name])] as const);
  const shared = {
    ...rtkFlags,
    ...Object.fromEntries(localPaths.flatMap(([name, path]) => (path ? [[name, undefined]] : []))),
  };
  const budget = Math.max(...blocks.map(({ maxBytes }) => maxBytes));
  const { text, created } = addHooks(original, settings, {
    SubagentStart: hookCommand(target, "subagent-start", {
      block: { path: pathOf(block) },
      roles: roles.length > 0 ? { path: join(folder, ROLES_FOLDER) } : undefined,
      "max-bytes": budget === DEFAULT_MAX_BYTES ? undefined : String(budget),
    }),
    SubagentStop: hookCommand(target, "subagent-stop", { ...shared, ...(target.userLevel && USER_SCOPE) }),
  });
  const stored = ({ text, path }: Block) => ({ sha256: sha256(text), source: path && relative(folder, path) });
  const made = [
    ...(readManifest(target)?.created ?? []),
    ...created,
    original === null && "file",
    !existsSync(dirname(settings)) && "folder",
  ];
  const manifest: Manifest = {
    schema: 1,
    block: stored(block),
    roles: roles.length > 0 ? Object.fromEntries(roles.map((role) => [role.agentType, stored(role)])) : undefined,
    rtk,
    created: CONTAINERS.filter((container) => made.includes(container)),
  };
  const files = {
    ...runtime(
      target,
      localPaths.map(([, path = ""]) => path),
    ),
    ...Object.fromEntries(blocks.map(({ agentType, text }) => [blockName(agentType), text])),
    [FILES.manifest]: formatManifest(manifest),
  };
  return changesTo([
    ...Object.entries(files).map(([name, content]): [string, string] => [join(folder, name), content]),
    ...earlier.flatMap(({ path }): [string, null][] =>
      blocks.some((one) => pathOf(one) === path) ? [] : [[path, null]],
    ),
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
  const paths = [
    ...installedBlocks(target, manifest).flatMap(({ path, isOwnWork }) => (isOwnWork ? [] : path)),
    ...Object.values(FILES).flatMap((name) => (name === FILES.block ? [] : join(folder, name))),
  ];
  return changesTo([[settings, text], ...paths.map((path): [string, null] => [path, null])]);
}

/** Makes all the changes or none, and removes the folders that an uninstall leaves empty. */
export function applyChanges(target: Target, changes: FileChange[], write = writeFiles): void {
  const { folder, settings } = target;
  const spareFolders = [
    join(folder, ROLES_FOLDER),
    folder,
    ...(readManifest(target)?.created.includes("folder") ? [dirname(settings)] : []),
  ];
  write(changes, { makeFolders: true });
  for (const spare of spareFolders)
    if (existsSync(spare) && readdirSync(spare).length === 0) onFile(spare, () => rmdirSync(spare));
}
