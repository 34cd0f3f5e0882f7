import type { Reply } from "../rtk/reply.js";

/** What a case file states about its command. */
export interface Case {
  title: string;
  /** Without `text`, any rewrite will do. */
  expected: { kind: Reply["kind"]; text?: string } | null;
  /** Findings accepted for this case alone. */
  known: { cause: string; reason: string }[];
}

/** One command to look at, and where it came from. */
export interface Input {
  command: string;
  source: { file: string; line: number } | null;
  /** The heading that it is reported under. */
  topic: string;
  /** Only the answers to a `list` or a `transcript` may be inferred, and a transcript's commands are never stored. */
  origin: "case" | "list" | "transcript" | "generated";
  case?: Case;
}
