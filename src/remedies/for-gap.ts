import { escapeRegExp } from "../base/escape.js";
import { uniqueBy } from "../base/lists.js";
import { isInProject } from "../base/trust.js";
import { type AboutCommand, type FaultOf, isError } from "../checks/check.js";
import { RUNNER_CAUSE } from "../checks/permission-changed/index.js";
import type { Draft } from "../checks/remedy.js";
import type { Host, Rule, Ruling } from "../hosts/rules/host.js";
import type { Environment } from "../rtk/environment.js";
import { isOnRtk, rulesOf } from "../rtk/permissions.js";
import { handlerOf } from "../rtk/probes/results.js";
import { textOf } from "../rtk/reply.js";
import { matcherFor } from "../rtk/rtk-config.js";
import { type CarriedCall, catcherOf, type Rulings } from "../rtk/rulings.js";
import { subcommandsOf } from "../rtk/subcommands.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import { unquote } from "../shell/word.js";
import { bareWords, withoutWrappers } from "../shell/wrappers.js";
import { exclusionOf, prefixTwinsOf, ruleIn, twinOf } from "./apply.js";
import { plainExclusions, withOption } from "./exclusions.js";
import type { Proposal, RemedyContext } from "./proposal.js";

/** Each simple command that RTK changed, as it was typed, past any wrappers. */
const changedCommands = (parsed: ParsedCommand, rewrite: ParsedCommand): string[] =>
  parsed.commands.flatMap((command, index) => {
    const typed = command.words.map(({ text }) => unquote(text));
    return handlerOf(rewrite.commands[index]) && bareWords(command)[0] !== "rtk"
      ? withoutWrappers(typed.join(" "))
      : [];
  });

/** A path that may lie outside the project, as an operand of one of these programs. */
const withOutsidePath = (programs: string): string => String.raw`^${programs}( .*)? ["']?(/|~|\.\./)`;
const READERS = "(cat|head|tail|grep|rg|ls|find|wc|diff|jq)";

/** No rule can stand in for a guard of the host's. So RTK is kept off just the calls that the guard is about. */
function patternsForGuard({ guard }: Ruling, typed: string): string[] {
  const [program = "", ...args] = typed.split(" ");
  if (guard === "outside-project") return [READERS, escapeRegExp(program)].map(withOutsidePath);
  return guard
    ? args
        .filter((word) => word.startsWith("-"))
        .toReversed()
        .map((option) => withOption(program, option))
    : [];
}

/** The exclusion for a rule, or another rule's if that takes in all the same commands, as `\.env\b` does for `\.env\.`. */
function widestExclusion(rule: Rule, host: Host, rules: Rule[]): string[] {
  const own = host.exclusionFor(rule);
  const others = rules.filter(({ list, isOnFiles }) => list !== "allow" && isOnFiles && rule.isOnFiles);
  const covers = (other = ""): boolean =>
    other.endsWith("\\b") && ["\\.", "/"].some((next) => own?.startsWith(other.slice(0, -2) + next));
  return [others.map(host.exclusionFor).find(covers) ?? own ?? []].flat();
}

/** With more twins than this for the runners, a settings file would be mostly twins. */
const MOST_RUNNER_TWINS = 30;

/**
 * No exclusion stops a runner, since it is the agent that types it. Twins of the rules behind each runner change no other
 * call, so they come first. If a rule has no twin, or they are too many, each runner gets one rule that makes it prompt.
 */
