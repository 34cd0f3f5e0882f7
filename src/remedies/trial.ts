// One rule decides every remedy: afterwards each call has the outcome that it had before, or the one that it has without
// RTK. An exclusion keeps that rule by construction, since RTK then leaves the call as it was typed. A twin keeps it if RTK
// only puts `rtk` in front of the commands that it catches.

import { memoize } from "../base/lists.js";
import { findBreaks } from "../checks/broken-rewrite/find-breaks.js";
import { isError } from "../checks/check.js";
import type { Draft } from "../checks/remedy.js";
import type { Observation } from "../checks/snapshot.js";
import { isLooser, type Rule } from "../hosts/rules/host.js";
import { observeAll } from "../observe/commands.js";
import { plainRewrites, typedForms } from "../observe/rule-commands.js";
import type { Environment } from "../rtk/environment.js";
import { type Rtk, withVariant } from "../rtk/open.js";
import { isOnRtk, rulesOf } from "../rtk/permissions.js";
import { handlerOf } from "../rtk/probes/results.js";
import { matcherFor } from "../rtk/rtk-config.js";
import { catcherOf } from "../rtk/rulings.js";
import { compileRustRegex } from "../rtk/rust-regex.js";
import { subcommandsOf } from "../rtk/subcommands.js";
import { everydayCommands, formsOf, knownCommands } from "../rtk/vocabulary.js";
import { loadClassifier } from "../shell/classify.js";
import { bareWords, withoutWrappers } from "../shell/wrappers.js";
import { ruleIn, withRemedies } from "./apply.js";

/** Whether a rule, of the host's or of RTK's pipeline, caught a call before, and no rule as strict catches it now. */
export function losesRule(before: Observation, after: Observation): boolean {
  if (before.actual.kind === "denied") return after.actual.kind !== "denied";
  const [was, now] = [before.rulings?.rewritten.rule, after.rulings?.rewritten.rule];
  return was !== undefined && (now === undefined || isLooser(now.list, was.list));
}

export const sampleRewrites = memoize(
  (rtk: Rtk) => plainRewrites(rtk, [...everydayCommands(), ...knownCommands()]),
  new WeakMap(),
);

/**
 * Gives a test of whether a twin could catch the rewrite of a command that its rule is not about. `rtk read *` would, as
 * the twin of `cat *`, since RTK writes `rtk read` for head and tail too. A broken rewrite does not count: `yadm push`
 * becomes `rtk git push`, and so really runs the command that the rule on `git push` guards.
 */
export async function overreachTest(rtk: Rtk): Promise<(twin: Draft) => boolean> {
  const { environment } = rtk;
  const classify = await loadClassifier();
  const renamed = [...(await sampleRewrites(rtk))].flatMap(([command, text]) => {
    if (text === null || text === `rtk ${command}`) return [];
    const [typed, rewrite] = [classify(command), classify(text)];
    const handler = handlerOf(rewrite.commands[0]);
    const isRenamed = typed.commands.some((one) => bareWords(one)[0] !== handler);
    return isRenamed && !findBreaks(typed, rewrite, classify).some(isError) ? { rewrite, handler } : [];
  });
  const { runners = [] } = await subcommandsOf(rtk);
  return (twin) => {
    const rule = ruleIn(twin);
    const catches = catcherOf(environment, classify, [rule]);
    const [, name = ""] = environment.permissions?.host?.examples(rule)[0]?.split(" ") ?? [];
    // Whatever was typed, a rewrite such as `rtk lint git push` runs the words behind the runner.
    const handlers = runners.includes(name) ? [] : [name];
    return renamed.some(({ rewrite, handler }) => handlers.includes(handler ?? "") || catches(rewrite));
  };
}

/**
 * The user's own rules on rewrites, such as `rtk read *id_rsa*`. Twins are left out, since the rule beside a twin still
 * guards the typed command.
 */
