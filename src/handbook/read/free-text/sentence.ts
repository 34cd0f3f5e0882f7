import { slice } from "../../../shell/edit.js";
import type { Code, Reading } from "../../statement.js";
import { readCoverage, readPairs, type Setting } from "./commands.js";
import { CONDITION, PAST, PRESENT, VERSION } from "./cues.js";
import type { Passage } from "./passages.js";
import { type Parts, skeletonOf } from "./skeleton.js";

// What prose, a table's row and a line of code have in common, once each is a sentence.

/** A reading, with its words and their offset in the file. */
export type Found = Reading & { sentence: string; at: number };

export const LONGEST_SENTENCE = 1500;

export const wordsOf = (parts: Parts): string => parts.map((part) => (typeof part === "string" ? part : "…")).join("");

const SUBCOMMAND = /(?<=^(?:\$ )?|[;&|(→>] ?|\s{2}|^(?:\w+=\S* )+)rtk(?: +-[\w-]+)* +([a-z][a-z\d-]*)(?![\w.:=])/dg;
/** The sentence is about the name itself, and does not tell anyone to use it. */
const ON_A_NAME = /deprecat|renam|remov|alias|\bexist|no such|not (?:a|available)\b|(?:old|new|former) name/i;

const subcommandsIn = (text: string, code: Code): Reading[] =>
  [...slice(text, code).matchAll(SUBCOMMAND)].map(({ 1: name = "", indices }) => {
    const start = code.start + (indices?.[1]?.[0] ?? 0);
    return { statement: { about: "subcommand", name: { text: name, start, end: start + name.length } } };
  });

const EVERY_COMMAND =
  "(?:(?:all|every|any) (?:(?:other|your|bash|shell|cli|terminal|tool) )*(?:commands?|calls?)|everything(?: else)?)";
const SWEEPING = [
  [
    "all-rewritten",
    new RegExp(
      `(?<!almost |nearly |not )\\b${EVERY_COMMAND} (?:is|are|gets?) (?:\\w+ly )*(?:auto-?)?(?:rewritten|(?:routed|proxied) through rtk)` +
        `|(?<!not )\\brewrites ${EVERY_COMMAND}\\b(?! that| it| with| in)`,
    ),
  ],
  [
    "prefix-always-safe",
    /(?:rtk|prefix).*\b(?:is|'s) always safe(?! to (?!use|prefix|add|put))|\balways safe to (?:prefix|use rtk)|\bsafe to prefix (?:any|every|all)/,
  ],
] as const;

/** What one sentence says of commands. */
export function readCommands(parts: Parts, setting: Setting): Reading[] {
  const skeleton = skeletonOf(parts);
  const pairs = readPairs(skeleton, setting);
  const paired = new Set(pairs.flatMap(({ statement }) => (statement.about === "pair" ? statement.typed : [])));
  const coverage = readCoverage(skeleton, setting);
  const sweeping = SWEEPING.filter(([, pattern]) => pattern.test(skeleton.text) && !CONDITION.test(skeleton.text));
  return [
    ...pairs,
    ...coverage.filter(({ statement }) => statement.about !== "command" || !paired.has(statement.typed)),
    ...sweeping.map(([about]) => ({ statement: { about } })),
  ];
}

/** Drops the readings of a sentence about the past, and marks hedged ones as doubtful. Adds each `rtk NAME` in its code. */
export function qualify(
  text: string,
  { parts, ...place }: { parts: Parts; sentence: string; at: number },
  readings: Reading[],
  { isPast, isHedged }: Pick<Passage, "isPast" | "isHedged">,
): Found[] {
  const words = wordsOf(parts);
  const mayBePast = PAST.test(words);
  if (isPast || (mayBePast && !PRESENT.test(words))) return [];
  const isDated = VERSION.test(words);
  const codes = isDated || ON_A_NAME.test(words) ? [] : parts.filter((part) => typeof part !== "string");
  return [
    ...readings.map((reading) => (isHedged || isDated || mayBePast ? { ...reading, isDoubtful: true } : reading)),
    ...codes.flatMap((code) => subcommandsIn(text, code)).map((reading) => ({ ...reading, isDoubtful: mayBePast })),
  ].map((reading) => ({ ...reading, ...place }));
}
