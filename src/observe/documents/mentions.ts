import { escapeRegExp } from "../../base/escape.js";
import type { NamingLine, SubcommandChange } from "../../checks/project-snapshot.js";
import { withoutGuides } from "../../handbook/guide/find-guides.js";
import { offers, type Subcommands } from "../../rtk/subcommands.js";
import { readLoosely } from "../../subjects/project/documents.js";

/** A help that could not be read shows no change. */
export function subcommandChanges(old: Subcommands | undefined, now: Subcommands, paths: string[]): SubcommandChange[] {
  if (!old?.names.length || now.names.length === 0) return [];
  const changed = (change: SubcommandChange["change"], names: string[]): SubcommandChange[] =>
    names.map((name) => ({
      name,
      change,
      successor: now.deprecated[name] ?? old.deprecated[name] ?? null,
      places: mentionsOf(new RegExp(`\\brtk(?:"?, "| +)${name}(?![\\w-])`), paths),
    }));
  return [
    ...changed(
      "lost",
      [...new Set([...old.names, ...Object.keys(old.deprecated)])].filter((name) => !offers(now, name)),
    ),
    ...changed(
      "deprecated",
      Object.keys(now.deprecated).filter((name) => !Object.hasOwn(old.deprecated, name)),
    ),
    ...changed(
      "gained",
      now.names.filter((name) => !offers(old, name)),
    ),
  ];
}

/** A guide is left out, since it is compared with a fresh one as a whole. */
export const mentionsOf = (pattern: RegExp, paths: string[]): NamingLine[] =>
  paths.flatMap((file) =>
    withoutGuides(readLoosely(file))
      .split("\n")
      .flatMap((text, index) => (pattern.test(text) ? { file, line: index + 1, text: text.trim() } : [])),
  );

export const versionPattern = (version: string): RegExp => new RegExp(`(?<![\\d.])${escapeRegExp(version)}(?!\\.?\\d)`);
