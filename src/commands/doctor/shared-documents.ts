import type { Settings } from "../../config/settings.js";
import { respondentOf } from "../../engine/observe.js";
import { checkHandbook, type HandbookResult } from "../../handbook/check-files.js";
import type { HandbookFile, HandbookOptions } from "../../handbook/documents.js";
import { leavesProject } from "../../project/trust.js";
import { NO_SET_UP } from "../../rtk/environment.js";
import { loadEnvironment } from "../../rtk/load-environment.js";
import type { Rtk } from "../../rtk/open.js";
import type { RtkConfig } from "../../rtk/rtk-config.js";
import { parseRtkConfig } from "../../rtk/rtk-config.js";
import { withTeamExclusions } from "./team-config.js";

/** RTK as CI has it: with the project's config, once that has these `patterns` too, and with nothing from the user's home. */
export async function asShared(
  rtk: Rtk,
  { rtkPipeline }: Settings,
  team?: RtkConfig,
  patterns: string[] = [],
): Promise<Rtk> {
  const [change] = team ? withTeamExclusions(team, patterns) : [];
  const config = change ? parseRtkConfig(change.after?.replace(/^\ufeff/, "") ?? "", change.path) : team;
  const { pipeline } = await loadEnvironment({ rtkPipeline });
  return rtk.variant({ ...NO_SET_UP, config: config?.text ? config : null, pipeline });
}

const faultsIn = ({ claims }: HandbookResult): string[] =>
  claims.flatMap(({ severity, text, failure }) => (severity ? JSON.stringify([text, failure]) : []));

/** One result for two sets of files. */
function joined(first: HandbookResult, second: HandbookResult): HandbookResult {
  const members = Object.entries(first).map(([key, value]) => {
    const other = second[key as keyof HandbookResult];
    return [key, Array.isArray(value) ? value.concat(other ?? []) : (value ?? other)];
  });
  return Object.fromEntries(members);
}

/**
 * A check that blames no shared document for a personal exclusion. If that exclusion makes a statement of the project's
 * false, the project's files are held against `shared`. The user's own files are always held against the user's RTK.
 */
export const sparingShared =
  (shared: Rtk, check: typeof checkHandbook): typeof checkHandbook =>
  async (personal, files: HandbookFile[], options?: HandbookOptions) => {
    const [projects, own] = [false, true].map((isOwn) => files.filter(({ path }) => leavesProject(path) === isOwn)) as [
      HandbookFile[],
      HandbookFile[],
    ];
    const faults = faultsIn(await checkHandbook(personal, projects, options));
    const forAll = faults.length > 0 ? faultsIn(await checkHandbook(respondentOf(shared), projects, options)) : [];
    if (faults.every((fault) => forAll.includes(fault))) return check(personal, files, options);
    return joined(await check(respondentOf(shared), projects, options), await check(personal, own, options));
  };
