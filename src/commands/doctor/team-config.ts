// RTK reads its config only from the user's home. So a team lists its exclusions in the file that `rtk-config` names, and
// `doctor` keeps each member's own config in step with that list.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { memoize } from "../../base/lists.js";
import { shownPath } from "../../base/paths.js";
import { CONFIG_NAME, projectRoot } from "../../base/project-root.js";
import { readIfThere } from "../../base/text-file.js";
import { isSharedFile } from "../../base/trust.js";
import type { FileChange } from "../../base/write-files.js";
import { type Finding, sourceOf } from "../../checks/index.js";
import { changesFor } from "../../remedies/apply.js";
import { remediesOf } from "../../remedies/index.js";
import { parseRtkConfig, type RtkConfig, readRtkConfig } from "../../rtk/rtk-config.js";
import type { Settings } from "../../subjects/config/settings.js";

const NEW_FILE = "rtk-exclusions.toml";

export interface TeamConfig {
  config: RtkConfig;
  /** With `--share`: the change to rtk-conform.toml that names the new file. */
  naming?: FileChange;
}

/** The project's list, or with `isStarted` an empty one if it has none. */
export function teamConfigOf({ rtkConfig, file }: Settings, isStarted = false): TeamConfig | undefined {
  if (rtkConfig || !isStarted) return rtkConfig ? { config: readRtkConfig(rtkConfig) } : undefined;
  const path = file ?? shownPath(join(projectRoot(), CONFIG_NAME));
  const [before, list] = [readIfThere(path), join(dirname(path), NEW_FILE)];
  const line = `rtk-config = "${NEW_FILE}"${before?.includes("\r\n") ? "\r\n" : "\n"}`;
  // A key has to stand before the first table. It goes below the comments that open the file.
  const after = (before ?? "").replace(/^\ufeff?(#.*\r?\n)*/, (opening) => opening + line);
  return { config: existsSync(list) ? readRtkConfig(list) : parseRtkConfig("", list), naming: { path, before, after } };
}

/** The exclusions that mend these findings, less those for one person's rules or notes, which must not reach the team. */
export function sharedExclusions(findings: Finding[]): string[] {
  const isShared = memoize(isSharedFile);
  const ofTeam = findings.filter((one) => [sourceOf(one) ?? []].flat().every(({ file }) => isShared(file)));
  return remediesOf(ofTeam).flatMap(({ kind, text }) => (kind === "exclude" ? text : []));
}

/** The text of the team's config with those of the patterns that it lacks. */
export const withTeamExclusions = ({ path, exclusions }: RtkConfig, patterns: string[]): FileChange[] =>
  changesFor(
    [...new Set(patterns)]
      .filter((text) => !exclusions.some(({ pattern }) => pattern === text))
      .map((text) => ({ kind: "exclude", file: path, text })),
  );

export function teamChanges(team: TeamConfig | undefined, patterns: string[]): FileChange[] {
  const changes = team ? withTeamExclusions(team.config, patterns) : [];
  return team?.naming && (changes.length > 0 || existsSync(team.config.path)) ? [...changes, team.naming] : changes;
}
