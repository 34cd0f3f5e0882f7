import { uniqueBy } from "../../base/lists.js";
import type { FileChange } from "../../base/write-files.js";
import { needsAction } from "../../checks/index.js";
import type { Remedy } from "../../checks/remedy.js";
import { codex } from "../../hosts/codex.js";
import { changesFor, withRemedies } from "../../remedies/apply.js";
import { type ListedRemedy, remediesOf } from "../../remedies/index.js";
import type { Rtk } from "../../rtk/open.js";
import { isCodexRules } from "../../rtk/permissions.js";
import { parseRtkConfig } from "../../rtk/rtk-config.js";
import { checkDocuments, type Diagnosis, diagnose, type Examination } from "./diagnose.js";
import { sharedExclusions } from "./team-config.js";

/** The set-up as it will be once the remedies are written. */
export interface Treatment {
  diagnosis: Diagnosis;
  /** The exclusions and twins. */
  remedies: ListedRemedy[];
  /** The exclusions among them that mend a fault which teammates have too. */
  shared: string[];
}

/** The remedies for one agent: every exclusion, since all agents share RTK's config, and the twins of its own host. */
const remediesFor = ({ environment }: Rtk, remedies: Remedy[]): Remedy[] =>
  remedies.filter(
    ({ kind, file }) =>
      kind === "exclude" || (environment.permissions?.host && isCodexRules(file) === (environment.agent === codex)),
  );

/**
 * Applies the chosen remedies in memory and diagnoses again, until none is left. One remedy can bring another gap to
 * light, as when a call has two commands, and a second run of `--write` must have nothing to change.
 */
export async function treat(
  examination: Examination,
  first: Diagnosis,
  isChosen: (remedy: ListedRemedy) => boolean,
): Promise<Treatment> {
  const [remedies, shared] = [[] as ListedRemedy[], [] as string[]];
  for (let diagnosis = first; ; ) {
    const added = remediesOf(diagnosis.findings).filter(
      (one) => one.kind !== "edit" && isChosen(one) && !remedies.some(({ id }) => id === one.id),
    );

    if (added.length === 0) return { diagnosis, remedies, shared };
    remedies.push(...added);
    shared.push(...sharedExclusions(diagnosis.findings).filter((text) => added.some((one) => one.text === text)));
    const rtks = (await Promise.all(
      first.rtks.map((rtk) => rtk.variant(withRemedies(rtk.environment, remediesFor(rtk, remedies)))),
    )) as Diagnosis["rtks"];
    // An exclusion can make a true statement false, so the documents are corrected for the set-up as it will be.
    const handbook = added.some(({ kind }) => kind === "exclude")
      ? await checkDocuments(examination, rtks[0], shared)
      : diagnosis.handbook;
    diagnosis = await diagnose(examination, rtks, handbook, diagnosis);
  }
}

/** The files of the set-up as they will be. */
export function setUpChanges({ rtks }: Diagnosis, remedies: Remedy[]): FileChange[] {
  return uniqueBy(
    rtks.flatMap((rtk) => changesFor(remediesFor(rtk, remedies), rtk.environment.permissions?.host)),
    ({ path }) => path,
  );
}

/** RTK must load the very bytes that are to be written. */
export async function proveLoads(rtk: Rtk, changes: FileChange[]): Promise<void> {
  const change = changes.find(({ path }) => path === rtk.environment.config?.path);
  const config = change && parseRtkConfig(change.after?.replace(/^\ufeff/, "") ?? "", change.path);
  if (config) await rtk.variant({ config: { ...config, text: change.after ?? "" }, found: [] });
}

/** The exclusions that a teammate with no RTK config would be given by `doctor --write`. */
export async function neededByTeammates(examination: Examination, rtks: Diagnosis["rtks"]): Promise<string[]> {
  const bare = (await Promise.all(rtks.map((rtk) => rtk.variant({ config: null })))) as Diagnosis["rtks"];
  return sharedExclusions((await diagnose(examination, bare, undefined)).findings.filter(needsAction));
}
