import { mapWithPauses } from "../base/lists.js";
import { askerFor, askFrames } from "../bulk/asker.js";
import type { AskOptions } from "../bulk/job.js";
import type { Need, Observation, Observed } from "../checks/observation.js";
import { generatedInput } from "../corpus/input.js";
import { expectByRule } from "../handbook/expectation.js";
import { type HandbookRule, REFERENCE_RULE } from "../handbook/rule.js";
import type { Respondent } from "../handbook/verify/question.js";
import { predict } from "../model/predict.js";
import { missesOf } from "../model/reasons/obstacles.js";
import { possibleReasons } from "../model/reasons/own.js";
import { type ProbeRun, runRewritesOf } from "../probes/run.js";
import { type Frames, withFrames } from "../rtk/frames.js";
import type { Rtk } from "../rtk/open.js";
import { type Answer, type Answers, countRtk, type Reply, textOf, UNCHANGED, withEvidence } from "../rtk/reply.js";
import { rulingsUnder } from "../rtk/rulings.js";
import { subcommandsOf } from "../rtk/subcommands.js";
import { isLoneCommand, loadClassifier } from "../shell/classify.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import { type DistinctInput, distinct } from "./distinct.js";
import { forecastsOf } from "./forecasts.js";

/** A binary's answer to a command, and for a probe what came of running the rewrite. */
export interface Recorded {
  hook: Reply | Answer;
  run?: ProbeRun | null;
}

export interface ObserveOptions extends Pick<AskOptions, "frames" | "part" | "onAnswered"> {
  /** Ask RTK about each command alone. */
  exact?: boolean;
  /** Ask about each command alone, but let the frames that predict them share a batch. */
  alone?: boolean;
  /** What the handbook says. By default the reference rule. */
  rule?: HandbookRule;
  /** Another release, or answers that were recorded. */
  baseline?: Rtk | Map<string, Answers>;
  /** What a binary answered before, by command. It is taken in place of asking, so that an old release need not be at hand. */
  recorded?: Map<string, Recorded>;
  /** Judge a command by our own probes that are like it, and run those. Without it their shipped results serve. */
  runProbes?: boolean;
  /** Spare `hook check` the commands of lists and histories. */
  checkCasesOnly?: boolean;
}

interface Chunk extends ObserveOptions {
  entries: DistinctInput[];
  parsed: ParsedCommand[];
  needs: Need[];
}

/** What one binary answers on both surfaces. */
async function answersOf(rtk: Rtk, chunk: Chunk): Promise<(Answers & { hook: Answer; check: Answer | null })[]> {
  const { entries, needs, exact, alone, frames, part, onAnswered } = chunk;
  const recorded = chunk.recorded && entries.map(({ input }) => chunk.recorded?.get(input.command)?.hook ?? UNCHANGED);
  if (recorded) return recorded.map((hook) => ({ hook: withEvidence(hook, "alone"), check: null }));
  const asker = await askerFor(rtk);
  const routes = await asker.routes(chunk.parsed, (index) => entries[index]?.inferable ?? false);
  const optionsFor = (some: DistinctInput[]): AskOptions => ({
    exact: exact || alone,
    frames,
    part,
    // A case is there to catch an unknown binary out, so that one is asked about each alone.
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

/** The one way from commands to what is known of them. It gathers `needs`, and no more. */
export async function observe<N extends Need>(
  rtk: Rtk,
  entries: DistinctInput[],
  needs: N[],
  options: ObserveOptions,
): Promise<Observed<N>[]> {
  const parsing = loadClassifier().then((classify) => mapWithPauses(entries, ({ input }) => classify(input.command)));
  const [asker, parsed] = await Promise.all([askerFor(rtk), parsing]);
  const chunk: Chunk = { ...options, entries, needs, parsed };
  const answering = answersOf(rtk, chunk);
  const [answers, baselines, expected] = await Promise.all([
    answering,
    baselinesOf(chunk),
    expectationsOf(rtk, chunk, answering),
  ]);
  const rewrites = chunk.needs.includes("again") ? answers.flatMap(({ hook }) => textOf(hook) ?? []) : [];
  const again = new Map((await askFrames(asker, rewrites, options.exact)).map((reply, at) => [rewrites[at], reply]));
  const isJudged = chunk.needs.includes("rulings") && Boolean(rtk.environment.permissions?.host);
  const namesRtk = isJudged && parsed.some(({ text }) => countRtk(text) > 0);
  const subcommands = namesRtk ? await subcommandsOf(rtk) : undefined;
  const rulings = isJudged ? rulingsUnder(rtk.environment, asker.classify, subcommands) : null;
  const probes =
    chunk.needs.includes("run") && !chunk.recorded ? entries.flatMap(({ input }) => input.probe ?? []) : [];
  const runs = probes.length > 0 ? await runRewritesOf(rtk, probes, asker.classify) : undefined;
  // A recorded answer may be another release's, of which this binary's probes tell nothing.
  const isForecast =
    chunk.needs.includes("output") && !chunk.recorded && !entries.every(({ input }) => input.outputRuns);
  const outputs = isForecast
    ? await forecastsOf(
        rtk,
        parsed,
        answers.map(({ hook }) => hook),
        asker.classify,
        options.runProbes,
      )
    : [];
  return answers.map(({ hook, check }, index) => {
    const { input, cases } = entries[index] as DistinctInput;
    const parsed = chunk.parsed[index] as ParsedCommand;
    const seen: Observation = {
      input,
      cases,
      parsed,
      actual: hook,
      check,
      again: again.size > 0 ? again.get(textOf(hook) ?? undefined) : undefined,
      baseline: baselines[index] ?? null,
      output: outputs[index],
      rulings: rulings?.(parsed, hook) ?? null,
      run: (input.probe && runs?.get(input.probe)) ?? chunk.recorded?.get(input.command)?.run ?? null,
    };
    return Object.assign(seen, expected[index]) as Observed<N>;
  });
}

/** The binary as the handbook's probes ask it: each command alone. */
export const respondentOf = (rtk: Rtk): Respondent => ({
  version: rtk.version,
  control: rtk.control,
  exclusions: rtk.environment.config?.exclusions.map(({ pattern }) => pattern),
  subcommands: () => subcommandsOf(rtk),
  async hook(command) {
    const [seen] = await observe(rtk, distinct([generatedInput(command)]), [], { exact: true });
    const { evidence: _evidence, decision: _decision, ...reply } = (seen as Observation).actual;
    return reply;
  },
});
