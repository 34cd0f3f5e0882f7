import { SetupError, unlessFaulty } from "../../base/errors.js";
import { type FileChange, writeFiles } from "../../base/write-files.js";
import type { FindingKind } from "../../checks/index.js";
import type { Input } from "../../corpus/input.js";
import { type ExamineOptions, examine } from "../../engine/examine.js";
import { probeSubject } from "../../engine/observe.js";
import { examineProbes } from "../../engine/probes.js";
import type { Examined } from "../../engine/result.js";
import { witnessesOf } from "../../engine/witnesses.js";
import { checkHandbook, type HandbookResult, planMending } from "../../handbook/check-files.js";
import { changesFor, withRemedy } from "../../remedies/apply.js";
import { editsOf } from "../../remedies/edits.js";
import { addRemedies } from "../../remedies/index.js";
import { remediesOf } from "../../report/findings.js";
import type { Report } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";
import { parseRtkConfig } from "../../rtk/rtk-config.js";
import { loadClassifier } from "../../shell/classify.js";
import { withoutRules } from "../gate/compare.js";
import { exclusionEntries, tryExclusions } from "../gate/escapes.js";
import { checkEveryCopy } from "../hook/copies.js";
import type { CommonFlags, Session } from "../session.js";
import { doctorReport } from "./doctor-report.js";
import { newNotices } from "./notices.js";
import { commandsOf, projectRoot, readProject } from "./project.js";
import { openForDoctor } from "./set-up.js";

type DoctorFlags = CommonFlags & { write?: boolean; verbose?: boolean };

const KINDS: FindingKind[] = ["permission-changed", "broken-rewrite", "call-changed"];
/** One remedy can bring another gap to light, as when a call has two commands. */
const MOST_ROUNDS = 4;

async function diagnose(rtk: Rtk, inputs: Input[], options: ExamineOptions): Promise<Examined[]> {
  const own = await examine(rtk, inputs, { ...options, kinds: KINDS });
  const isOwn = new Set(own.map(({ command }) => command));
  const witnesses = (await witnessesOf(rtk)).filter(({ command }) => !isOwn.has(command));
  const results = [...own, ...(await examine(rtk, witnesses, { ...options, kinds: ["permission-changed"] }))];
  await addRemedies(rtk, results);
  return results;
}

/** Applies remedies in memory until none is left to apply, so that a second run has nothing to change. */
async function treat(rtk: Rtk, found: Examined[], again: (rtk: Rtk) => Promise<Examined[]>) {
  const treated = { rtk, results: found, remedies: remediesOf([]) };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const isNew = ({ file, text }: { file: string; text: string }): boolean =>
      !treated.remedies.some((old) => old.file === file && old.text === text);
    const added = remediesOf(treated.results.flatMap(({ findings }) => findings)).filter(isNew);
    if (added.length === 0) break;
    treated.remedies.push(...added);
    treated.rtk = await rtk.variant(treated.remedies.reduce(withRemedy, rtk.environment));
    treated.results = await again(treated.rtk);
  }
  return treated;
}

/** RTK must load the very bytes that are to be written. */
async function proveLoads(rtk: Rtk, changes: FileChange[]): Promise<void> {
  const change = changes.find(({ path }) => path === rtk.environment.config?.path);
  const config = change && parseRtkConfig(change.after?.replace(/^\ufeff/, "") ?? "", change.path);
  if (config) await rtk.variant({ config: { ...config, text: change.after ?? "" }, found: [] });
}

export async function doctor(_: string[], flags: DoctorFlags, session: Session): Promise<Report> {
  const { settings, onProgress } = session;
  const [root, notices] = [projectRoot(), newNotices()];
  const rtk = await openForDoctor(root, flags, session, notices);
  const project = await readProject(root, settings, notices);
  const checkFiles = async (on: Rtk, check = checkHandbook): Promise<HandbookResult | undefined> => {
    const options = {
      wholeFile: settings.handbook.wholeFile ?? true,
      label: settings.handbook.label,
      known: settings.known,
    };
    return unlessFaulty(() => checkEveryCopy(probeSubject(on), project.handbooks, options, check), notices.fail);
  };
  const handbook = await checkFiles(rtk);
  const inputs = await commandsOf(
    project,
    handbook?.claims.flatMap(({ places }) => places) ?? [],
    await loadClassifier(),
  );
  const common = { exact: flags.exact, known: settings.known, onProgress };
  const commands = inputs.map(({ command }) => command);
  const probed = flags.runProbes ? await examineProbes(rtk, common, commands) : undefined;
  const options = { ...common, scripts: project.scripts, probed };
  const results = await diagnose(rtk, inputs, options);

  const treated = await treat(rtk, results, (on) => diagnose(on, inputs, options));
  // An exclusion can make a true statement false, so the files are mended for the set-up as it will be.
  const later = treated.rtk === rtk ? handbook : await checkFiles(treated.rtk);
  const planned = await unlessFaulty(() => changesFor(treated.remedies, rtk.environment), notices.fail);
  const changes = [...(planned ?? []), ...(later?.changes ?? [])];
  const written = flags.write === true && changes.length > 0;
  const mended = written && later?.changes.length ? await checkFiles(treated.rtk, planMending) : later;
  if (written) {
    const fault = notices.entries.find(({ level }) => level === "error");
    if (fault) throw new SetupError(`${fault.title}; nothing was changed`);
    await proveLoads(treated.rtk, changes);
    writeFiles(changes, { makeFolders: true });
  }

  const now = written ? { ...treated, handbook: mended } : { rtk, results, handbook };
  const exclusions = await tryExclusions(await withoutRules(now.rtk));
  return doctorReport({
    ...now,
    project,
    probed,
    setUp: [...notices.entries, ...exclusionEntries(exclusions, now.rtk)],
    remedies: [...treated.remedies, ...editsOf(later)],
    changes,
    written,
    left: { results: treated.results, handbook: mended },
    verbose: flags.verbose === true,
    settings,
  });
}