function rulesOnRewrites({ permissions, agent }: Environment): Rule[] {
  const [host, guards] = [permissions?.host, rulesOf(permissions, agent).filter(({ list }) => list !== "allow")];
  const twins = new Set(guards.flatMap((rule) => host?.twins(rule, ["rtk"]) ?? []));
  const paths = guards.flatMap((rule) => (rule.isOnFiles && compileRustRegex(host?.exclusionFor(rule) ?? "^$")) || []);
  return guards.filter(
    (rule) =>
      (isOnRtk(rule) || rule.text.includes("(*")) && !twins.has(rule.text) && !paths.some((names) => names(rule.text)),
  );
}

/** Typed commands whose rewrite one of those rules could catch: the `mended` ones and their like, with the rule's words. */
async function guardedByRewrite(rtk: Rtk, mended: string[]): Promise<string[]> {
  const host = rtk.environment.permissions?.host;
  const runners = (await subcommandsOf(rtk)).runners ?? [];
  const examples = rulesOnRewrites(rtk.environment)
    .flatMap((rule) => host?.examples(rule) ?? [])
    .filter((example) => !runners.includes(example.split(" ")[1] ?? ""));
  if (examples.length === 0) return [];
  const rewrites = await sampleRewrites(rtk);
  const programs = new Set(mended.map((command) => withoutWrappers(command).split(" ")[0] ?? ""));
  const starts = [...mended, ...[...programs].flatMap(formsOf)];
  return examples.flatMap((example) => {
    // We do not know how many of the rule's first words RTK writes itself. So for `rtk read a b`, each command is tried
    // with `read a b`, `a b` and `b` at its end.
    const endings = [1, 2, 3].map((skipped) => example.split(" ").slice(skipped));
    return [
      ...typedForms(example, rewrites),
      ...starts.flatMap((start) => endings.map((words) => [start, ...words].join(" "))),
    ];
  });
}

/** The commands whose rewrite the exclusions change. No rule is in force, so that one call to RTK answers for all. */
export async function takenBy(rtk: Rtk, drafts: Draft[], commands: readonly string[]): Promise<string[]> {
  const { config } = withRemedies(rtk.environment, drafts);
  const [before, after] = await Promise.all(
    [rtk.environment.config, config].map((one) => plainRewrites(rtk, commands, one)),
  );
  return commands.filter((command) => before?.get(command) !== after?.get(command));
}

/** Whether exclusions would take a call out from under a rule that guards it only while it is rewritten. */
export async function liftsRule(rtk: Rtk, drafts: Draft[], mended: string[]): Promise<boolean> {
  const { permissions, pipeline } = rtk.environment;
  const guarded = [
    ...(permissions?.host ? await guardedByRewrite(rtk, mended) : []),
    ...(pipeline ? everydayCommands() : []),
  ];
  const taken = guarded.length > 0 ? await takenBy(rtk, drafts, [...mended, ...guarded]) : [];
  if (taken.length === 0) return false;
  const after = await withVariant(rtk, withRemedies(rtk.environment, drafts), (edited) =>
    observeAll(edited, taken, ["rulings"]),
  );
  return (await observeAll(rtk, taken, ["rulings"])).some((before, index) =>
    losesRule(before, after[index] as Observation),
  );
}

/** For each draft, the share of everyday commands that it takes from RTK, or for a twin, whose rewrite it catches. */
export async function costsOf(rtk: Rtk, drafts: Draft[]): Promise<number[]> {
  const [everyday, classify] = [everydayCommands(), await loadClassifier()];
  const shareOf = ({ length }: unknown[]): number => Math.round((1000 * length) / everyday.length) / 1000;
  if (drafts[0]?.kind === "exclude") {
    const taken = await takenBy(rtk, drafts, everyday);
    return drafts.map(({ text }) => shareOf(drafts.length > 1 ? taken.filter(matcherFor(text)) : taken));
  }
  const rewrites = [...(await plainRewrites(rtk, everyday)).values()].flatMap((text) => (text ? classify(text) : []));
  return drafts.map((twin) => shareOf(rewrites.filter(catcherOf(rtk.environment, classify, [ruleIn(twin)]))));
}
