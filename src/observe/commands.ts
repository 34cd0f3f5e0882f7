import { mapWithPauses } from "../base/lists.js";
import { projectRoot } from "../base/project-root.js";
import { PACKAGE_MANAGER } from "../checks/broken-rewrite/scripts.js";
import type { Need, Observation, Snapshot } from "../checks/snapshot.js";
import { expectByRule } from "../handbook/expectation.js";
import { type HandbookRule, REFERENCE_RULE } from "../handbook/rule.js";
import type { Respondent } from "../handbook/verify/question.js";
import { forecastOutputs, underPosthook } from "../model/output/forecast.js";
import { predict } from "../model/predict.js";
import { missesOf } from "../model/reasons/obstacles.js";
import { possibleReasons } from "../model/reasons/own.js";
import { type Frames, withFrames } from "../rtk/frames.js";
import type { Rtk } from "../rtk/open.js";
import { type Answer, type Answers, goesThroughRtk, namesRtk, type Reply, textOf, UNCHANGED } from "../rtk/reply.js";
import { rulingsUnder } from "../rtk/rulings.js";
import { subcommandsOf } from "../rtk/subcommands.js";
import { type Classify, isLoneCommand, loadClassifier } from "../shell/classify.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import { type Case, generatedInput, type Input, isOfProbe, isPrivate } from "../subjects/commands/input.js";
import type { Script } from "../subjects/project/sources/package-scripts.js";
import { askerFor, askFrames } from "./bulk/asker.js";
import type { AskOptions } from "./bulk/job.js";
import { probesFor } from "./probes.js";

export interface ObserveOptions extends Pick<AskOptions, "frames" | "part" | "onAnswered"> {
  /** Ask RTK about each command alone. */
  exact?: boolean;
  /** Ask about each command alone, but let the frames that predict them share a batch. */
  alone?: boolean;
  /** What the handbook says. By default the reference rule. */
  rule?: HandbookRule;
  /** Another release, or answers that were recorded. */
  baseline?: Rtk | Map<string, Answers>;

  /** Judge a command by our own probes that are like it, and run those. Without it their shipped results serve. */
  runProbes?: boolean;
  /** Do not ask `hook check` about the commands of lists and histories. */
  checkCasesOnly?: boolean;
}

interface Chunk extends ObserveOptions {
  entries: DistinctInput[];
  parsed: ParsedCommand[];
  needs: Need[];
}

/** What one binary's hook and its `hook check` answer. */
async function answersOf(rtk: Rtk, chunk: Chunk): Promise<(Answers & { hook: Answer; check: Answer | null })[]> {
  const { entries, needs, exact, alone, frames, part, onAnswered } = chunk;

  const asker = await askerFor(rtk);
  const routes = await asker.routes(chunk.parsed, (index) => entries[index]?.inferable ?? false);
  const optionsFor = (some: DistinctInput[]): AskOptions => ({
    exact: exact || alone,
    frames,
    part,
    // A binary that is not pinned is asked about each case alone, since a batch could hide its fault.
    alone: (index) => !rtk.pinned && (some[index]?.input.origin === "case" || some[index]?.cases.length !== 0),
    mayInfer: (index) => some[index]?.inferable ?? false,
  });
  const commandsOf = (some: DistinctInput[]): string[] => some.map(({ input }) => input.command);
  const isChecked = entries.map(({ inferable }) => needs.includes("check") && !(chunk.checkCasesOnly && inferable));
  const checked = entries.filter((_, index) => isChecked[index]);
  const [hook, check] = await Promise.all([
    asker.hook(commandsOf(entries), { ...optionsFor(entries), routes, onAnswered }),
    asker.check(commandsOf(checked), { ...optionsFor(checked), routes: routes.filter((_, index) => isChecked[index]) }),
  ]);
  let next = 0;
  return hook.map((answer, index) => ({ hook: answer, check: (isChecked[index] && check[next++]) || null }));
}

async function baselinesOf(chunk: Chunk): Promise<(Answers | undefined)[]> {
  const { baseline, entries, needs } = chunk;
  if (!baseline || !needs.includes("baseline")) return [];
  if (baseline instanceof Map) return entries.map(({ input }) => baseline.get(input.command));
  return answersOf(baseline, { ...chunk, onAnswered: undefined });
}

/** What follows from each command's text and RTK's answers about its pieces, without the answer to the whole. */
async function expectationsOf(rtk: Rtk, chunk: Chunk, answers: Promise<Answers[]>): Promise<Partial<Observation>[]> {
  const { entries, needs, exact, rule = REFERENCE_RULE } = chunk;
  if (!needs.includes("prediction")) return [];
  const asker = await askerFor(rtk);
  const silences = await asker.guards?.silences(chunk.parsed);
  const expect = ([index, parsed]: [number, ParsedCommand], frames: Frames): Partial<Observation> => {
    const silence = silences?.[index];
    const silenced = silence && (silence.isSure ? UNCHANGED : { kind: "unsure" as const, reason: silence.message });
    const structural = predict(parsed, asker.profile, frames);
    const prediction = silenced ? { ...structural, expectation: silenced } : structural;
    const countsMisses = needs.includes("missed") && entries[index]?.input.origin === "transcript";
    return {
      prediction,
      silence,
      handbook: needs.includes("handbook") ? (silenced ?? expectByRule(rule, parsed, frames)) : undefined,
      missed: countsMisses && !silence ? missesOf(parsed, prediction, frames, rtk.control) : [],
      reasons: needs.includes("reasons") ? possibleReasons(parsed, prediction, frames, rtk) : undefined,
    };
  };
  // A lone command is its own frame, so it need not be asked twice.
  const lone = new Map(
    chunk.parsed.flatMap((one, index) =>
      isLoneCommand(one) && !silences?.[index] ? [[one.text, index] as const] : [],
    ),
  );
  return withFrames([...chunk.parsed.entries()], expect, rtk.control, async (texts) => {
    const others = texts.filter((text) => !lone.has(text));
    const [own, frames] = await Promise.all([answers, askFrames(asker, others, exact)]);
    let next = 0;
    return texts.map((text) => (own[lone.get(text) ?? -1]?.hook ?? frames[next++]) as Reply);
  });
}

