import type { Frames } from "../rtk/frames.js";
import { type Expectation, rewriteOf, UNCHANGED } from "../rtk/reply.js";
import { applyEdits, type Edit, slice } from "../shell/edit.js";
import type { Pipeline, Shape, SimpleCommand, Stage } from "../shell/shape.js";
import { programName, unquote } from "../shell/word.js";
import { isTransparentWrapper } from "../shell/wrappers.js";
import type { Effect, PipelineRule, Rule } from "./rule.js";

/** Whether a stage is one of the programs that a line lists. A string says why the line does not settle it. */
type Match = boolean | string;

/** The stage's new text, or why the line does not settle it. */
type Step = Edit | string;

/** Options that make a program more than a filter of its input: it follows a file, or reads its patterns from one. */
const OTHER_JOB = new Map([
  ["tail", /^(-\w*[fF]|--f)/],
  ["grep", /^(-\w*f|--file\b(?!-))/],
  ["rg", /^(-\w*f|--file\b(?!-))/],
]);

function isOneOf(stage: Stage, programs: readonly string[]): Match {
  if (stage.kind !== "simple") return false;
  const first = stage.words[0]?.text ?? "";
  if (programs.includes(first) && stage.assignments.length === 0) {
    const option = stage.words.find(({ text }) => OTHER_JOB.get(first)?.test(unquote(text)));
    return option ? `the line does not say whether ${first} ${option.text.slice(0, 20)} counts as ${first}` : true;
  }
  const candidates = isTransparentWrapper(first) ? stage.words : stage.words.slice(0, 1);
  const hidden = candidates.map(({ text }) => programName(text)).find((name) => programs.includes(name));
  return hidden ? `the line does not say whether ${hidden} counts behind a path, quote, variable or wrapper` : false;
}

function isListed(stage: Stage, listed: string[] | "any", denied: string[]): Match {
  const isDenied = denied.length > 0 && isOneOf(stage, denied);
  return isDenied ? isDenied !== true && isDenied : listed === "any" || isOneOf(stage, listed);
}

function feedsConsumers({ stages }: Pipeline, { consumers, denied }: PipelineRule): Match {
  const matches = stages.slice(1).map((stage) => isListed(stage, consumers, denied.consumers));
  if (matches[0] === false) return false;
  if (matches.includes(false)) return "the line does not say whether another stage may follow the consumer";
  return matches.find((match) => match !== true) ?? true;
}

/** "Supported" is whatever RTK rewrites there, but never less than the programs that the line names. */
function asProducer(stage: SimpleCommand, command: string, rule: PipelineRule, frames: Frames): string | null {
  if (isOneOf(stage, rule.denied.producers) === true) return null;
  return isOneOf(stage, rule.producers) === true ? frames.alone(command) : frames.producer(command);
}

function pipelineSteps(pipeline: Pipeline, rule: PipelineRule | null, source: string, frames: Frames): Step[] {
  const { stages } = pipeline;
  const step = (stage: Stage | undefined, match: Match, rewrite = (_: SimpleCommand, x: string) => frames.alone(x)) => {
    const text = match && stage?.kind === "simple" ? rewrite(stage, slice(source, stage)) : null;
    if (!stage || text === null) return [];
    return [typeof match === "string" ? match : { start: stage.start, end: stage.end, text }];
  };
  const [first] = stages;
  const last = stages.at(-1);
  if (stages.length === 1 || !last) return step(first, true);
  if (!rule) return stages.flatMap((stage) => step(stage, "the line does not say what is rewritten in a pipeline"));
  return [
    ...step(first, feedsConsumers(pipeline, rule), (stage, command) => asProducer(stage, command, rule, frames)),
    ...step(last, isListed(last, rule.finals, rule.denied.finals)),
  ];
}

/** The compound commands whose inside the line says is not rewritten. Pipelines come outermost first. */
function hiddenCompounds(rule: Rule, { pipelines }: Shape): Set<Stage | null> {
  const hidden = new Set<Stage | null>();
  for (const { stages, parent } of pipelines)
    for (const stage of stages)
      if (stage.kind !== "simple" && (hidden.has(parent) || rule.effects[stage.kind] === "hides")) hidden.add(stage);
  return hidden;
}

/** What a fair reader of the line expects, segment by segment. */
export function expectByRule(rule: Rule, shape: Shape, frames: Frames): Expectation {
  if (shape.error) return { kind: "unsure", reason: `not valid bash: ${shape.error.message}` };
  const having = (effect: Effect) => shape.constructs.find(({ kind }) => rule.effects[kind] === effect);
  if (having("blocks")) return UNCHANGED;
  const hidden = hiddenCompounds(rule, shape);
  const steps = shape.pipelines.flatMap((pipeline) =>
    hidden.has(pipeline.parent) ? [] : pipelineSteps(pipeline, rule.pipeline, shape.text, frames),
  );
  const joined = steps.length > 0 && (having("joins") ?? having("leads"));
  const reason = joined
    ? `the line does not say where a segment ends in a ${joined.kind} call`
    : steps.find((step) => typeof step === "string");
  if (reason) return { kind: "unsure", reason };
  const edits = steps.filter((step) => typeof step !== "string");
  return rewriteOf(shape.text, applyEdits(shape.text, edits));
}
