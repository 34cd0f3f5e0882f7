import { withoutRunners } from "../checks/broken-rewrite/equivalents.js";
import { SCRIPT_CALL, SCRIPT_CAUSES } from "../checks/broken-rewrite/scripts.js";
import { formsOf } from "../corpus/vocabulary.js";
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
const RUNNERS = ["", "npx ", "pnpm exec "];

/** As Rust and JavaScript both read it. */
const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The program with its subcommand, then the program. */
export function plainExclusions(command: string): string[] {
  const [name = "", next = ""] = command.split(" ");
  const program = programName(name);
  const hasSubcommand = /^[a-z][a-z-]+$/.test(next) && formsOf(`${program} ${next}`).length > 0;
  return [...(hasSubcommand ? [`${program} ${next}`] : []), program];
}

function forScript(call: string, name: string): Guesses {
  const managers = [...new Set([...MANAGERS, call.split(" ")[0] ?? ""])];
  return {
    patterns: [`^(${managers.map(literal).join("|")}) (run |run-script )?${literal(name)}( |$)`, call],
    spellings: managers.flatMap((manager) => [`${manager} ${name}`, `${manager} run ${name}`]),
    neighbours: managers.flatMap((manager) => [`${manager} install`, `${manager} run ${name}:a`]),
  };
}

/** An option, which may have its value after `=`. */
const withOption = (words: string, option: string): string =>
  `^${literal(words)}( .*)? ${literal(option.replace(/=.*/, ""))}([ =]|$)`;

export function guessesFor(command: string, cause: string): Guesses {
  const [call, script] = (SCRIPT_CAUSES.test(cause) && SCRIPT_CALL.exec(command)) || [];
  if (call && script) return forScript(call, script);
  // `pnpm-outdated-failure-hidden` says that pnpm is the tool here, and no runner.
  const bare = cause.startsWith(`${command.split(" ")[0]}-`) ? command : withoutRunners(command);
  const [program = "", ...args] = bare.split(" ");
  const options = args.filter((word) => word.startsWith("-"));
  const without = (option: string): string => [program, ...args.filter((word) => word !== option)].join(" ");
  const plain = plainExclusions(bare).reverse();
  return {
    patterns: [
      ...plain,
      ...plain.map((words) => `^(\\S+ (exec |dlx |x |run |-m )?|\\S*/)?${literal(words)}( |$)`),
      ...plain.toReversed().flatMap((words) => options.map((option) => withOption(words, option))),
    ],
    spellings: RUNNERS.map((runner) => runner + bare),
    neighbours: [...options.map(without), ...formsOf(program).slice(0, MOST_NEIGHBOURS)],
  };
}
