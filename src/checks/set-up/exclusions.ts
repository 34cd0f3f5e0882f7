import type { Row } from "../../base/rows.js";
import { count, firstFew } from "../../base/words.js";
import type { ProjectSnapshot } from "../project-snapshot.js";
import { type SetUpFault, setUpError, setUpWarning } from "./fault.js";

const MOST_ESCAPES = 6;

export const escapedExclusions = ({ exclusions = [], rtk }: ProjectSnapshot): SetUpFault[] =>
  exclusions.flatMap(({ pattern, line, witness, escapes, isInvalid }) => {
    const place = { file: rtk.environment.config?.path ?? "", line };
    if (isInvalid)
      return setUpWarning("exclusion-invalid", `RTK ignores "${pattern}", which is no valid regular expression`, place);
    if (witness === null)
      return setUpWarning(
        "exclusion-untried",
        `no command was found that RTK rewrites and "${pattern}" excludes, so it was not tried`,
        place,
      );
    if (escapes.length === 0) return [];
    const message = `${count(escapes.length, "spelling")} of an excluded command ${escapes.length === 1 ? "escapes" : "escape"} "${pattern}"`;
    const rows = escapes.slice(0, MOST_ESCAPES).map(({ command }): Row => ["escapes", command]);
    return setUpWarning("exclusion-escaped", message, place, { details: { rows: [...rows, ["excluded", witness]] } });
  });

/** RTK never reads a project's config, so each teammate's own has to hold the team's exclusions. */
export function lackingExclusions({ teamConfig, rtk: { environment } }: ProjectSnapshot): SetUpFault[] {
  const installed = new Set(environment.config?.exclusions.map(({ pattern }) => pattern));
  const missing = teamConfig?.exclusions.filter(({ pattern }) => !installed.has(pattern)) ?? [];
  if (!teamConfig || !missing[0]) return [];
  const lacking = missing.map(({ pattern }) => pattern);
  const named = firstFew(
    lacking.map((pattern) => `"${pattern}"`),
    MOST_ESCAPES,
  );
  const message = `RTK reads only your own config, which lacks ${count(lacking.length, "exclusion")} of the team's: ${named}`;
  return [
    setUpError(
      "exclusion-not-installed",
      message,
      { file: teamConfig.path, line: missing[0].line },
      { details: { lacking } },
    ),
  ];
}
