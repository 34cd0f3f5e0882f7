import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { warn } from "../../base/notes.js";
import { isSameFile, type Location, shownPath } from "../../base/paths.js";
import type { HandbookFile, Settings } from "../../config/settings.js";
import { probeSubject } from "../../engine/observe.js";
import { checkHandbook, type HandbookResult } from "../../handbook/check-files.js";
import { findHandbooks, readLoosely } from "../../handbook/read/discover.js";
import { findCopies } from "../../handbook/read/find-copies.js";
import type { Entry } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";
import { mendCommand } from "../handbook/handbook-report.js";
import { checkEveryCopy, installedCopies } from "../hook/copies.js";

/** A copy of the line in a file that the config file does not list. */
export interface StrayCopy extends Location {
  /** The command that mends it, if it is false. */
  mendWith: string | null;
}

/** All of a team's files that an upgrade can leave behind. */
export interface TeamFiles {
  /** On the configured files, and the installed blocks with their sources. */
  handbook: HandbookResult | undefined;
  strays: StrayCopy[];
  /** Those that a person edits. */
  paths: string[];
}

async function straysAmong(files: HandbookFile[], rtk: Rtk, { handbook, known }: Settings): Promise<StrayCopy[]> {
  const found = files.map(async (file) => {
    const [copy] = findCopies(readLoosely(file.path), handbook.label);
    if (!copy) return [];
    const checked = await unlessFaulty(() => checkHandbook(probeSubject(rtk), [file], { ...handbook, known }));
    return {
      file: file.path,
      line: copy.line,
      mendWith: checked?.ok === false ? mendCommand([file.path], file, rtk) : null,
    };
  });
  return (await Promise.all(found)).flat();
}

export async function checkTeamFiles(rtk: Rtk, settings: Settings): Promise<TeamFiles> {
  const { file, pin, handbook: options, known } = settings;
  const copies = installedCopies();
  const handbook = await checkEveryCopy(probeSubject(rtk), options.files, { ...options, known }, checkHandbook, copies);
  const checked = handbook?.files.map(({ path }) => path) ?? [];
  const found = file
    ? await unlessFaulty(
        () => findHandbooks(options.label, dirname(file)),
        ({ message }) => warn(message),
      )
    : [];
  const unlisted = (found ?? []).filter(({ path }) => !checked.some((one) => isSameFile(one, path)));
  const paths = [
    ...checked.filter((path) => !copies.some((copy) => !copy.isOwnWork && isSameFile(copy.path, path))),
    ...unlisted.map(({ path }) => path),
    ...[pin?.file, rtk.environment.config?.path].flatMap((path) => path ?? []),
    ...(rtk.environment.permissions?.files.map(({ path }) => path) ?? []),
    ...copies.map(({ target }) => shownPath(target.settings)),
  ];
  return {
    handbook,
    strays: await straysAmong(unlisted, rtk, settings),
    paths: [...new Set(paths)].filter(existsSync),
  };
}

export type NamingLine = Location & { text: string };

export const mentionsOf = (pattern: RegExp, paths: string[]): NamingLine[] =>
  paths.flatMap((file) =>
    readLoosely(file)
      .split("\n")
      .flatMap((text, index) => (pattern.test(text) ? { file, line: index + 1, text: text.trim() } : [])),
  );

export const versionPattern = (version: string): RegExp =>
  new RegExp(`(?<![\\d.])${version.replace(/\W/g, "\\$&")}(?!\\.?\\d)`);

export const strayEntries = (strays: StrayCopy[], config: string | null): Entry[] =>
  strays.map(({ mendWith, ...source }) => ({
    level: "warning",
    title: `${config} does not list this copy of the line${mendWith ? ", and it is false" : ""}`,
    source,
    rows: [],
  }));
