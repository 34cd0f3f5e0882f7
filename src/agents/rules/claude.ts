import { findNodeAtLocation, parseTree } from "jsonc-parser";
import * as v from "valibot";
import { insertAfter, parseStrictly } from "../../base/json-edit.js";
import { lineAt } from "../../base/paths.js";
import { validate } from "../../base/validate.js";
import type { Classify } from "../../shell/classify.js";
import { quote } from "../../shell/edit.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { allowsOf } from "./claude-allows.js";
import { guardOf, type Sight, sightOf } from "./claude-guards.js";
import { type Part, partsOf } from "./claude-parts.js";
import { literalsOf, pathPatternOf, specifierOf } from "./claude-patterns.js";
import { DECISIONS, type Host, type Rule, type Ruling } from "./host.js";

const list = v.optional(v.array(v.string()));
const settings = v.pipe(
  v.unknown(),
  v.check((value) => !Array.isArray(value), "must be an object"),
  v.object({ permissions: v.optional(v.object({ allow: list, ask: list, deny: list })) }),
);

const READERS = ["cat", "head -5", "tail -5", "grep a", "rg a", "wc -l"];

function read(text: string, file: string): Rule[] {
  validate(settings, parseStrictly(text, file), file);
  const tree = parseTree(text);
  return DECISIONS.flatMap((list) =>
    ((tree && findNodeAtLocation(tree, ["permissions", list]))?.children ?? []).map(({ value, offset }) => ({
      list,
      text: value,
      source: { file, line: lineAt(text, offset) },
    })),
  );
}

/** Claude Code in its default mode: deny rules, then ask rules, then a hook's decision, then allow rules. */
/** The last one is kept, since a call is often held against each rule in turn. */
let view: { call: ParsedCommand; parts: Part[]; sight: Sight } | undefined;

function viewOf(call: ParsedCommand, classify: Classify): NonNullable<typeof view> {
  if (view?.call === call) return view;
  const parts = partsOf(call, classify);
  view = { call, parts, sight: sightOf(call.text, parts) };
  return view;
}

const judge: Host["judge"] = (rules, classify) => {
  const guards = (["deny", "ask"] as const).map((list) => ({
    list,
    members: rules.filter((rule) => rule.list === list).map((rule) => ({ rule, catches: guardOf(rule) })),
  }));
  const allows = allowsOf(rules);
  return (call, decision): Ruling => {
    if (call.error) return { permission: "unsure" };
    const { parts, sight } = viewOf(call, classify);
    for (const { list, members } of guards) {
      const found = members.map(({ catches }) => catches(sight));
      const rule = members[found.indexOf(true)]?.rule;
      if (rule || decision === list) return { permission: list, rule };
      if (found.includes("unsure")) return { permission: "unsure", strictest: list };
    }
    return { permission: decision ?? allows(call, parts), strictest: "ask" };
  };
};

function examples(rule: Rule): string[] {
  const [command, file] = [specifierOf(rule, "Bash"), specifierOf(rule, "Read")];
  if (command !== undefined) {
    const literals = literalsOf(command);
    return [literals.join("").trim().replace(/ +/g, " "), literals.join("a")];
  }
  if (file === undefined) return [];
  const path = pathPatternOf(file)
    .replace(/\*\*\//g, "")
    .replace(/\/$/, "/a")
    .replace(/\*+|\?/g, "a");
  return READERS.map((reader) => `${reader} ${path.replace(/[^~].*/s, quote)}`);
}

function twins(rule: Rule, [rtk, subcommand, ...args]: string[]): string[] {
  const command = specifierOf(rule, "Bash");
  if (command === undefined) {
    const path = pathPatternOf(specifierOf(rule, "Read") ?? "").replace(/\*\*\/?/g, "*");
    return [`Bash(${`${rtk} ${subcommand} *${path}*`.replace(/\*+/g, "*")})`];
  }
  // Where RTK renames the program, the rule keeps those of its later words that the rewrite still has.
  const kept = command
    .replace(/:\*$/, " *")
    .split(" ")
    .slice(1)
    .filter((word) => word.includes("*") || args.includes(word));
  const renamed = [rtk, subcommand, ...kept].join(" ");
  return [`${rtk} ${command}`, renamed, `${renamed} *`].map((specifier) => `Bash(${specifier})`);
}

const withTwin: Host["withTwin"] = (text, rule, twin) => insertAfter(text, ["permissions", rule.list], rule.text, twin);

export const claudeCode: Host = { read, judge, examples, twins, withTwin };
