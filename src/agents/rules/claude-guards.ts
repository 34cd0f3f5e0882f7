import { programName, unquote } from "../../shell/word.js";
import { isWrapper } from "../../shell/wrappers.js";
import { NEVER_READS, NEVER_SKIPPED, SKIPPED_BY_ALL, SKIPPED_BY_GUARDS } from "./claude-habits.js";
import { behindWrappers, filesReadBy, type Part, pathFrom } from "./claude-parts.js";
import { commandMatcher, pathMatcher, specifierOf } from "./claude-patterns.js";
import type { Rule } from "./host.js";

/** What deny and ask rules are held against: for certain, or perhaps. */
interface Targets {
  commands: string[];
  paths: string[];
}

export interface Sight {
  certain: Targets;
  possible: Targets;
  /** A search after a `cd` may be denied for any file that it could come upon. */
  mayReadAny?: boolean;
}

const MOST_WORDS_SKIPPED = 8;

const isSkipped = (name: string): boolean => SKIPPED_BY_ALL.test(name) || SKIPPED_BY_GUARDS.test(name);

/** A deny or an ask rule sees a command past its quotes, its folder, any assignment and most wrappers. */
function addPart(sight: Sight, { assignments, words, inputs, folder, isNested }: Part): void {
  const { certain, possible } = sight;
  const layers = behindWrappers(words.map(unquote), isSkipped);
  const [name = "", ...args] = layers.at(-1) ?? [];
  const program = programName(name);
  certain.commands.push([...assignments, ...words].join(" "), ...layers.map((layer) => layer.join(" ")));
  if (program !== name) certain.commands.push([program, ...args].join(" "));
  if (name.startsWith("-") || name.includes("=") || (isWrapper(name) && !NEVER_SKIPPED.test(program)))
    possible.commands.push(...args.slice(0, MOST_WORDS_SKIPPED).map((_, index) => args.slice(index).join(" ")));

  const files = NEVER_READS.test(words[0] ?? "") ? [] : filesReadBy([program, ...args]);
  const located = (paths: string[]): string[] => paths.filter(Boolean).map((path) => pathFrom(folder, path));
  sight.mayReadAny ||= folder !== "." && /^(grep|rg)$/.test(program);
  const seen = isNested ? possible : certain;
  seen.paths = seen.paths.concat(located([...inputs, ...(files ?? [])]));
  if (!files && !NEVER_READS.test(program)) possible.paths = possible.paths.concat(located(args));
}

export function sightOf(text: string, parts: Part[]): Sight {
  const sight: Sight = { certain: { commands: [text.trim()], paths: [] }, possible: { commands: [], paths: [] } };
  for (const part of parts) addPart(sight, part);
  return sight;
}

/** Whether a deny or an ask rule catches a call. Of the rules on files, only those that deny reach Bash. */
export function guardOf(rule: Rule): (sight: Sight) => boolean | "unsure" {
  const [command, file] = [specifierOf(rule, "Bash"), specifierOf(rule, "Read")];
  if (command !== undefined) {
    const matches = commandMatcher(command);
    return ({ certain, possible }) => certain.commands.some(matches) || (possible.commands.some(matches) && "unsure");
  }
  if (file === undefined || rule.list !== "deny") return () => false;
  const matches = pathMatcher(file);
  return ({ certain, possible, mayReadAny }) => {
    const found = certain.paths.map(matches);
    return (
      found.includes(true) || ((mayReadAny || found.includes("unsure") || possible.paths.some(matches)) && "unsure")
    );
  };
}
