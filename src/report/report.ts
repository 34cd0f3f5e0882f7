import { abridge } from "../base/escape.js";
import type { Location } from "../base/paths.js";
import type { Row, Tone } from "../base/rows.js";
import type { Span } from "../shell/parsed-command.js";

// What a command has to say. Its text is raw: each format escapes it in its own way.

/** One thing that was found, as a compiler would say it. */
export interface Entry {
  level: "error" | "warning" | "notice" | "known";
  /** In place of the level's name. */
  word?: string;
  title: string;
  /** The kind of finding, if it is one. */
  kind?: string;
  message?: string;
  /** In place of the message, where the entry gets only one line. */
  brief?: string;
  source?: Location | null;
  /** The source is a file of this package. */
  builtIn?: boolean;
  rows: Row[];
  /** What GitHub gets in its place, where it shows a command that may hold a secret. */
  shared?: Pick<Entry, "title" | "message" | "source" | "rows"> & { isWithheld?: true };
}

export interface Mark extends Span {
  label: string;
  tone: Tone;
}

export type Section = {
  title?: string;
  /** Shown only with `--verbose`. */
  verbose?: boolean;
  /** Its warnings and notices are shown whole, even in a report that passes. */
  full?: boolean;
  /** Kept from GitHub. */
  private?: boolean;
} & (
  | { entries: Entry[] }
  | { rows: Row[] }
  | { lines: string[] }
  /** Its first row is the head. */
  | { table: string[][] }
  | { diff: string[] }
  | { snippet: string; marks: Mark[] }
);

/** What JUnit counts as one test. It fails if one of its entries is an error. */
export interface TestCase {
  name: string;
  source?: Location | null;
  entries: Entry[];
}

export interface Report {
  heading: string[];
  sections: Section[];
  /** The verdict in a few lines, ahead of all else. Markdown then folds the sections away. */
  summary?: Row[];
  /** What to do, in order. */
  next?: string[];
  /** In text too, the steps stand ahead of the sections. */
  stepsFirst?: boolean;
  verdict?: string;
  /** The verdict itself says how much more `--verbose` has. */
  countsHidden?: boolean;
  ok: boolean;
  /** A member that is an iterable is printed as a list, an item to a line. */
  json: object;
  /** For JUnit, by suite. By default each entry is a test. */
  suites?: () => Iterable<[name: string, tests: TestCase[]]>;
  /** All that text and Markdown put on standard output, so that it can be appended to a file. */
  plain?: string;
}

export interface RenderOptions {
  /** As in `rtk-conform test`. */
  name: string;
  verbose: boolean;
  colored: boolean;
  /** The terminal's columns, or Infinity. */
  width: number;
  seconds: number;
}

/** A report as lines. */
export type Format = (report: Report, options: RenderOptions) => Iterable<string> | Promise<Iterable<string>>;

export const entriesIn = (sections: Section[]): Entry[] =>
  sections.flatMap((section) => ("entries" in section ? section.entries : []));

export const shownValue = ([, value, style]: Row): string => (style?.pasted ? value : abridge(value, 400));

export const headlineOf = ({ title, message }: Entry): string => (message ? `${title}: ${abridge(message)}` : title);

/** The report less all that shows a command of a transcript or a history. A remedy is made from its command's words. */
export function shareable(report: Report): Report {
  const isWithheld = entriesIn(report.sections).some(({ shared }) => shared?.isWithheld);
  const next = isWithheld && report.next?.length ? ["The steps are in the job's log."] : report.next;
  return { ...report, next, sections: shareableSections(report.sections) };
}

export const shareableSections = (sections: Section[]): Section[] =>
  sections
    .filter((section) => !section.private)
    .map((section) =>
      "entries" in section
        ? {
            ...section,
            entries: section.entries.map((entry) =>
              entry.shared ? { ...entry, ...entry.shared, brief: undefined } : entry,
            ),
          }
        : section,
    );
