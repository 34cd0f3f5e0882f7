import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";

// Chooses the commands that are asked about alone, to check batched and inferred answers.

/** `size` of the items, spread evenly: the same on every run. */
export function spread<T>(items: readonly T[], size: number): T[] {
  if (items.length <= size) return [...items];
  return Array.from({ length: size }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / size)] as T);
}

const programOf = ({ words: [program] }: SimpleCommand): string =>
  /^[\w.+-]+$/.test(program?.text ?? "") ? `$ ${program?.text}` : "";

/** Features that a binary might handle specially, broadest first: constructs and programs, then subcommands. */
export const FEATURES: ((parsed: ParsedCommand) => string[])[] = [
  ({ constructs, commands }) => [...constructs.map(({ kind }) => kind), ...commands.map(programOf)],
  ({ commands }) =>
    commands
      .filter(
        (command) =>
          /^[a-z]+$/.test(command.words[1]?.text ?? "") &&
          !/^\$ (echo|grep|rg|cd|ls|find|which)$/.test(programOf(command)),
      )
      .map((command) => `${programOf(command)} ${command.words[1]?.text}`),
];

/** Picks up to `limit` items, each with a feature that is not yet in `seen`, and adds their features to `seen`. */
export function cover<T>(items: readonly T[], features: (item: T) => string[], seen: Set<string>, limit: number): T[] {
  const chosen: T[] = [];
  for (const item of items) {
    if (chosen.length === limit) break;
    const before = seen.size;
    for (const feature of features(item)) seen.add(feature);
    if (seen.size > before) chosen.push(item);
  }
  return chosen;
}
