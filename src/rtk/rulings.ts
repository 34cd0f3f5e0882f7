import { once } from "../base/lists.js";
import type { Judge, Rule, Ruling } from "../hosts/rules/host.js";
import type { Classify } from "../shell/classify.js";
import type { ParsedCommand, SimpleCommand } from "../shell/parsed-command.js";
import { unquote } from "../shell/word.js";
import { bareWords } from "../shell/wrappers.js";
import type { Environment } from "./environment.js";
import { rulesOf } from "./permissions.js";
import type { Reply } from "./reply.js";
import { otherNamesOf, type Subcommands } from "./subcommands.js";

export interface Rulings {
  typed: Ruling;
  rewritten: Ruling;
  /** The rewrite runs unasked only because the hook says so. */
  isByHook: boolean;
  /** With no mode set: the rewrite leaves a rule behind, and auto mode lets it run with no prompt. */
  isUnaskedInAuto?: boolean;
  /** For a call such as `rtk proxy git push`: the rule that would catch the command which the runner runs. */
  carried?: CarriedCall;
}

export interface CarriedCall {
  /** Empty if the agent only typed `rtk` in front, as in `rtk git push`. */
  runner: string;
  /** The words between `rtk` and the carried command: `-v run -c` in `rtk -v run -c 'git push'`. */
  words: string;
  rule: Rule;
  /** Set if the rule is on the runner itself, under this other name of it. */
  alias?: string;
}

const BY_PIPELINE: Ruling = { permission: "deny", why: "a rule of RTK's pipeline denies the call" };

/** What the agent's host does with a call, under all of the user's rules or only under those given. */
export const judgeOf = (
  { permissions, agent }: Environment,
  classify: Classify,
  rules = rulesOf(permissions, agent),
): Judge | undefined => permissions?.host?.judge(rules, classify, permissions.setting);

/** `rtk`, its options, a subcommand and that one's options, and then the rest. */
const RUNNER_CALL = /^rtk ((?:-\S+ )*([a-z][\w-]*)(?: --shell \S+| -\S+)*) (.+)$/s;

function carriedBy(command: SimpleCommand, own: Subcommands, rule: (text: string) => Rule | undefined): CarriedCall[] {
  const [program, ...args] = bareWords(command);
  const [, words = "", runner = "", rest = ""] = RUNNER_CALL.exec([program, ...args].join(" ")) ?? [];
  if (!own.runners?.includes(runner)) {
    const caught = program === "rtk" && args.length > 0 && rule(args.join(" "));
    return caught ? [{ runner: "", words: "", rule: caught }] : [];
  }
  const meanings = [
    ...otherNamesOf(runner, own).map((alias) => ({ alias, text: `rtk ${alias} ${rest}` })),
    // A runner takes a command in quotes too: `rtk run -c 'git push'`.
    { text: rest === command.words.at(-1)?.text ? unquote(rest) : rest },
  ];
  return meanings.flatMap(({ text, ...named }) =>
    [rule(text) ?? []].flat().map((rule) => ({ runner, words, rule, ...named })),
  );
}

/** Null if the environment holds no rules of the agent's own host. Without `subcommands`, no call is taken for a runner's. */
export function rulingsUnder(
  environment: Environment,
  classify: Classify,
  subcommands?: Subcommands,
): ((call: ParsedCommand, reply: Reply) => Rulings) | null {
  const { host, setting } = environment.permissions ?? {};
  const judge = judgeOf(environment, classify);
  if (!host || !judge) return null;
  const rules = rulesOf(environment.permissions, environment.agent);
  const inAuto = setting?.isModeUnset ? host.judge(rules, classify, { ...setting, mode: "auto" }) : undefined;
  const ruleOn = (text: string): Rule | undefined => judge(classify(text), null).rule;
  return (call, reply) => {
    const [typed, decision] = [judge(call, null), reply.decision ?? null];
    if (reply.kind === "denied") return { typed, rewritten: BY_PIPELINE, isByHook: false };
    const after = reply.kind === "rewritten" ? classify(reply.text) : call;
    const rewritten = after === call && !decision ? typed : judge(after, decision);
    const isOpened = decision === "allow" && typed.permission === "ask" && rewritten.permission === "allow";
    const mayCarry = subcommands && !rewritten.rule && call.text.includes("rtk");
    const [carried] = mayCarry ? call.commands.flatMap((command) => carriedBy(command, subcommands, ruleOn)) : [];
    const leavesRule = (typed.rule ?? carried) && !rewritten.rule;
    return {
      typed,
      rewritten,
      isByHook: isOpened && judge(after, null).permission !== "allow",
      isUnaskedInAuto: leavesRule && inAuto?.(after, decision).permission === "allow",
      carried,
    };
  };
}

/**
 * Whether one of the rules, taken by themselves, catches a command that we made up. Hundreds of rules are held against
 * hundreds of those, so a Bash rule whose words are not all in the command is ruled out without the host's model.
 */
export function catcherOf(
  environment: Environment,
  classify: Classify,
  rules: Rule[],
): (call: ParsedCommand) => boolean {
  const wordsOf = ({ text }: Rule): string[] =>
    text.startsWith("Bash(") ? (text.slice("Bash(".length).match(/\w+/g) ?? []) : [];
  const needed = rules.map(wordsOf);
  const judge = once(() => judgeOf(environment, classify, rules));
  return (call) => {
    if (!needed.some((words) => words.every((word) => call.text.includes(word)))) return false;
    const ruling = judge()?.(call, null);
    return Boolean(ruling?.rule ?? ruling?.allowedBy?.[0]);
  };
}
