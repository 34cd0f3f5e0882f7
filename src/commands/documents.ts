import type { FileChange } from "../base/write-files.js";
import { checkProject } from "../checks/run.js";
import type { HandbookOptions } from "../handbook/documents.js";
import type { HandbookResult } from "../handbook/result.js";
import { respondentOf } from "../observe/commands.js";
import type { Respondents } from "../observe/documents/installed-copies.js";
import { addRemedies } from "../remedies/index.js";
import type { CheckedDocuments } from "../report/handbook.js";
import { NO_SET_UP } from "../rtk/environment.js";
import { loadEnvironment } from "../rtk/load-environment.js";
import type { Rtk } from "../rtk/open.js";
import { parseRtkConfig } from "../rtk/rtk-config.js";
import type { Settings } from "../subjects/config/settings.js";
import type { Session } from "./session.js";

/** Runs the checks of statements on a result, and gives each finding its edit. */
export async function checkedDocuments(
  result: HandbookResult,
  rtk: Rtk,
  settings: Settings,
): Promise<CheckedDocuments> {
  const findings = checkProject({ rtk, settings, handbook: result }, "handbook");
  await addRemedies(rtk, findings);
  return { result, findings };
}

/** How the documents are checked and edited, as the config file has it. */
export const handbookOptions = ({ settings: { handbook, known }, mayWrite }: Session): HandbookOptions => ({
  label: handbook.label,
  wholeFile: handbook.wholeFile,
  leave: [...known.keys()],
  mayWrite: (path) => mayWrite(path),
});

/**
 * A file of the project's is judged and generated as CI would do it, by the project's own config, so that nothing from the
 * user's home gets into it. `change` is one that this config is about to get.
 */
export async function respondentsFor(rtk: Rtk, { named }: Session, change?: FileChange): Promise<Respondents> {
  const own = respondentOf(rtk);
  if (rtk.environment.found.length === 0) return { own, shared: own };
  const { config, pipeline } = await loadEnvironment({ rtkConfig: named.rtkConfig, rtkPipeline: named.rtkPipeline });

  const changed = change?.after ? parseRtkConfig(change.after.replace(/^\ufeff/, ""), change.path) : config;
  return { own, shared: respondentOf(await rtk.variant({ ...NO_SET_UP, config: changed, pipeline })) };
}
