export type Tone = "good" | "bad" | "warn" | "hint" | "strong" | "dim";

/**
 * A labelled line under a finding, such as `actual  rtk git status`. The value is shown as code unless it is `prose`.
 * A long value is cut, unless the reader is to copy it: then it is `pasted`. A row that `isPublic` quotes no command of
 * a transcript or a history, so GitHub gets it even where the rest of its entry is withheld.
 */
export type Row = [label: string, value: string, style?: RowStyle];
type RowStyle = { tone?: Tone; prose?: boolean; pasted?: boolean; isPublic?: boolean };

/** Leaves out the rows that have no value. */
export const rowsOf = (...rows: (Row | false | null | undefined | "")[]): Row[] =>
  rows.filter((row): row is Row => Array.isArray(row));