/** What the host does with each call, without RTK and with it. Null if there are no rules, or that is not needed. */
async function rulingsFor(
  rtk: Rtk,
  { needs, parsed }: Chunk,
  classify: Classify,
): Promise<ReturnType<typeof rulingsUnder>> {
  if (!needs.includes("rulings") || !rtk.environment.permissions?.host) return null;
  const mayCarry = parsed.some(({ text }) => namesRtk(text));
  return rulingsUnder(rtk.environment, classify, mayCarry ? await subcommandsOf(rtk) : undefined);
}

/** The project's package scripts, if the real set-up is in use and one of the calls could run one. */
async function scriptsFor({ environment }: Rtk, { needs, parsed }: Chunk): Promise<Script[] | undefined> {
  const isNeeded =
    needs.includes("scripts") && environment.found.length > 0 && parsed.some(({ text }) => PACKAGE_MANAGER.test(text));
  return isNeeded ? (await import("../subjects/project/project.js")).projectScripts() : undefined;
}

/** The one way from commands to what is known of them. It gathers `needs`, and no more. The snapshot has no controls yet. */
export async function observe(
  rtk: Rtk,
  entries: DistinctInput[],
  needs: Need[],
  options: ObserveOptions,
): Promise<Snapshot> {
  const parsing = loadClassifier().then((classify) => mapWithPauses(entries, ({ input }) => classify(input.command)));
  const [asker, parsed] = await Promise.all([askerFor(rtk), parsing]);
  const chunk: Chunk = { ...options, entries, needs, parsed };
  const answering = answersOf(rtk, chunk);
  const [answers, baselines, expected, rulings, scripts] = await Promise.all([
    answering,
    baselinesOf(chunk),
    expectationsOf(rtk, chunk, answering),
    rulingsFor(rtk, chunk, asker.classify),
    scriptsFor(rtk, chunk),
  ]);
  const rewrites = needs.includes("again") ? answers.flatMap(({ hook }) => textOf(hook) ?? []) : [];
  const again = new Map((await askFrames(asker, rewrites, options.exact)).map((reply, at) => [rewrites[at], reply]));
  const isUsersRewrite = (index: number): boolean => {
    const { input } = entries[index] as DistinctInput;
    return goesThroughRtk(input.command, answers[index]?.hook ?? UNCHANGED) && !isOfProbe(input);
  };
  const probes = await probesFor(
    rtk,
    parsed.filter((_, index) => isUsersRewrite(index)),
    needs,
    options,
  );
  const forecast = needs.includes("output") ? forecastOutputs(probes, asker.classify) : undefined;
  const observations = answers.map(({ hook, check }, index): Observation => {
    const [{ input, cases }, call] = [entries[index] as DistinctInput, parsed[index] as ParsedCommand];
    const seen: Observation = {
      input,
      cases,
      parsed: call,
      actual: hook,
      check,
      again: again.size > 0 ? again.get(textOf(hook) ?? undefined) : undefined,
      baseline: baselines[index] ?? null,
      output: isOfProbe(input) ? undefined : underPosthook(forecast?.(call, hook), rtk.environment),
      rulings: rulings?.(call, hook) ?? null,
    };
    return Object.assign(seen, expected[index]);
  });
  const { baseline, rule = REFERENCE_RULE } = options;
  return {
    rtk,
    against: baseline instanceof Map ? undefined : baseline,
    rule,
    observations,
    controls: new Map(),
    scripts,
    probes,
  };
}

/** Observes commands that we made up. */
export const observeAll = async (
  rtk: Rtk,
  commands: readonly string[],
  needs: Need[],
  options: ObserveOptions = {},
): Promise<Observation[]> => (await observe(rtk, distinct(commands.map(generatedInput)), needs, options)).observations;

/** The binary as the checks of documents ask it: each command alone. */
export const respondentOf = (rtk: Rtk): Respondent => ({
  version: rtk.version,
  control: rtk.control,
  exclusions: rtk.environment.config?.exclusions.map(({ pattern }) => pattern),
  subcommands: () => subcommandsOf(rtk),
  tools: async () => (await import("../subjects/project/tools.js")).projectTools(projectRoot()),
  async hook(command) {
    const [seen] = await observeAll(rtk, [command], [], { exact: true });
    const { evidence: _evidence, decision: _decision, ...reply } = (seen as Observation).actual;
    return reply;
  },
});

/** A command as it first appears, with every case that states something about it. */
export interface DistinctInput {
  input: Input;
  cases: Case[];
  /** Only lists, histories and transcripts hold it, so its answer may be inferred. */
  inferable: boolean;
}

const NO_CASES: Case[] = [];

export function distinct(inputs: readonly Input[]): DistinctInput[] {
  const entries = new Map<string, DistinctInput>();
  for (const input of inputs) {
    const entry = entries.get(input.command) ?? { input, cases: NO_CASES, inferable: true };
    if (input.case) entry.cases = [...entry.cases, input.case];
    entry.inferable &&= (input.origin === "list" || isPrivate(input)) && !input.seenRewritten;
    entries.set(input.command, entry);
  }
  return [...entries.values()];
}

/** The hook's answer to each command alone. */
export const repliesTo = ({ hook }: Rtk, commands: string[]): Promise<Reply[]> => Promise.all(commands.map(hook));
