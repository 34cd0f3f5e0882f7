import { memoize } from "../../base/lists.js";
import type { Rule } from "./host.js";

/** What stands in a rule's brackets, if the rule is about this tool. A bare name is about everything. */
export function specifierOf({ text }: Pick<Rule, "text">, tool: "Bash" | "Read" | "Edit"): string | undefined {
  if (text === tool) return tool === "Bash" ? "*" : "**";
  return text.startsWith(`${tool}(`) && text.endsWith(")") ? text.slice(tool.length + 1, -1) : undefined;
}

/** The text between a Bash rule's stars. A last `:*` is an older way to write ` *`. */
export const literalsOf = (specifier: string): string[] =>
  specifier
    .replace(/:\*$/, " *")
    .split(/(?<!\\)\*/)
    .map((literal) => literal.replace(/\\([*()\\])/g, "$1"));

export function commandMatcher(specifier: string): (command: string) => boolean {
  const [first = "", ...rest] = literalsOf(specifier);
  const last = rest.pop();
  if (last === undefined) return (command) => command === first;
  // `ls *` also matches a bare `ls`.
  const bare = rest.length === 0 && last === "" && first.endsWith(" ") ? first.trimEnd() : undefined;
  return (command) => {
    if (!command.startsWith(first)) return command === bare;
    let at = first.length;
    for (const literal of rest) {
      at = command.indexOf(literal, at);
      if (at < 0) return false;
      at += literal.length;
    }
    return command.slice(at).endsWith(last);
  };
}

/** A Read rule's pattern, with `/` for the root, `~` for the home, and neither for the project. */
export const pathPatternOf = (specifier: string): string =>
  specifier.startsWith("//") ? specifier.slice(1) : specifier.replace(/^\.?\//, "");

export interface CommandRule {
  rule: Rule;
  matches(command: string): boolean;
  /** It has no `*`. */
  isExact: boolean;
}

/** Gives the Bash rules that could match a command, going by its first character. They keep their order. */
export function indexCommandRules(rules: Rule[]): (command: string) => CommandRule[] {
  const all = rules.flatMap((rule) => {
    const specifier = specifierOf(rule, "Bash");
    if (specifier === undefined) return [];
    const [start = "", ...rest] = literalsOf(specifier);
    return { rule, matches: commandMatcher(specifier), isExact: rest.length === 0, start };
  });
  const startingWith = memoize((first: string) => all.filter(({ start }) => start === "" || start[0] === first));
  return (command) => startingWith(command.charAt(0));
}
