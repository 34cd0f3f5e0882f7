import { type ConstructKind, constructRow } from "../shell/constructs.js";
import type { Span } from "../shell/parsed-command.js";
import type { Copy } from "./read/find-copies.js";
import type { Effect } from "./rule.js";

/** What a sentence says of shell structure. The RTK paragraph consists of these. */
export type StructureStatement =
  | { about: "construct"; construct: ConstructKind; effect: Effect }
  /**
   * Without `program`, it is about any supported producer. Without `consumer`, about the consumers that the paragraph
   * lists.
   */
  | { about: "producer"; program?: string; consumer?: string; rewritten: boolean }
  | { about: "final" | "middle"; program?: string; rewritten: boolean }
  /** Nothing is rewritten in a pipeline, or at one end of it, but what the paragraph lists. */
  | { about: "only"; scope: "pipeline" | "producer" | "final" }
  | { about: "example"; command: string; rewritten: boolean; becomes?: string };

/** Code as a document has it, placeholders and all, with its place in the file. */
export interface Code extends Span {
  text: string;
}

/** The slot in a shell form such as `sudo ‹command›`, which is filled with a command that RTK rewrites when alone. */
export const ANY_COMMAND = "‹command›";

/** One thing that a document says about RTK, small enough to be true or false by itself. */
export type Statement =
  | StructureStatement
  | { about: "pair"; typed: Code[]; becomes: Code[] }
  | { about: "command"; typed: Code; rewritten: boolean }
  | { about: "form"; form: string; rewritten: boolean }
  | { about: "subcommand"; name: Code }
  | { about: "all-rewritten" | "prefix-always-safe" }
  /** Words on RTK that were not understood: a `clause`, or else the whole sentence. `calls` are the commands in them. */
  | { about: "unread"; calls: string[]; clause?: string };

/** What `--write` replaces as one: a sentence, or a part between semicolons that stands by itself. */
export interface Sentence extends Span {
  text: string;
  statements: StructureStatement[];
  /** The clauses that the grammar does not cover, as they stand. */
  unread: string[];
}

/** Where a statement on shell structure was read. */
export interface Origin {
  /** Its offsets count in the text of `passage`. */
  sentence: Sentence;
  passage: Copy;
  /** All the passage's sentences on structure. "Only" and "supported" are read against them. */
  around: Sentence[];
}

/** What a reader made of some words. */
export interface Reading {
  statement: Statement;
  origin?: Origin;
  /** The words may mean something else. Such a statement can hold, and is never called false. */
  isDoubtful?: boolean;
  /** The words, such as "supported", may also mean that one can put `rtk` in front of the command by hand. */
  mayMeanPrefix?: boolean;
}

/** A statement with its place in a document. */
export interface FoundStatement extends Reading {
  sentence: string;
  line: number;
  /** The paragraph, bullet, table row or line of code that holds it, and the one after that. */
  block: Span;
  nextBlock?: Span;
  /** It stands in the RTK paragraph, and not in free text. */
  isInParagraph?: boolean;
  /** It stands in text that `rtk init` writes anew. */
  isGenerated?: boolean;
}

/** The cause of a false statement in the RTK paragraph. */
export const PARAGRAPH_CAUSE = "handbook-wrong";

/** The stable names of what can be wrong with a statement or with the guide. */
export type StatementCause =
  | typeof PARAGRAPH_CAUSE
  | "false-pair"
  | "false-coverage"
  | "false-structure"
  | "missing-subcommand"
  | "deprecated-subcommand"
  | "all-rewritten"
  | "prefix-always-safe"
  | "guide-stale"
  | "guide-reworded";

/** A vacuous statement counts as false: "gh is no such producer" misleads on a release that rewrites no producer at all. */
export const isFalse = ({ verdict }: { verdict: string }): boolean =>
  verdict === "contradicted" || verdict === "vacuous";

/** The `consumer` of a producer that is rewritten whatever follows it. */
export const ANY = "any command";

export const isOnPipelines = ({ about }: StructureStatement): boolean => about !== "construct" && about !== "example";

const EFFECTS: Record<Effect, string> = {
  blocks: "a call containing % is never rewritten",
  allows: "a call containing % is still rewritten",
  splits: "% are rewritten segment by segment",
  joins: "% are not rewritten segment by segment",
  leads: "in % only the first command is rewritten",
  hides: "a command inside % is not rewritten",
  enters: "a command inside % is rewritten",
};

const ONLY = {
  pipeline: "in a pipeline only what the line lists is rewritten",
  producer: "a producer is rewritten only ahead of what the line lists",
  final: "a final stage is rewritten only if the line lists it",
};

export function describeStatement(statement: StructureStatement): string {
  if (statement.about === "only") return ONLY[statement.scope];
  if (statement.about === "construct")
    return EFFECTS[statement.effect].split("%").join(constructRow(statement.construct).name);
  const verb = statement.rewritten ? "is rewritten" : "is not rewritten";
  if (statement.about === "example") {
    return `the example ${statement.command} ${statement.becomes ? `becomes ${statement.becomes}` : verb}`;
  }
  if (statement.about !== "producer")
    return ["a", statement.about, statement.program, "stage", verb].filter(Boolean).join(" ");
  const { program, consumer } = statement;
  return `${program ? `${program} as ` : ""}a producer ${consumer ? `that feeds ${consumer} ` : ""}${verb}`;
}
