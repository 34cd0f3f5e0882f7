import { type Case, type Input, isPrivate } from "../corpus/input.js";

/** A command as it first appears, with every case that states something about it. */
export interface DistinctInput {
  input: Input;
  cases: Case[];
  /** Only lists, histories and transcripts hold it, so its answer may be inferred. */
  inferable: boolean;
}

const NO_CASES: Case[] = [];

export function distinct(inputs: readonly Input[]): DistinctInput[] {
  const entries = new Map<string, DistinctInput>();
  for (const input of inputs) {
    const entry = entries.get(input.command) ?? { input, cases: NO_CASES, inferable: true };
    if (input.case) entry.cases = [...entry.cases, input.case];
    entry.inferable &&= (input.origin === "list" || isPrivate(input)) && !input.seenRewritten;
    entries.set(input.command, entry);
  }
  return [...entries.values()];
}
