import { SetupError } from "../../base/errors.js";
import { uniqueBy } from "../../base/lists.js";
import { isInside, realPath } from "../../base/paths.js";
import { projectRoot } from "../../base/project-root.js";
import { remedyId } from "../../checks/remedy.js";
import { AGENTS } from "../../hosts/index.js";
import { checkHandbook, planMending } from "../../observe/documents/index.js";
import { probesOfTools } from "../../observe/examine.js";
import { measureProject } from "../../observe/probes.js";
import { observeSetUp } from "../../observe/set-up/index.js";
import { type ListedRemedy, remediesOf } from "../../remedies/index.js";
import type { Report } from "../../report/report.js";
import { usersConfigFile } from "../../rtk/here.js";
import { isManaged } from "../../rtk/permissions.js";
import { badFilesIn, type Log } from "../../subjects/project/log.js";
import { commandsOf, findProject } from "../../subjects/project/project.js";
import type { CommonFlags, Session } from "../session.js";
import { checkDocuments, diagnose } from "./diagnose.js";
import { doctorReport } from "./doctor-report.js";
import { hookLine } from "./hook-lines.js";
import { measuredResults } from "./measured.js";
import { teamChanges, teamConfigOf } from "./team-config.js";
import { neededByTeammates, proveLoads, setUpChanges, treat } from "./treat.js";

type DoctorFlags = CommonFlags & {
  live?: boolean;
  write?: boolean;
  share?: boolean;
  only?: string[];
  verbose?: boolean;
};

type Choice = Pick<ListedRemedy, "id" | "optional" | "causes">;

/** `--only` takes a remedy's id, or a cause, which stands for all of its rules and exclusions. */
const isCalled = ({ id, causes }: Choice, name: string): boolean => id === name || causes.includes(name);

/** The user's own settings, outside any project. They may be written wherever their links lead. */
const usersOwnFiles = (): string[] => [
  usersConfigFile("config.toml"),
  ...AGENTS.flatMap(({ rules }) => rules?.places() ?? []).filter(
    (path) => !isInside(projectRoot(), path) && !isManaged(path),
  ),
];

export async function doctor(_: string[], flags: DoctorFlags, session: Session): Promise<Report> {
  const { settings, onProgress } = session;
  const { only, exact, runProbes } = flags;
  const log: Log = [];
  const { rtks, installed } = await observeSetUp({ ...session, flags, log });
  const project = await findProject(settings.handbook.files, settings.handbook.label, log);
  const team = teamConfigOf(settings, flags.share);
  const handbook = await checkDocuments({ session, project, team, log }, rtks[0]);
  const { inputs, counts } = await commandsOf(project, handbook?.statements.flatMap(({ places }) => places) ?? [], log);
  const examination = {
    session,
    project,
    inputs,
    team,
    installed,
    log,
    options: { exact, runProbes, known: settings.known, onProgress },
  };
  const first = await diagnose(examination, rtks, handbook);

  const own = usersOwnFiles();
  const isWanted = (remedy: Choice): boolean => (only ? only.some((name) => isCalled(remedy, name)) : !remedy.optional);
  const treated = await treat(examination, first, (remedy) => isWanted(remedy) && session.mayWrite(remedy.file, own));
  // A new list also gets the exclusions that this project needs, and that the user has installed already.
  const shared = [...(flags.share ? await neededByTeammates(examination, rtks) : []), ...treated.shared];
  const isChosenFile = (file: string): boolean =>
    !treated.diagnosis.handbook?.files.some(({ path }) => path === file) ||
    isWanted({ id: remedyId({ kind: "edit", file, text: "" }), causes: [] });
  const documentsAfter = (check: typeof checkHandbook) =>
    checkDocuments(examination, treated.diagnosis.rtks[0], shared, check, isChosenFile);
  const documents = only || flags.share ? await documentsAfter(checkHandbook) : treated.diagnosis.handbook;
  const offered = uniqueBy([...treated.remedies, ...remediesOf(treated.diagnosis.findings)], ({ id }) => id);
  const unknown = only?.find((name) => !offered.some((remedy) => isCalled(remedy, name)));
  if (unknown)
    throw new SetupError(
      `--only ${unknown}: no remedy has that id; it may be applied already. Run doctor to see the ids`,
    );

  const changes = uniqueBy(
    [...setUpChanges(first, treated.remedies), ...teamChanges(team, shared), ...(documents?.changes ?? [])],
    ({ path }) => realPath(path),
  );
  const written = flags.write === true && changes.length > 0;
  const left =
    written && documents?.changes.length
      ? await diagnose(examination, treated.diagnosis.rtks, await documentsAfter(planMending), treated.diagnosis)
      : treated.diagnosis;
  const report = doctorReport({
    lines: installed.agents.map(hookLine),
    live: flags.live
      ? installed.agents.flatMap(({ agent, live }) => (live ? { agent: agent.name, ...live } : []))
      : undefined,
    counts,
    now: written ? left : first,
    left,
    remedies: only ? offered.filter(isWanted) : offered,
    unwritable: offered.filter(({ file }) => !session.mayWrite(file, own)),
    changes,

    couldShare: !team && shared.length > 0,
    isTeamChanged: changes.some(({ path }) => path === team?.config.path),
    written,
    probed: flags.runProbes
      ? await probesOfTools(
          rtks[0],
          inputs.map(({ command }) => command),
          examination.options,
        )
      : undefined,
    measured: runProbes
      ? await measuredResults(rtks[0], await measureProject(rtks[0], project.root), examination.options)
      : [],
    log,
    verbose: flags.verbose === true,
    settings,
  });
  if (!written) return report;
  // A file that cannot be read may hold a rule or a script that a remedy would hurt.
  const unread = badFilesIn(log).find(({ isVital }) => isVital);
  if (unread) throw new SetupError(`${unread.message}; nothing was changed`);
  await proveLoads(treated.diagnosis.rtks[0], changes);
  session.write(changes, { makeFolders: true, own });
  return report;
}
