import { uniqueBy } from "../base/lists.js";
import { describePlaces } from "../base/paths.js";
import type { Row } from "../base/rows.js";
import { count } from "../base/words.js";
import type { HandbookResult } from "../handbook/result.js";
import type { Log, NotChecked } from "../subjects/project/log.js";

const MOST_PLACES = 4;

/** What the readers logged as not checked, then what a command adds, each once. */
export const allNotChecked = (log: Log, added: (NotChecked | false | undefined)[]): NotChecked[] =>
  uniqueBy([...log.filter((one) => "what" in one), ...added.flatMap((one) => one || [])], ({ what }) => what);

/** The statements that were not understood, if any. `where` follows their count, as in "2 statements in your files". */
export function unreadStatements(handbook: HandbookResult | undefined, where = ""): NotChecked | undefined {
  const places =
    handbook?.statements.filter(({ verdict }) => verdict === "unchecked").flatMap(({ places }) => places) ?? [];
  if (places.length === 0) return undefined;
  return {
    what: `${count(places.length, "statement")}${where}`,
    why: `we could make no test of what is said about RTK at ${describePlaces(places, MOST_PLACES)}`,
  };
}

export const notCheckedRows = (skipped: NotChecked[]): Row[] =>
  skipped.map(({ what, why }, index) => [index === 0 ? "not checked" : "", `${what}: ${why}`, { prose: true }]);
