import type { ConstructKind } from "../shell/shape.js";

/** What a line says of a construct. */
export type Effect =
  | "blocks" // a call that holds it is never rewritten
  | "allows" // it does not stop a rewrite
  | "splits" // a separator: each segment is rewritten
  | "joins" // a separator: later segments are not
  | "leads" // a separator: the first segment is, and later ones are not
  | "hides" // what stands inside it is not rewritten
  | "enters"; // what stands inside it is

export interface PipelineRule {
  /** A supported producer is rewritten ahead of these. */
  consumers: string[] | "any";
  /** Programs that the line counts among the supported producers. */
  producers: string[];
  /** Programs that are rewritten as the final stage. */
  finals: string[] | "any";
  denied: { producers: string[]; consumers: string[]; finals: string[] };
}

/** What a handbook line says, as data. */
export interface Rule {
  effects: Partial<Record<ConstructKind, Effect>>;
  /** Null if the line does not say what is rewritten in a pipeline. */
  pipeline: PipelineRule | null;
  /** The sentence that speaks of each construct. */
  words: Partial<Record<ConstructKind, string>>;
}

const BLOCKERS =
  "A call that runs $(...), backticks or <(...), or has a redirect to a file or a heredoc, is never rewritten.";
const SEGMENTS = "&& chains and multi-line blocks go segment by segment.";
const PIPELINES =
  "In a pipeline RTK rewrites only a supported producer that feeds cat, head or tail, or a final grep or rg; gh is no such producer.";

/** The rule of a user who has no handbook. It holds for RTK 0.50.0. */
export const REFERENCE_RULE: Rule = {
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
    denied: { producers: ["gh"], consumers: [], finals: [] },
  },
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

/** The constructs that the line names at all. */
export const namedConstructs = (rule: Rule): Set<ConstructKind> => new Set(Object.keys(rule.words) as ConstructKind[]);

export const claimAbout = (rule: Rule, construct: ConstructKind): string | null => rule.words[construct] ?? null;
