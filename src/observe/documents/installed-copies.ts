import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../../base/digest.js";
import { groupBy } from "../../base/lists.js";
import { isSameFile, shownPath } from "../../base/paths.js";
import { readExact } from "../../base/text-file.js";
import { isPersonalFile } from "../../base/trust.js";
import type { FileChange } from "../../base/write-files.js";
import type { HandbookFile, HandbookOptions } from "../../handbook/documents.js";
import type { HandbookResult } from "../../handbook/result.js";
import type { Respondent } from "../../handbook/verify/question.js";
import { DEFAULT_MAX_BYTES } from "../../hosts/subagents/handler.js";
import { findHook } from "../../hosts/subagents/hook-settings.js";
import {
  FILES,
  formatManifest,
  type InstalledBlock,
  installedBlocks,
  type Manifest,
  readManifest,
} from "../../hosts/subagents/manifest.js";
import { readSettings } from "../../hosts/subagents/plan-install.js";
import { type Target, targetsFor } from "../../hosts/subagents/target.js";
import { findHandbooks } from "../../subjects/project/documents.js";
import { checkHandbook } from "./index.js";

/** A block that this project's subagents receive. */
export interface InstalledCopy extends InstalledBlock {
  target: Target;
  maxBytes: number;
}

/** The user's own install is left out, so that a verdict is the same on every machine. */
export const installedCopies = (): InstalledCopy[] =>
  targetsFor({})
    .filter(({ userLevel, folder }) => !userLevel && existsSync(folder))
    .flatMap((target) => {
      const hook = findHook(readSettings(target) ?? "", target.settings, "SubagentStart");
      const maxBytes = Number(/ --max-bytes (\d+)/.exec(hook?.command ?? "")?.[1] ?? DEFAULT_MAX_BYTES);
      const blocks = hook ? installedBlocks(target, readManifest(target)) : [];
      return blocks.filter(({ text }) => text !== undefined).map((block) => ({ ...block, target, maxBytes }));
    });

/** The files, then those copies and their sources that speak of RTK. */
async function withCopies(files: HandbookFile[], copies: InstalledCopy[], label?: string): Promise<HandbookFile[]> {
  const added = copies.flatMap(({ path, source, maxBytes }) =>
    (source && existsSync(source) ? [source, path] : [path]).map(async (one) =>
      (await findHandbooks(label, shownPath(dirname(one)) || ".", [shownPath(one)])).map((file) => ({
        ...file,
        maxBytes,
      })),
    ),
  );
  const isNew = ({ path }: HandbookFile): boolean => !files.some((file) => isSameFile(file.path, path));
  return [...files, ...(await Promise.all(added)).flat().filter(isNew)];
}

/** The result's changes, with each copy that nobody has edited made the same as its source, and recorded as checked. */
function withCopiesInStep({ changes, files }: HandbookResult, copies: InstalledCopy[], version: string): FileChange[] {
  const changeTo = (path: string): FileChange | undefined => changes.find((change) => isSameFile(change.path, path));
  const [synced, manifests] = [[] as FileChange[], new Map<Target, Manifest | null>()];
  for (const { path, source, text = "", isOwnWork, maxBytes, target, agentType } of copies) {
    if (isOwnWork && source !== path) continue;
    const isChecked = source !== null && files.some((file) => isSameFile(file.path, source));
    const original = isChecked ? (changeTo(source)?.after ?? readExact(source)) : null;
    const after = original !== null && Buffer.byteLength(original) <= maxBytes ? original : changeTo(path)?.after;
    if (!after || after === text) continue;
    synced.push({ path: shownPath(path), before: text, after });
    const manifest = manifests.get(target) ?? readManifest(target);
    const stored = agentType === undefined ? manifest?.block : manifest?.roles?.[agentType];
    if (stored) stored.sha256 = sha256(after);
    manifests.set(target, manifest && { ...manifest, rtk: version });
  }
  const records = [...manifests].flatMap(([{ folder }, manifest]) => {
    const path = shownPath(join(folder, FILES.manifest));
    return manifest ? [{ path, before: readExact(path), after: formatManifest(manifest) }] : [];
  });
  return [
    ...changes.filter((change) => !synced.some(({ path }) => isSameFile(path, change.path))),
    ...synced,
    ...records,
  ];
}

/** One result for two sets of files. */
function joined(first: HandbookResult, second: HandbookResult): HandbookResult {
  const members = Object.entries(first).map(([key, value]) => {
    const other = second[key as keyof HandbookResult];
    return [key, Array.isArray(value) ? value.concat(other ?? []) : (value ?? other)];
  });
  return Object.fromEntries(members);
}

/** RTK as a team's shared files must describe it, and as the user has it. */
export interface Respondents {
  shared: Respondent;
  own: Respondent;
}

/** Checks or mends the files together with the installed blocks. Undefined if there is nothing to check. */
export async function checkEveryCopy(
  { shared, own }: Respondents,
  files: HandbookFile[],
  options: HandbookOptions,
  check = checkHandbook,
  copies = installedCopies(),
): Promise<HandbookResult | undefined> {
  const all = await withCopies(files, copies, options.label);
  if (all.length === 0) return undefined;
  const parts = [...groupBy(all, ({ path }) => (isPersonalFile(path) ? own : shared))];
  const result = (await Promise.all(parts.map(([rtk, some]) => check(rtk, some, options)))).reduce(joined);
  return result.refusal ? result : { ...result, changes: withCopiesInStep(result, copies, shared.version) };
}
