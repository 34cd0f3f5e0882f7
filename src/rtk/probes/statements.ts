import type { OutputRow } from "./output-probes.js";

/** What an agent gets back from a command: standard output and then standard error, and the exit code. */
export interface Printed {
  text: string;
  code: number;
}

/** Text between slashes is a regular expression, in which ^ and $ match at each line. */
const appears = (wanted: string, text: string): boolean =>
  /^\/.+\/$/s.test(wanted) ? new RegExp(wanted.slice(1, -1), "m").test(text) : text.includes(wanted);

/** A count of what is not shown: `+275 more`, `(70 lines truncated)`, `capped at 10`. */
const COUNTED_CUT = /\d+ (\w+ )?(more|hidden|truncated|omitted|filtered)\b|capped at \d/;

/** A command in a notice, as in `[+9 hidden: rtk recall 1f]`, or a file, as in `[full output: ~/tee/1.log]`. */
const HINT = /[[(][^[\]()\n]*?[:;] (?:use )?`?(?:((?:rtk|tail) [^\]\n`]+?)|(~\/[^\]\n]+?))`?[\])]$/gm;

/** The commands by which a text says that the rest of it can be had. */
export const hintsIn = (text: string): string[] => [
  ...new Set([...text.matchAll(HINT)].map(([, command, file = ""]) => command ?? `cat ~/'${file.slice(2)}'`)),
];

export const isSameText = (a: Printed, b: Printed): boolean => a.text.trimEnd() === b.text.trimEnd();

/** The text that must appear, and does not. */
export const factsMissing = ({ has }: OutputRow, text: string): string[] => has.filter((fact) => !appears(fact, text));

/**
 * The statements that are false of `got`. `recalled` is what each of its hints printed. A hint can make up for a
 * missing fact, but not for false text. Of a list that may be capped, a count of the rest is enough, unless a hint
 * promises more and fails.
 */
export function failedStatements(row: OutputRow, typed: Printed, got: Printed, recalled: string[] = []): string[] {
  const isCounted = row.capped && recalled.length === 0 && COUNTED_CUT.test(got.text);
  const lost = isCounted ? [] : factsMissing(row, [got.text, ...recalled].join("\n"));
  return [
    ...lost.map((fact) => `lacks ${JSON.stringify(fact)}`),
    ...row.lacks.filter((text) => appears(text, got.text)).map((text) => `prints ${JSON.stringify(text)}`),
    ...(row.same && !isSameText(typed, got) ? ["prints other text than the typed command"] : []),
    ...((typed.code === 0) === (got.code === 0)
      ? []
      : [`exits ${got.code} where the typed command exits ${typed.code}`]),
  ];
}
