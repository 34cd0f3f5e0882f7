// Tells which of the answers that a handler gave behind a stub bear on a user's command.

import type { HandlerAnswers, HandlerSign, NamedFault } from "../../rtk/probes/results.js";
import { wordsFrom } from "../../rtk/probes/tool-options.js";
import { headingOf } from "../../rtk/vocabulary.js";
import { outletOf, readsPipe } from "../../shell/outlet.js";
import type { SimpleCommand } from "../../shell/parsed-command.js";

/** A user's command: its words after the tool's name, and what stands around it. */
interface Use {
  args: string[];
  command: SimpleCommand;
}

interface SignRow extends Omit<NamedFault, "cause"> {
  /** Whether the command can show the fault. By default every one can. */
  applies?(use: Use): boolean;
}

const FAILING = "if the tool fails, and says why only on standard error";
/** Words that start a server or a watcher. A script's name may have them as a part, as `dev:api` does and `build:dev` does not. */
const RUNS_ON =
  /^(dev|serve\w*|start|watch|preview|storybook)(:|$)|^(up|logs|-f|-w|--(follow|watch)\w*)$|:(watch|serve)$|^(?!build).*:dev$/;

const lost = (noun: string, pattern: RegExp): SignRow => ({
  harm: "false",
  what: `RTK does not pass ${noun} on to the tool.`,
  when: "always",
  applies: ({ args }) => pattern.test(args[0] ?? ""),
});

/** `%` stands for the handler's cap. */
const SIGNS: Record<HandlerSign, SignRow> = {
  "word-lost": lost("a first operand such as `src`", /^\w[\w-]*$/),
  "path-lost": lost("a path such as `src/a`", /^[^-].*\//),
  "option-lost": { ...lost("an option that it does not know", /^--/), when: "if RTK does not know the option" },
  "input-lost": {
    harm: "false",
    fails: true,
    what: "The tool does not get its standard input.",
    when: "always",
    applies: ({ command }) =>
      readsPipe(command) ||
      command.redirects.some(({ operator, target }) => operator.text[0] === "<" && target.text !== "/dev/null"),
  },
  "held-back": {
    harm: "loss",
    what: "Nothing is shown until the command ends, so a server or a watcher shows nothing at all.",
    when: "if the command keeps running",
    applies: ({ args }) => args.some((word) => RUNS_ON.test(word)),
  },
  "exit-lost": { harm: "false", what: "RTK exits 0 though the tool has failed.", when: FAILING },
  "false-success": { harm: "false", what: "RTK prints a line of success though the tool has failed.", when: FAILING },
  "error-lost": { harm: "loss", what: "The tool's error message is dropped.", when: FAILING },
  "cut-silently": { harm: "loss", what: "Only % lines are printed, and nothing says so.", when: "if there are more" },
  "cut-for-good": {
    harm: "loss",
    what: "The output stops at % lines, with a count of the rest and no way to get it back.",
    when: "if there are more",
  },
  "pipe-crash": {
    harm: "detail",
    what: "RTK prints a panic message.",
    when: "if head closes the pipe on a long output",
    applies: ({ command }) => outletOf(command) === "head",
  },
};

const sharedStart = (a: string[], b: string[]): number => [...a, ""].findIndex((word, at) => word !== b[at]);

/**
 * The faults that a handler's answers suggest for a command, or undefined if it gave none. The answers that count are
 * those to the commands that start most like it. `helm template` has a fault if both `helm list` and `helm install` do.
 */
export function handlerFaults(
  answers: HandlerAnswers[],
  command: SimpleCommand,
): { faults: (NamedFault & { probe: string })[]; holdsBack: boolean } | undefined {
  const alike = answers.flatMap((one) => {
    const heading = headingOf(one.command).split(" ");
    const words = wordsFrom(heading[0] ?? "", command);
    return words ? { ...one, heading, words, shared: sharedStart(heading, words) } : [];
  });
  const longest = alike.filter(({ shared }) => alike.every((other) => other.shared <= shared));
  // A typed `rtk lint` starts like `lint`, but the tool that it runs is eslint.
  const renamed = longest.filter(({ heading, handler }) => heading[0] !== handler);
  const nearest = renamed.length > 0 ? renamed : longest;
  const [first] = nearest;
  if (!first) return undefined;
  const { heading, shared, words, cap } = first;
  const signs = first.signs.filter((sign) => nearest.every((one) => one.signs.includes(sign)));
  const faults = signs.flatMap((sign) => {
    const { applies, what, ...row } = SIGNS[sign];
    // The subcommand of `npm run dev` is an argument to watch for, but not one that RTK could lose.
    const args = words.slice(sign === "held-back" ? 1 : shared);
    if (applies?.({ args, command }) === false) return [];
    const cause = [...heading.slice(0, shared), sign].join("-");
    return { ...row, cause, what: what.replace("%", `${cap}`), probe: first.command };
  });
  return { faults, holdsBack: signs.includes("held-back") };
}

/** Whether a cause is one that `handlerFaults` makes. */
export const isHandlerCause = (cause: string): boolean => Object.keys(SIGNS).some((sign) => cause.endsWith(`-${sign}`));
