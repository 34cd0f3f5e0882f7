import { basename, dirname } from "node:path";
import type { OutputRow } from "./output-probes.js";
import type { Loss } from "./results.js";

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

export const isAnnounced = (text: string): boolean => COUNTED_CUT.test(text);

/** How much a text says is cut: the sum of the numbers in its notices. "capped at 200" leaves that open. */
const announcedIn = (text: string): number =>
  /capped at \d/.test(text)
    ? Infinity
    : text
        .split("\n")
        .filter(isAnnounced)
        .flatMap((line) => line.match(/\d+/g) ?? [])
        .reduce((sum, number) => sum + Number(number), 0);

/** A command in a notice, as in `[+9 hidden: rtk recall 1f]`, or a file, as in `[full output: ~/tee/1.log]`. */
const HINT = /[[(][^[\]()\n]*?[:;] (?:use )?`?(?:((?:rtk|tail) [^\]\n`]+?)|(~\/[^\]\n]+?))`?[\])]$/gm;

/** The commands by which a text says that the rest of it can be had. */
export const hintsIn = (text: string): string[] => [
  ...new Set([...text.matchAll(HINT)].map(([, command, file = ""]) => command ?? `cat ~/'${file.slice(2)}'`)),
];

export const isSameText = (a: Printed, b: Printed): boolean => a.text.trimEnd() === b.text.trimEnd();

/** The text that must appear, and does not. */
const factsMissing = ({ has }: OutputRow, text: string): string[] => has.filter((fact) => !appears(fact, text));

/**
 * The statements of a written probe that are false of `got`. `recalled` is what each of its hints printed. A hint can make up for a
 * missing fact, but not for false text. Of a list that may be capped, a count of the rest is enough, unless a hint
 * promises more and fails.
 */
export function failedStatements(row: OutputRow, typed: Printed, got: Printed, recalled: string[] = []): string[] {
  const isCounted = row.capped && recalled.length === 0 && isAnnounced(got.text);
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

export const factsIn = (text: string, pattern: string): string[] => [...new Set(text.match(new RegExp(pattern, "gm")))];

/** Whether a text gives a path whole, or as a name on its folder's line, as in `src/ a.txt b.txt`. */
function leadsTo(text: string, path: string): boolean {
  const [folder, name] = [`${dirname(path)}/ `, basename(path)];
  const listings = text.split("\n").flatMap((line) => (line.startsWith(folder) ? line.slice(folder.length) : []));
  return text.includes(path) || listings.some((names) => names === name || names.split(" ").includes(name));
}

interface Spoilable {
  sign: Loss["sign"];
  /** The part of the fact that shows that it is there at all. */
  core(fact: string): string;
  /** `shown` is RTK's output, and `all` is that with what its hints print. */
  isIntact(fact: string, shown: string, all: string): boolean;
}

/** Two kinds of fact can be there, and yet be spoiled. */
const SPOILABLE: Record<string, Spoilable> = {
  paths: { sign: "misplaced", core: basename, isIntact: (path, _, all) => leadsTo(all, path) },
  "indented lines": {
    sign: "unindented",
    core: (line) => line.trim(),
    isIntact: (line, shown) => shown.includes(line),
  },
};

/** A planted word, as cases/generated.toml has them. It cannot come from anywhere but the fixture. */
const PLANTED = /^[a-z]+\d+[a-z]$/;

/**
 * The general oracles: each fact that the tool printed is there, or a hint brings it back; a path still leads to its
 * file; a line keeps its indentation; nothing is invented; and the exit codes agree.
 */
export function lossesIn(
  { facts = {}, run }: OutputRow,
  typed: Printed,
  got: Printed,
  recalled: string[] = [],
): Loss[] {
  const all = [got.text, ...recalled].join("\n");
  const outlet = / \| (head|tail) \S+$/.exec(run)?.[1];
  // A count such as "+3 lines omitted" excuses the loss of up to three facts a line.
  const counted = recalled.length === 0 && isAnnounced(got.text) ? announcedIn(got.text) : 0;
  const losses = Object.entries(facts).flatMap(([kind, pattern]): Loss[] => {
    const [printed, spoilable] = [factsIn(typed.text, pattern), SPOILABLE[kind]];
    // RTK's own headings take up some of the lines that head or tail shows. That is no loss, so only half are due.
    const half = Math.ceil(printed.length / 2);
    const due = outlet === "head" ? printed.slice(0, half) : outlet === "tail" ? printed.slice(-half) : printed;
    const core = spoilable?.core ?? ((fact: string) => fact);
    const loss = (sign: Loss["sign"], some: string[]): Loss => ({
      sign,
      facts: kind,
      count: some.length,
      of: printed.length,
    });
    // Where the names or the lines are looked for as well, a path or an indented line that is missing counts there.
    const isToldElsewhere = spoilable && ("names" in facts || "lines" in facts);
    const absent = isToldElsewhere ? [] : due.filter((fact) => !all.includes(core(fact)));
    const missing = absent.length > 3 * counted || outlet === "tail" ? absent : [];
    const spoiled = due.filter(
      (fact) => got.text.includes(core(fact)) && spoilable?.isIntact(fact, got.text, all) === false,
    );
    // RTK may well add true names, such as that of the file in which a match lies. Only a listing must not.
    // Behind head or tail, a more compact output rightly shows more, and diff may show the lines around a change.
    const mayAdd = outlet || run.startsWith("diff") || (kind === "names" && !/^(find|ls|tree)\b/.test(run));
    const invented = factsIn(got.text, pattern).filter((fact) => PLANTED.test(fact) && !typed.text.includes(fact));
    return [
      loss("missing", missing),
      loss(spoilable?.sign ?? "missing", spoiled),
      loss("invented", mayAdd ? [] : invented),
    ];
  });
  const exit: Loss = {
    sign: "exit-code",
    facts: "exit code",
    count: Number((typed.code === 0) !== (got.code === 0)),
    of: 1,
  };
  return [exit, ...losses].filter(({ count }) => count);
}

/** Whether a hint could still help: some fact is in none of the texts so far. */
export const lacksFacts = (row: OutputRow, typed: Printed, text: string): boolean =>
  factsMissing(row, text).length > 0 ||
  lossesIn(row, typed, { ...typed, text }, [""]).some(({ sign }) => sign === "missing");
