import type { Span, Token } from "../../shell/parsed-command.js";

/** Why a simple command is left alone. */
export interface Reason {
  /** A stable name. */
  cause: string;
  message: string;
  /** Whether RTK has no rule for any form of the program. */
  isUnknownProgram?: boolean;
  /** It is the command's place in a pipeline, after the first stage. */
  isOfLaterStage?: boolean;
  /** The command itself keeps RTK off, as by a prefix, or has no program. So no exclusion is to blame. */
  isByDesign?: boolean;
  /** The part to underline, and the words beside it. */
  blame?: Span & { label: string };
}

export const MOST_WORDS_TRIED = 12;

export const hiddenBy = ({ start, end }: Span): Reason["blame"] => ({
  start,
  end,
  label: "this hides the command from RTK",
});

export const spanOf = (words: Token[]): Span => ({ start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 });

export const joinWords = (words: Token[]): string => words.map(({ text }) => text).join(" ");
