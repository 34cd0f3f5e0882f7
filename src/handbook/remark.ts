import type { Span } from "../shell/parsed-command.js";
import type { Copy } from "./read/find-copies.js";
import type { Sentence } from "./read/read-line.js";

/** Code as a document has it, placeholders and all, with its place in the file. */
export interface Code extends Span {
  text: string;
}

/** What a remark says. */
export type Gist =
  | { about: "pair"; typed: Code[]; becomes: Code[] }
  | { about: "command"; typed: Code; rewritten: boolean }
  | { about: "subcommand"; name: Code }
  /** `sentence` counts its offsets in the passage's text, and `around` are all that were read there. */
  | { about: "structure"; sentence: Sentence; passage: Copy; around: Sentence[] }
  | { about: "all-rewritten" | "prefix-always-safe" | "unread" };

export interface Reading {
  gist: Gist;
  /** The words may mean something else. Such a remark can hold, and is never called false. */
  isDoubtful?: boolean;
}

/** Something that a document says about RTK, with no label. */
export interface Remark extends Reading {
  sentence: string;
  line: number;
  /** It stands in text that `rtk init` writes anew. */
  isGenerated: boolean;
}

/** The stable names of what can be wrong with a remark, which `[known]` accepts. */
export const REMARK_CAUSES = [
  "false-pair",
  "false-coverage",
  "false-structure",
  "missing-subcommand",
  "deprecated-subcommand",
  "all-rewritten",
  "prefix-always-safe",
] as const;

export type RemarkCause = (typeof REMARK_CAUSES)[number];
