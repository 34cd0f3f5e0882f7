// A rule is tried on commands that are made from it: `git push`, `timeout 5 git push` and so on for `Bash(git push *)`.

import { groupBy } from "../base/lists.js";
import type { Location } from "../base/paths.js";
import type { Rule } from "../hosts/rules/host.js";
import { type Environment, NO_SET_UP } from "../rtk/environment.js";
import { withoutRunners } from "../rtk/equivalents.js";
import { type Rtk, withVariant } from "../rtk/open.js";
import { isOnRtk, rulesOf } from "../rtk/permissions.js";
import { countRtk, textOf } from "../rtk/reply.js";
import type { RtkConfig } from "../rtk/rtk-config.js";
import { catcherOf } from "../rtk/rulings.js";
import { otherNamesOf, subcommandsOf } from "../rtk/subcommands.js";
import { everydayCommands, formsOf, knownCommands } from "../rtk/vocabulary.js";
import { loadClassifier } from "../shell/classify.js";
import { prefixed, respaced } from "../shell/spellings.js";
import { WRAPPER_EXAMPLES } from "../shell/wrappers.js";
import { generatedInput, type Input } from "../subjects/commands/input.js";
import { examine } from "./examine.js";

/** How many of the commands that RTK is known to rewrite are tried for a wide rule such as `git *`. */
const KNOWN_PER_RULE = 3;

export const RULES_TOPIC = "your rules";

const inputFor = ({ source }: Rule, command: string): Input => ({
  command,
  source,
  topic: RULES_TOPIC,
  origin: "generated",
});

/** A rule with its words masked, as `deny Bash(w *)` for `Bash(git push *)`. A rule on files is a form of its own. */
const formOfRule = ({ list, text }: Rule): string =>
  text.startsWith("Bash(") ? `${list} ${text.replace(/(?<=^Bash\(.*)[\w./-]+( [\w./-]+)*/g, "w")}` : text;

const placings = (command: string, control: string): string[] => [
  ...prefixed(command, WRAPPER_EXAMPLES),
  ...[`${control} && `, "true; ", "true\n"].map((start) => start + command),
  ...[" | tail -n 3", " 2>&1"].map((ending) => command + ending),
  ...respaced(command).slice(0, 1),
];

/** What RTK makes of each command with no rule in force, and by default no exclusion; null where it leaves one alone. */
export async function plainRewrites(
  rtk: Rtk,
  commands: readonly string[],
  config: RtkConfig | null = null,
): Promise<Map<string, string | null>> {
  if (commands.length === 0) return new Map();
  const answers = await withVariant(rtk, { ...NO_SET_UP, config, filters: rtk.environment.filters }, (plain) =>
    examine(plain, commands.map(generatedInput), { kinds: [], shown: null }),
  );
  return new Map(answers.map(({ command, actual }) => [command, textOf(actual)]));
}

/** The subcommands that RTK's hook writes in these rewrites. */
export const handlersIn = (rewrites: Map<string, string | null>): Set<string> =>
  new Set([...rewrites.values()].flatMap((text) => /(?<=^rtk | rtk )\S+/.exec(text ?? "")?.[0] ?? []));

/** The typed commands that RTK would turn into this rewrite, as `git push` and `yadm push` for `rtk git push`. */
export function typedForms(rewrite: string, rewrites: Map<string, string | null>): string[] {
  const [, handler, ...rest] = rewrite.split(" ");
  return [...rewrites].flatMap(([typed, other]) => {
    const [, own, ...args] = other?.split(" ") ?? [];
    const ending = ["", ...args].join(" ");
    return own === handler && typed.endsWith(ending)
      ? [typed.slice(0, typed.length - ending.length), ...rest].join(" ")
      : [];
  });
}

/** `pnpm dlx tsc` and the like, for words such as `pnpm dlx` that start any tool. RTK often leaves such words out. */
const toolsBehind = (words: string): string[] =>
  withoutRunners(`${words} a`) === "a" ? formsOf("npx").map((form) => form.replace("npx", () => words)) : [];

