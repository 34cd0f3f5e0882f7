import type { ConstructKind } from "../shell/constructs.js";

/** What the RTK paragraph says of a construct. */
export type Effect =
  | "blocks" // a call that holds it is never rewritten
  | "allows" // it does not stop a rewrite
  | "splits" // a separator: each segment is rewritten
  | "joins" // a separator: later segments are not
  | "leads" // a separator: the first segment is, and later ones are not
  | "hides" // what stands inside it is not rewritten
  | "enters"; // what stands inside it is

/** Programs by name, or every program. */
export type Programs = string[] | "any";

export interface PipelineRule {
  /** A supported producer is rewritten ahead of these. */
  consumers: Programs;
  /** Programs that the paragraph counts among the supported producers. */
  producers: string[];
  /** Programs that are rewritten as the final stage, and in the middle. */
  finals: Programs;
  middles: Programs;
  denied: { producers: string[]; consumers: string[]; finals: string[]; middles: string[] };
  /** The places in a pipeline for which the paragraph lists all that is rewritten. */
  complete: ("producer" | "middle" | "final")[];
}

/** What the RTK paragraph says, as data. */
export interface HandbookRule {
  effects: Partial<Record<ConstructKind, Effect>>;
  pipeline: PipelineRule;
  /** Whole commands that the paragraph gives with their answers. */
  examples: { command: string; rewritten: boolean; becomes?: string; sentence: string }[];
  /** The sentence that speaks of each construct. */
  words: Partial<Record<string, string>>;
}

const BLOCKERS =
  "A call that runs $(...), backticks or <(...), or has a redirect to a file or a heredoc, is never rewritten.";
const SEGMENTS = "&& chains and multi-line blocks go segment by segment.";
const PIPELINES =
  "In a pipeline RTK rewrites only a supported producer that feeds cat, head or tail, or a final grep or rg; gh is no such producer.";

/** The rule of a user who has no handbook. It holds for RTK 0.50.0. */
export const REFERENCE_RULE: HandbookRule = {
  effects: {
    "command-substitution": "blocks",
    backticks: "blocks",
    "process-substitution": "blocks",
    "redirect-to-file": "blocks",
    heredoc: "blocks",
    "and-chain": "splits",
    "multi-line": "splits",
  },
  pipeline: {
    consumers: ["cat", "head", "tail"],
    producers: ["git"],
    finals: ["grep", "rg"],
    middles: [],
    denied: { producers: ["gh"], consumers: [], finals: [], middles: [] },
    complete: ["producer", "middle", "final"],
  },
  examples: [],
  words: {
    "command-substitution": BLOCKERS,
    backticks: BLOCKERS,
    "process-substitution": BLOCKERS,
    "redirect-to-file": BLOCKERS,
    heredoc: BLOCKERS,
    "and-chain": SEGMENTS,
    "multi-line": SEGMENTS,
    pipeline: PIPELINES,
  },
};

/** The constructs that the paragraph names at all. */
export const namedConstructs = (rule: HandbookRule): Set<ConstructKind> =>
  new Set(Object.keys(rule.words) as ConstructKind[]);

export const sentenceAbout = (rule: HandbookRule, construct: string): string | null => rule.words[construct] ?? null;
