import * as v from "valibot";
import { fieldsOf, valueAt } from "../../base/fields.js";
import { lineAt } from "../../base/paths.js";
import { parseToml } from "../../base/toml.js";
import { validate } from "../../base/validate.js";
import { quote } from "../../shell/edit.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { programName, unquote } from "../../shell/word.js";
import { type Decision, type Host, patternAnywhere, type Rule, type Ruling } from "./host.js";
import { readCalls, type StarlarkCall } from "./starlark.js";

/** Each word, or the words that may stand there. */
type Pattern = (string | string[])[];

const NAMES: Record<Decision, string> = { allow: "allow", ask: "prompt", deny: "forbidden" };
const LISTS = Object.fromEntries(Object.entries(NAMES).map(([list, name]) => [name, list as Decision]));

const prefixRule = v.object({
  pattern: v.pipe(v.array(v.union([v.string(), v.array(v.string())])), v.minLength(1, "is empty")),
  decision: v.optional(v.picklist(Object.keys(LISTS)), "allow"),
});

const listText = (items: Pattern): string =>
  `[${items.map((item) => (typeof item === "string" ? JSON.stringify(item) : listText(item))).join(", ")}]`;
const ruleText = (pattern: Pattern, list: Decision): string =>
  `prefix_rule(pattern = ${listText(pattern)}, decision = "${NAMES[list]}")`;
const patternOf = ({ text }: Pick<Rule, "text">): Pattern =>
  JSON.parse(text.slice(text.indexOf("["), text.lastIndexOf("]") + 1));

const ruleCalls = (text: string, file: string): StarlarkCall[] =>
  readCalls(text, file).filter(({ name }) => name === "prefix_rule");

/** An administrator writes `pattern = [{ token = "git" }, { any_of = ["push", "pull"] }]` under `[rules] prefix_rules`. */
function requiredRules(text: string, file: string): Pick<StarlarkCall, "args" | "line">[] {
  const patterns = [...text.matchAll(/\bpattern\s*=/g)];
  return [valueAt(parseToml(text, file), "rules.prefix_rules") ?? []].flat().map((rule, at) => {
    const { pattern, decision } = fieldsOf(rule);
    const words = [pattern].flat().map((item) => fieldsOf(item).token ?? fieldsOf(item).any_of);
    return { args: { pattern: words, decision } as StarlarkCall["args"], line: lineAt(text, patterns[at]?.index ?? 0) };
  });
}

const read = (text: string, file: string): Rule[] =>
  (file.endsWith(".toml") ? requiredRules : ruleCalls)(text, file).map(({ args, line }) => {
    const { pattern, decision } = validate(
      prefixRule,
      { pattern: args[0], decision: args[1], ...args },
      `${file}:${line}`,
    );
    const list = LISTS[decision] as Decision;
    return { list, text: ruleText(pattern, list), source: { file, line } };
  });

/** Codex splits only a chain of plain words, with no program in quotes. Any other call is one script, which no prefix matches. */
const isSplit = ({ error, tokens, commands }: ParsedCommand): boolean =>
  !error &&
  !commands.some(({ words }) => /["']/.test(words[0]?.text ?? "")) &&
  tokens.every(({ kind, text }) =>
    kind === "word"
      ? !/[$`\\*?[{~]/.test(text.replace(/'[^']*'|"[^"$`\\]*"/g, ""))
      : kind === "newline" || (kind === "operator" && /^(&&|\|\||;|\|)$/.test(text)),
  );

/** The strictest rule that matches any command wins. With none, it is up to the approval policy and the sandbox. */
const judge: Host["judge"] = (rules) => {
  const patterns = rules.map((rule) => ({ rule, pattern: patternOf(rule).map((choices) => [choices].flat()) }));
  const rulesFor = (words: string[]): Rule[] =>
    patterns
      .filter(({ pattern }) => pattern.every((choices, index) => choices.includes(words[index] as string)))
      .map(({ rule }) => rule);
  return (call): Ruling => {
    if (!isSplit(call))
      return { permission: "unsure", why: "Codex applies its rules only to a chain of plain words, which this is not" };
    const commands = call.commands.map(({ words }) => words.map(({ text }) => unquote(text)));
    const matched = commands.map(rulesFor);
    // A rule may also catch a program that is named by its path.
    const possible = commands.flatMap(([name = "", ...args]) => rulesFor([programName(name), ...args]));
    for (const list of ["deny", "ask"] as const) {
      const rule = matched.flat().find((one) => one.list === list);
      if (rule) return { permission: list, rule, why: `the rule ${rule.text} matches` };
      const byPath = possible.find((one) => one.list === list);
      if (byPath) return { permission: "unsure", why: `the rule ${byPath.text} may match a program named by its path` };
    }
    if (matched.length > 0 && matched.every((found) => found.length > 0)) {
      const allowedBy = [...new Set(matched.flat())];
      return { permission: "allow", allowedBy, why: `allowed by ${allowedBy.map(({ text }) => text).join(" and ")}` };
    }
    const why = "a command matches no rule, so Codex's approval policy and sandbox decide";
    return { permission: "unsure", strictest: "allow", why };
  };
};

const MOST_EXAMPLES = 12;

const examples = (rule: Rule): string[] =>
  patternOf(rule)
    .reduce<string[][]>(
      (starts, choices) =>
        starts.flatMap((start) => [choices].flat().map((word) => [...start, word])).slice(0, MOST_EXAMPLES),
      [[]],
    )
    .flatMap((words) => [words, [...words, "a"]].map((some) => some.map(quote).join(" ")));

/** The prefixes differ only in their last word, so one rule with a choice of words serves for all. */
const twins: Host["twins"] = (rule, prefixes) => {
  const words = prefixes.map((prefix) => prefix.split(" "));
  const start =
    words.length > 1 ? [...(words[0] ?? []).slice(0, -1), words.flatMap((one) => one.slice(-1))] : words.flat();
  return [ruleText([...start, ...patternOf(rule)], rule.list)];
};

/** Where the rule offers a choice of words, the exclusion ends before it. */
function exclusionFor(rule: Rule): string | undefined {
  const pattern = [...patternOf(rule), []];
  return patternAnywhere([pattern.slice(0, pattern.findIndex(Array.isArray)).join(" ")]);
}

const withTwin: Host["withTwin"] = (text, rule, twin) => {
  const source = text.replace(/^\ufeff/, " ");
  const end = ruleCalls(source, "")[read(source, "").findIndex((one) => one.text === rule.text)]?.end ?? text.length;
  const at = end + text.slice(end).search(/\r?\n|$/);
  return `${text.slice(0, at)}${text.includes("\r\n") ? "\r\n" : "\n"}${twin}${text.slice(at)}`;
};

export const codexPolicy: Host = {
  read,
  judge,
  examples,
  twins,
  everything: ruleText([], "ask"),
  exclusionFor,
  withTwin,
};
