import { describePlaces, isSameFile } from "../../base/paths.js";
import type { Settings } from "../../config/settings.js";
import type { SubcommandChange } from "./subcommand-changes.js";
import type { NamingLine, TeamFiles } from "./team-files.js";

/** What a bump leaves behind in the team's files. */
export interface Leftovers extends TeamFiles {
  /** The places that name the old version. */
  stale: NamingLine[];
  subcommands: SubcommandChange[];
}

/** The edits that only a person can make. They come first, since `handbook --write` then carries them to each copy. */
export function editsByHand(
  { stale, subcommands, handbook }: Leftovers,
  versions: [string, string],
  settings: Settings,
): string[] {
  const mendable = handbook?.claims.flatMap(({ mendedBy, places }) =>
    mendedBy === "write" || mendedBy === "whole-file" ? places : [],
  );
  const renames = subcommands.flatMap(({ name, change, successor, places }) => {
    const left = places.filter(
      ({ file, line }) => !mendable?.some((place) => place.file === file && place.line === line),
    );
    const what = successor ? `Write rtk ${successor} for rtk ${name}` : `Do without rtk ${name}`;
    return change !== "gained" && left.length > 0 ? { what, places: left } : [];
  });
  const edits = [
    ...(stale.length > 0
      ? [{ what: `Write ${versions[1]} for ${versions[0]}, unless it tells of the past,`, places: stale }]
      : []),
    ...renames,
  ];
  return edits.map(({ what, places }) => {
    const summed = settings.handbook.files.filter(({ path }) => places.some(({ file }) => isSameFile(file, path)));
    const sums = [...new Set(summed.flatMap(({ checksums }) => checksums ?? []))];
    return `${what} at ${describePlaces(places)}${sums.length > 0 ? `, and then update ${sums.join(" and ")}` : ""}.`;
  });
}

export const strayCopySteps = ({ strays }: Leftovers, { file }: Settings): string[] => [
  ...strays.flatMap(({ mendWith }) => (mendWith ? `Mend a copy that is not listed: ${mendWith}` : [])),
  ...(strays.length > 0
    ? [`List ${strays.map((stray) => stray.file).join(", ")} under [[handbook.files]] in ${file}.`]
    : []),
];
