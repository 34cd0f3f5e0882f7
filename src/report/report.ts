import { abridge } from "../base/escape.js";
import type { Location } from "../base/paths.js";
import type { Span } from "../shell/parsed-command.js";

// What a command has to say. Its text is raw: each format escapes it in its own way.

export type Tone = "good" | "bad" | "warn" | "hint" | "strong" | "dim";

/** A value is code unless it is `prose`, and is cut if it is long unless it is to be `pasted`. */
export type Row = [label: string, value: string, style?: { tone?: Tone; prose?: boolean; pasted?: boolean }];

/** One thing that was found, as a compiler would say it. */
export interface Entry {
  level: "error" | "warning" | "notice" | "known";
  /** In place of the level's name. */
  word?: string;
  title: string;
  message?: string;
  source?: Location | null;
  /** The source is a file of this package. */
  builtIn?: boolean;
  rows: Row[];
  /** What GitHub gets in its place, where it shows a command that may hold a secret. */
  shared?: Pick<Entry, "title" | "message" | "source" | "rows">;
}

export interface Mark extends Span {
  label: string;
  tone: Tone;
}

export type Section = {
  title?: string;
  /** Shown only with `--verbose`. */
  verbose?: boolean;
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
  /** What to do, in order. */
  next?: string[];
  /** In text too, the steps stand ahead of the sections. */
  stepsFirst?: boolean;
  verdict?: string;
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

/** Leaves out the rows that have no value. */
export const rowsOf = (...rows: (Row | false | null | undefined | "")[]): Row[] =>
  rows.filter((row): row is Row => Array.isArray(row));

export const shownValue = ([, value, style]: Row): string => (style?.pasted ? value : abridge(value, 400));

export const headlineOf = ({ title, message }: Entry): string => (message ? `${title}: ${abridge(message)}` : title);

/** The sections less all that shows a command of a transcript or a history. */
export const shareableSections = (sections: Section[]): Section[] =>
  sections
    .filter((section) => !section.private)
    .map((section) =>
      "entries" in section
        ? { ...section, entries: section.entries.map((entry) => ({ ...entry, ...entry.shared })) }
        : section,
    );
