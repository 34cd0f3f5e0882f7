import { escapeRegExp } from "../base/escape.js";
import { formsOf } from "../rtk/vocabulary.js";
import { RUNNER_PREFIXES } from "../shell/spellings.js";
import { programName } from "../shell/word.js";

// Guesses at what to exclude for a command, given as words joined by spaces. RTK has the last word on each.

/** Exclusions to try, what they should stop, and what they should spare. */
export interface Guesses {
  patterns: string[];
  spellings: string[];
  neighbours: string[];
}

const MOST_NEIGHBOURS = 5;
const MANAGERS = ["npm", "pnpm"];

/** A program's own options ahead of its subcommand, as in `git -C . --no-pager status`. */
const LEADING_OPTIONS = String.raw`( -\S+( [^-]\S*)?)*`;

/** The program, and the subcommand if it has one that we know. Options may stand between them. */
function headOf(command: string): { program: string; subcommand?: string; options: string[] } {
  const [name = "", ...args] = command.split(" ");
  const program = programName(name);
  const at = args.findIndex((word) => /^[a-z][a-z-]+$/.test(word) && formsOf(`${program} ${word}`).length > 0);
  const options = args.slice(0, Math.max(0, at));
  const isSubcommand = at >= 0 && new RegExp(`^${LEADING_OPTIONS}$`).test(["", ...options].join(" "));
  return isSubcommand ? { program, subcommand: args[at], options } : { program, options: [] };
}

/** The program with its subcommand, then the program alone. */
export function plainExclusions(command: string): string[] {
  const { program, subcommand, options } = headOf(command);
  if (!subcommand) return [program];
  const pastOptions = `^${escapeRegExp(program)}${LEADING_OPTIONS} ${subcommand}( |$)`;
  return [options.length > 0 ? pastOptions : `${program} ${subcommand}`, program];
}

/** The exclusions to try where `call` runs the package script `name`. */
export function guessesForScript(call: string, name: string): Guesses {
  const managers = [...new Set([...MANAGERS, call.split(" ")[0] ?? ""])];
  return {
    patterns: [`^(${managers.map(escapeRegExp).join("|")}) (run |run-script )?${escapeRegExp(name)}( |$)`, call],
    spellings: managers.flatMap((manager) => [`${manager} ${name}`, `${manager} run ${name}`]),
    neighbours: managers.flatMap((manager) => [`${manager} install`, `${manager} run ${name}:a`]),
  };
}

/** These words, also behind a path or a launcher, as in `npx tsc` and `python -m pytest`. */
export const behindLaunchers = (words: string): string =>
  `^(\\S+ (exec |dlx |x |run |-m )?|\\S*/)?${escapeRegExp(words)}( |$)`;

/** An option, which may have its value after `=`. */
export const withOption = (words: string, option: string): string =>
  `^${escapeRegExp(words)}( .*)? ${escapeRegExp(option.replace(/=.*/, ""))}([ =]|$)`;

/** The exclusions to try for `bare`, which is the faulty command without its wrappers and any runner such as npx. */
export function guessesFor(bare: string): Guesses {
  const [program = "", ...args] = bare.split(" ");
  const options = args.filter((word) => word.startsWith("-"));
  const without = (option: string): string => [program, ...args.filter((word) => word !== option)].join(" ");
  const head = headOf(bare);
  const plain = plainExclusions(bare).reverse();
  const words = plain.filter((pattern) => !pattern.startsWith("^"));
  const siblings = formsOf(program).slice(0, MOST_NEIGHBOURS);
  const plainest = [program, ...args.slice(head.options.length)].join(" ");
  return {
    patterns: [
      ...plain,
      ...words.map(behindLaunchers),
      ...words.toReversed().flatMap((one) => options.map((option) => withOption(one, option))),
    ],
    // For a fault of `git -C a status`, a pattern on `-C` would miss `git status`, and would take `git -C a log`.
    spellings: [...["", ...RUNNER_PREFIXES].map((runner) => runner + bare), plainest],
    neighbours: [
      ...options.map(without),
      ...siblings,
      ...(head.options.length > 0
        ? siblings.map((form) => form.replace(program, () => [program, ...head.options].join(" ")))
        : []),
    ],
  };
}
