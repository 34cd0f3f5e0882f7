import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { isSameFile, shownPath } from "../../base/paths.js";
import { needsAction, sourceOf } from "../../checks/index.js";
import type { Leftovers, ProjectSnapshot, UnlistedCopy } from "../../checks/project-snapshot.js";
import type { Comparison } from "../../checks/release-changed/upgrade.js";
import { checkProject } from "../../checks/run.js";
import { changedBehaviour } from "../../checks/stale-mention/unchecked.js";
import type { HandbookFile } from "../../handbook/documents.js";
import { findCopies } from "../../handbook/read/find-copies.js";
import { respondentOf } from "../../observe/commands.js";
import { checkHandbook } from "../../observe/documents/index.js";
import { checkEveryCopy, installedCopies } from "../../observe/documents/installed-copies.js";
import { mentionsOf, subcommandChanges, versionPattern } from "../../observe/documents/mentions.js";
import type { OldSide } from "../../observe/upgrade/old-side.js";
import { mendCommand } from "../../report/handbook.js";
import type { Rtk } from "../../rtk/open.js";
import { subcommandsOf } from "../../rtk/subcommands.js";
import { findHandbooks, readLoosely } from "../../subjects/project/documents.js";
import { type Log, logBadFile } from "../../subjects/project/log.js";
import { unlistedGuides } from "../../subjects/project/project.js";
import { handbookOptions, respondentsFor } from "../documents.js";
import type { Session } from "../session.js";

/** The team's files, which an upgrade can leave behind. */
export interface TeamFiles extends Pick<ProjectSnapshot, "handbook"> {
  unlistedCopies: UnlistedCopy[];
  /** Those that a person edits. */
  paths: string[];
}

/** A file that speaks of RTK and is not listed is checked apart, since it may not fail the gate. */
async function checkUnlisted(file: HandbookFile, rtk: Rtk, session: Session): Promise<UnlistedCopy> {
  const options = handbookOptions(session);
  const result = await unlessFaulty(() => checkHandbook(respondentOf(rtk), [file], options));
  const errors = checkProject({ rtk, settings: session.settings, handbook: result }, "handbook").filter(
    (one) => needsAction(one) && one.cause !== "guide-stale",
  );
  const [copy] = findCopies(readLoosely(file.path), options.label);
  const line = copy?.line ?? (errors[0] && sourceOf(errors[0])?.line) ?? 1;
  return {
    file: file.path,
    line,
    hasLine: copy !== undefined,
    mendWith: errors.length > 0 ? mendCommand([file.path], file, rtk) : null,
  };
}

export async function checkTeamFiles(rtk: Rtk, session: Session, log: Log): Promise<TeamFiles> {
  const {
    file,
    pin,
    handbook: { files, label },
  } = session.settings;
  const copies = installedCopies();
  const guides = await unlistedGuides(files, file, log);
  const handbook = await checkEveryCopy(
    await respondentsFor(rtk, session),
    [...files, ...guides],
    handbookOptions(session),
    checkHandbook,
    copies,
  );
  const checked =
    handbook?.files.map(({ path }) => path).filter((path) => !guides.some((guide) => guide.path === path)) ?? [];
  const found = file ? await unlessFaulty(() => findHandbooks(label, dirname(file)), logBadFile(log)) : [];
  const unlisted = (found ?? []).filter(({ path }) => !checked.some((one) => isSameFile(one, path)));
  const paths = [
    ...checked.filter((path) => !copies.some((copy) => !copy.isOwnWork && isSameFile(copy.path, path))),
    ...unlisted.map(({ path }) => path),
    ...[pin?.file, rtk.environment.config?.path].flatMap((path) => path ?? []),

    ...copies.map(({ target }) => shownPath(target.settings)),
  ];
  const unlistedCopies = await Promise.all(unlisted.map((one) => checkUnlisted(one, rtk, session)));
  return { handbook, unlistedCopies, paths: [...new Set(paths)].filter(existsSync) };
}

/** Undefined if the binary has not changed. */
export async function leftoversOf(
  old: OldSide | null,
  answers: Comparison,
  rtk: Rtk,
  paths: string[],
): Promise<Leftovers | undefined> {
  if (!old || old.isSameRelease) return undefined;
  const { version } = old.rtk;
  return {
    version,
    mentions: version === rtk.version ? [] : mentionsOf(versionPattern(version), paths),
    subcommands: subcommandChanges(await old.subcommands(), await subcommandsOf(rtk), paths),
    behaviours: answers.behaviours.map(changedBehaviour),
  };
}
