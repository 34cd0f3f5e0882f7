import type { AskOptions } from "../answers/job.js";
import { type Case, type Input, isPrivate } from "../corpus/input.js";
import type { Rtk } from "../rtk/open.js";

/** A command as it first appears, with every case that states something about it. */
export interface Entry {
  input: Input;
  cases: Case[];
  /** Nothing but command lists and transcripts hold it. */
  inferable: boolean;
}

const NO_CASES: Case[] = [];

export function distinct(inputs: readonly Input[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const input of inputs) {
    const entry = entries.get(input.command) ?? { input, cases: NO_CASES, inferable: true };
    if (input.case) entry.cases = [...entry.cases, input.case];
    entry.inferable &&= input.origin === "list" || isPrivate(input);
    entries.set(input.command, entry);
  }
  return [...entries.values()];
}

/** So few commands are asked alone in about the time that batches and their samples take. */
const FEWEST_BATCHED = 12;

/** A case is there to catch an unknown binary out, so one of those is asked about each alone. */
export const howToAsk = (entries: readonly Entry[], rtk: Rtk, exact: boolean | undefined): AskOptions => ({
  exact: exact || entries.length < FEWEST_BATCHED,
  alone: (index) => !rtk.pinned && (entries[index]?.input.origin === "case" || (entries[index]?.cases.length ?? 0) > 0),
  mayInfer: (index) => entries[index]?.inferable ?? false,
});