function draftsForRunner(
  { runner, rule, alias, words }: CarriedCall,
  environment: Environment,
  runners: string[],
  handlers: Set<string>,
): Draft[][] {
  const [host, rules] = [environment.permissions?.host as Host, rulesOf(environment.permissions, environment.agent)];
  const isNew = ({ list, text }: Draft): boolean => !rules.some((one) => one.list === list && one.text === text);
  const twinsOf = (guard: Rule, prefixes: string[]): Draft[] =>
    host
      .twins(
        guard,
        prefixes.map((words) => `rtk ${words}`),
      )
      .map((text) => twinOf(guard, text));
  if (alias && rule.text.includes(alias)) return [[twinOf(rule, rule.text.replace(alias, runner))]];
  const guards = rules.filter((one) => one.list !== "allow" && !isOnRtk(one) && host.examples(one).length > 0);
  // Each rule has at least one twin for each runner, so a long list of rules need not be spelled out.
  const mayFit = guards.length * runners.length <= MOST_RUNNER_TWINS;
  const twins = mayFit ? guards.map((one) => twinsOf(one, runners)) : [];
  const fits = mayFit && twins.every(({ length }) => length > 0) && twins.flat().length <= MOST_RUNNER_TWINS;
  // The hook itself writes `rtk lint`, so that must prompt only where it runs a guarded program, as in `rtk lint git`.
  const program = host.examples(rule)[0]?.split(" ")[0];
  const prefixes = handlers.has(runner) ? [`${runner} ${program}`] : runners.filter((name) => !handlers.has(name));
  // A prompt that names a rule's program goes into that rule's file, so that nothing private lands in a shared one.
  const shared = uniqueBy(guards, (one) => one.source.file).find((one) => isInProject(one.source.file));
  const { source } = (!handlers.has(runner) && shared) || rule;
  const promptsOn = (starts: string[]): Draft[] =>
    twinsOf({ list: "ask", text: host.everything, source }, starts).map((draft) => ({ ...draft, beside: undefined }));
  // A twin misses a spelling such as `rtk -v run -c 'git push'`, for which only a prompt on those words is left.
  const options = [fits ? twinsOf(rule, runners) : promptsOn(prefixes), words === runner ? [] : promptsOn([words])];
  return options.map((drafts) => drafts.filter(isNew)).filter(({ length }) => length > 0);
}

/**
 * A twin comes first, since it costs none of RTK's savings. Then come exclusions, narrowest first. They give a command
 * the outcome that it has without RTK, however wide they are. The remedy for a warning is optional.
 */
export async function proposeForGap(
  fault: FaultOf<AboutCommand, Rulings>,
  { rtk, classify, handlers }: RemedyContext,
): Promise<Proposal | undefined> {
  const [{ environment }, rulings] = [rtk, fault.details as Rulings];
  const [host, { rule }] = [environment.permissions?.host as Host, rulings.typed];
  if (fault.cause === RUNNER_CAUSE && rulings.carried)
    return {
      options: draftsForRunner(
        rulings.carried,
        environment,
        (await subcommandsOf(rtk)).runners ?? [],
        await handlers(),
      ),
    };
  if (rulings.carried && isError(fault))
    return { options: prefixTwinsOf(rulings.carried.rule, host).map((twin) => [twin]) };
  // A call that ran freely and now prompts gets only an exclusion. An allow rule for its rewrite would lift Claude Code's
  // own guards too, as for `rtk git log --output=.bashrc`.
  const isLostAllow = rulings.typed.permission === "allow" && !rulings.rewritten.rule;
  if (!(isError(fault) || isLostAllow || rulings.isByHook)) return undefined;
  const { command, actual } = fault.subject.command;
  const rewrite = classify(textOf(actual) ?? "");
  const twins = rule ? prefixTwinsOf(rule, host) : [];
  const ofRule = rule ? widestExclusion(rule, host, rulesOf(environment.permissions, environment.agent)) : [];
  const changed = changedCommands(classify(command), rewrite);
  const patterns = changed.flatMap((typed) =>
    [...ofRule, ...patternsForGuard(rulings.typed, typed), ...plainExclusions(typed)].filter((pattern) =>
      [command, typed, typed.replace(/^\S*\//, "")].some(matcherFor(pattern)),
    ),
  );
  // To close one rule on files, RTK is switched off for a whole program only on request. Nothing else closes
  // `cd config && cat db.yml`, where the command that RTK sees does not name the rule's folder.
  const costly = rule?.isOnFiles && ofRule.length > 0 ? changed.flatMap(plainExclusions) : [];
  const drafts = [
    ...twins.filter((twin) => catcherOf(environment, classify, [ruleIn(twin)])(rewrite)),
    ...[...new Set(patterns)].map((text) => exclusionOf(text, environment)),
  ];
  const isOptional = ({ text }: Draft): boolean => !isError(fault) || costly.includes(text);
  return { options: drafts.map((draft) => [isOptional(draft) ? { ...draft, optional: true } : draft]) };
}