/** Commands made from each deny and ask rule, which show whether a rewrite gets past it. Each points to its rule. */
export async function ruleCommands(rtk: Rtk): Promise<Input[]> {
  const { permissions, agent } = rtk.environment;
  const host = permissions?.host;
  if (!host) return [];
  const classify = await loadClassifier();
  const known = knownCommands().map((command) => classify(command));
  const guards = rulesOf(permissions, agent)
    .filter(({ list }) => list !== "allow")
    .map((rule) => {
      const catches = catcherOf(rtk.environment, classify, [rule]);
      const own = host.examples(rule).filter((command) => command && catches(classify(command)));
      const tools = toolsBehind(own[0] ?? "").map((command) => classify(command));
      return { rule, own, listed: [...new Set([...known, ...tools].filter(catches).map(({ text }) => text))] };
    });
  // An exclusion may stop the plain command and miss another spelling, so none is in force here.
  const rewrites = await plainRewrites(rtk, [
    ...knownCommands(),
    ...guards.flatMap(({ own, listed }) => [...own, ...listed]),
  ]);
  const isRenamed = (command: string): boolean => rewrites.get(command) !== `rtk ${command}`;
  const plains = guards
    .map(({ rule, own, listed }) => {
      const rewritten = own.filter((command) => rewrites.get(command));
      // A command from our vocabulary is tried too if RTK rewrites none of the rule's own examples, or if it renames
      // that command's program. Those come first, since a twin misses them.
      const others = listed
        .filter((command) => rewrites.get(command) && (rewritten.length === 0 || isRenamed(command)))
        .sort((a, b) => +isRenamed(b) - +isRenamed(a));
      return { rule, plain: [...rewritten, ...others.slice(0, KNOWN_PER_RULE)] };
    })
    .filter(({ plain }) => plain.length > 0);
  const byForm = groupBy(plains, ({ rule }) => formOfRule(rule));
  const all = [...byForm.values()].map(async (alike) => {
    const [leader] = alike as [(typeof alike)[number]];
    // A denied call cannot be batched, so each costs a process. Whether RTK sees a denied command behind `nohup` does
    // not depend on the rule's words. So of deny rules with one form, only the first is tried behind every wrapper and
    // in every chain. The others are tried only where the first was missed.
    const tried = alike.length > 1 && leader.rule.list === "deny" ? placings(leader.plain[0] ?? "", rtk.control) : [];
    const free = await plainRewrites(rtk, tried, rtk.environment.config);
    const answers = await examine(rtk, tried.filter((command) => free.get(command)).map(generatedInput), {
      kinds: [],
      shown: null,
    });
    const silenced = new Set(answers.flatMap(({ command, actual }) => (actual.kind === "unchanged" ? command : [])));
    const isSeen = (index: number): boolean => silenced.has(tried[index] ?? "");
    return alike.flatMap(({ rule, plain: [first = "", ...others] }) => {
      const commands = [
        first,
        ...others.filter((command) => rule === leader.rule || tried.length === 0 || command !== `${first} a`),
        ...placings(first, rtk.control).filter((_, index) => rule === leader.rule || !isSeen(index)),
        ...typedForms(rewrites.get(first) ?? "", rewrites),
        ...(rule === leader.rule || !isSeen(tried.indexOf(`timeout 5 ${leader.plain[0]}`))
          ? others.map((command) => `timeout 5 ${command}`)
          : []),
      ];
      return [...new Set(commands)].map((command) => inputFor(rule, command));
    });
  });
  // A spelling that RTK leaves alone even with no rules can open no gap.
  const inputs = (await Promise.all(all)).flat();
  const free = await plainRewrites(
    rtk,
    inputs.map(({ command }) => command),
  );
  return [
    ...inputs.filter(({ command }) => free.get(command)),
    ...(await runnerCommands(rtk, guards, handlersIn(rewrites))),
  ];
}

/** Each rule's command behind each runner, and for a rule on a runner, the same command under the runner's other names. */
async function runnerCommands(
  rtk: Rtk,
  guards: { rule: Rule; own: string[] }[],
  handlers: Set<string>,
): Promise<Input[]> {
  const subcommands = guards.length > 0 ? await subcommandsOf(rtk) : undefined;
  return guards.flatMap(({ rule, own: [example] }) =>
    (subcommands?.runners ?? []).flatMap((runner): Input | [] => {
      const [, name = "", rest = " a"] = /^rtk (\S+)( .+)?/.exec(example ?? "") ?? [];
      const isRenamed = subcommands && otherNamesOf(runner, subcommands).includes(name);
      // A runner that is also a handler, as `rtk lint` is, prints its own digest and not the file that a command reads.
      if (!example || (isOnRtk(rule) && !isRenamed) || (rule.isOnFiles && handlers.has(runner))) return [];
      return inputFor(rule, `rtk ${runner}${isRenamed ? rest : ` ${example}`}`);
    }),
  );
}

/** Each deny or ask rule's command with `rtk` typed in front, as in `rtk git push`. The hook is silent on such a call. */
export const typedWithPrefix = ({ permissions, agent }: Environment): { rule: Rule; typed: string }[] =>
  rulesOf(permissions, agent).flatMap((rule) => {
    const example =
      rule.list !== "allow" && !rule.isOnFiles && !isOnRtk(rule) && permissions?.host?.examples(rule).at(-1);
    return example ? { rule, typed: `rtk ${example}` } : [];
  });

export const prefixedCommands = ({ environment }: Rtk): Input[] =>
  typedWithPrefix(environment).map(({ rule, typed }) => inputFor(rule, typed));

/** Calls that look as if they only read the project, and do more. A host may prompt for them even under `Bash(cat *)`. */
const GUARDED_CALLS = [
  ...["cat", "head -5", "tail -5", "wc -l", "grep a", "rg a", "jq .", "diff a", "ls"].map(
    (reader) => `${reader} /etc/hostname`,
  ),
  "find /etc -name a",
  "find . -name a -delete",
  ...["diff", "log", "show"].map((reader) => `git ${reader} --output=a`),
];

/**
 * Commands that show what RTK does to the calls that no deny or ask rule is about: the everyday ones, those of the
 * host's own guards, and each allow rule's. An allow rule's command is also tried with one more word, since RTK reads
 * an exact rule as a prefix.
 */
export function allowanceCommands({ environment: { permissions, agent } }: Rtk): Input[] {
  const host = permissions?.host;
  if (!host) return [];
  const input = (command: string, source: Location | null = null): Input => ({
    command,
    source,
    topic: RULES_TOPIC,
    origin: "generated",
    isIllustration: true,
  });
  const ofRules = rulesOf(permissions, agent).flatMap((rule) => {
    const [example] = rule.list === "allow" && !rule.isOnFiles ? host.examples(rule) : [];
    return example && countRtk(`${example} `) === 0
      ? [example, `${example} a`].map((command) => input(command, rule.source))
      : [];
  });
  return [...ofRules, ...[...GUARDED_CALLS, ...everydayCommands()].map((command) => input(command))];
}
