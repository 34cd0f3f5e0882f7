import type { ConstructKind } from "../../../shell/constructs.js";
import type { Span } from "../../../shell/parsed-command.js";

const CLASSES = [
  // What a clause is about
  ...["construct", "program", "example", "pipeline", "firstSegment", "producer", "consumer", "middle", "final", "rest"],
  // What it says of that
  ...[
    "rewritten",
    "leftAlone",
    "bySegment",
    "becomes",
    "feeds",
    "whatever",
    "is",
    "not",
    "nor",
    "only",
    "too",
    "inside",
  ],
  // What joins or parts its words
  ...["except", "suchAs", "pause", "and", "slash", "clauseEnd", "aside", "unknown", "filler"],
] as const;

/** What a phrase means to the grammar. grammars/handbook-words.txt has the phrases of each class. */
export type WordClass = (typeof CLASSES)[number];

export interface Phrase extends Span {
  kind: WordClass;
  /** Without the marks of a code span. */
  text: string;
  constructs?: ConstructKind[];
  /** What an aside in brackets holds. */
  inner?: Phrase[];
}

/** Phrases, or their classes as `classesOf` spells them. */
type Classes = Phrase[] | string;

// Each class is spelled as one private character, so that an index into a match is an index into the phrases.
function codeOf(name: string): string {
  const index = CLASSES.indexOf(name as WordClass);
  if (index < 0) throw new Error(`no class of words is named ${name}`);
  return String.fromCharCode(0xe000 + index);
}

export const classesOf = (phrases: Classes): string =>
  typeof phrases === "string" ? phrases : phrases.map(({ kind }) => codeOf(kind)).join("");

const compiled = new Map<string, RegExp>();

/** A pattern is a regular expression whose letters are the names of classes: `^ not? [rewritten leftAlone]+ $`. */
function compile(pattern: string): RegExp {
  const spell = (all: string, name?: string): string => (name ? codeOf(name) : all.trim());
  const known = compiled.get(pattern) ?? new RegExp(pattern.replace(/\(\?<\w+>|\s+|([a-z]+)/gi, spell), "dg");
  compiled.set(pattern, known);
  return known;
}

export const findAll = (phrases: Classes, pattern: string): RegExpExecArray[] => [
  ...classesOf(phrases).matchAll(compile(pattern)),
];

export const find = (phrases: Classes, pattern: string): RegExpExecArray | undefined =>
  classesOf(phrases).matchAll(compile(pattern)).next().value;

export const has = (phrases: Classes, pattern: string): boolean => classesOf(phrases).search(compile(pattern)) >= 0;

export const without = (phrases: Classes, pattern: string): string => classesOf(phrases).replace(compile(pattern), "");

export const meaningful = (phrases: Phrase[]): Phrase[] => phrases.filter(({ kind }) => kind !== "filler");

export const trimPauses = (phrases: Phrase[]): Phrase[] =>
  phrases.slice(find(phrases, "[^ pause and] | $")?.index, find(phrases, "[pause and]* $")?.index);
