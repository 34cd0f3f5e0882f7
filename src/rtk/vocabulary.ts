import { groupBy, once } from "../base/lists.js";
import { packageFile } from "../base/package-file.js";
import { readText } from "../base/text-file.js";

// Reads the package's lists of sample commands: grammars/programs.txt and grammars/everyday.txt.

export const VOCABULARY_FILE = "grammars/programs.txt";

export interface Term {
  section: string;
  text: string;
  line: number;
}

export const readVocabulary = once((): Term[] => {
  let section = "";
  return readText(packageFile(VOCABULARY_FILE))
    .split(/\r?\n/)
    .flatMap((row, index) => {
      section = /^\[(\w+)\]$/.exec(row)?.[1] ?? section;
      if (/^(#|\[|$)/.test(row)) return [];
      const [, program, forms] = /^(\S+): (.*)$/.exec(row) ?? [];
      const texts = forms?.split(", ").map((form) => `${program} ${form}`.trim()) ?? [row];
      return texts.map((text) => ({ section, text, line: index + 1 }));
    });
});

/** The vocabulary's commands, both those that RTK rewrites and those that it does not. */
export const knownCommands = once((): readonly string[] =>
  readVocabulary().flatMap(({ section, text }) => (section === "commands" ? text : [])),
);

/** The vocabulary's commands that start with these words. */
export const formsOf = (words: string): string[] =>
  knownCommands().filter((text) => `${text} `.startsWith(`${words} `));

/**
 * Whether the command holds a word that nobody types, such as `statusx`, which is there to test where a rule stops
 * matching.
 */
export const isNearMiss = (command: string): boolean =>
  readVocabulary().some(({ section, text }) => section === "near_misses" && command.includes(text));

/** A fixed set of commands that agents type all day. */
export const everydayCommands = once(
  (): readonly string[] => readText(packageFile("grammars/everyday.txt")).match(/^[^#\s].*/gm) ?? [],
);

/** A command's tool and subcommands: `gh pr view` of `gh pr view 1`. In the vocabulary, a single letter is an operand. */
export const headingOf = (command: string): string => /^\S+(?: [a-z][\w:-]+(?= |$)){0,2}/.exec(command)?.[0] ?? command;

const MOST_SUBCOMMANDS = 8;

/** The subcommands that most of the vocabulary's programs have, such as `build` and `test`. */
export const usualSubcommands = (): string[] =>
  [
    ...groupBy(
      knownCommands().flatMap((command) => headingOf(command).split(" ").slice(1, 2)),
      (name) => name,
    ),
  ]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_SUBCOMMANDS)
    .map(([name]) => name);
