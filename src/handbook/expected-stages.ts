import type { Frames } from "../rtk/frames.js";
import { type Edit, slice } from "../shell/edit.js";
import type { Pipeline, SimpleCommand, Stage } from "../shell/parsed-command.js";
import { programName, unquote } from "../shell/word.js";
import { isTransparentWrapper } from "../shell/wrappers.js";
import { asFilter, asSource } from "./programs.js";
import { type HandbookRule, type PipelineRule, type Programs, REFERENCE_RULE } from "./rule.js";

/**
 * Whether a stage is one of the programs that the RTK paragraph lists. A string says why the paragraph does not settle
 * it.
 */
type Match = boolean | string;

/** Options that make a program more than a filter of its input: it follows a file, or reads its patterns from one. */
const OTHER_JOB = new Map([
  ["tail", /^(-\w*[fF]|--f)/],
  ["grep", /^(-\w*f|--file\b(?!-))/],
  ["rg", /^(-\w*f|--file\b(?!-))/],
]);

/** The paragraph may name a program with arguments, as in `tail -f`. */
function isOneOf(stage: Stage, programs: readonly string[]): Match {
  if (stage.kind !== "simple" || programs.length === 0) return false;
  const words = stage.words.map(({ text }) => text);
  const [first = ""] = words;
  if (programs.some((name) => name.includes(" ") && `${words.join(" ")} `.startsWith(`${name} `))) return true;
  if (programs.includes(first) && stage.assignments.length === 0) {
    const option = words.find((word) => OTHER_JOB.get(first)?.test(unquote(word)));
    return option ? `the RTK paragraph does not say whether ${first} ${option.slice(0, 20)} counts as ${first}` : true;
  }
  const hidden = (isTransparentWrapper(first) ? words : [first])
    .map(programName)
    .find((name) => programs.includes(name));
  return hidden
    ? `the RTK paragraph does not say whether ${hidden} counts behind a path, quote, variable or wrapper`
    : false;
}

function isListed(stage: Stage, listed: Programs, denied: string[]): Match {
  const isDenied = isOneOf(stage, denied);
  return isDenied ? isDenied !== true && isDenied : listed === "any" || isOneOf(stage, listed);
}

function feedsConsumers({ stages }: Pipeline, { consumers, denied }: PipelineRule): Match {
  const matches = stages.slice(1).map((stage) => isListed(stage, consumers, denied.consumers));
  if (matches[0] === false) return false;
  if (matches.includes(false)) return "the RTK paragraph does not say whether another stage may follow the consumer";
  return matches.find((match) => match !== true) ?? true;
}

interface StageAnswers {
  text: string;
  frames: Frames;
  /** What a simple command becomes where nothing around it stands in the way. */
  rewrite(command: SimpleCommand): string | null;
}

/** Each stage's new text, or why the paragraph does not settle it. */
export function stageSteps(
  pipeline: Pipeline,
  line: HandbookRule,
  { text, frames, rewrite }: StageAnswers,
): (Edit | string)[] {
  const { stages } = pipeline;
  const rule = line.pipeline;
  const { denied, complete } = rule;
  const placeAt = (index: number): PipelineRule["complete"][number] =>
    index === 0 ? "producer" : index === stages.length - 1 ? "final" : "middle";
  const isDenied = (stage: Stage, index: number): boolean =>
    isOneOf(stage, denied[`${placeAt(index)}s`]) === true || (index === 1 && isOneOf(stage, denied.consumers) === true);
  const speaksOfThis = stages.some((stage, index) => complete.includes(placeAt(index)) || isDenied(stage, index));

  // A program that a team's paragraph names must be rewritten there, even if RTK has no rule for it at all.
  const named = (stage: SimpleCommand, listed: Programs, usual: (name: string) => string): string | null => {
    const name = stage.words[0]?.text ?? "";
    const lacksRule = line !== REFERENCE_RULE && listed !== "any" && name !== "git" && !frames.alone(usual(name));
    return rewrite(stage) ?? (lacksRule ? `rtk ${slice(text, stage)}` : null);
  };
  const expectationAt = (stage: SimpleCommand, index: number): [Match, () => string | null] => {
    const place = placeAt(index);
    const source = slice(text, stage);
    if (stages.length === 1) return [true, () => rewrite(stage)];
    if (!speaksOfThis) return ["the RTK paragraph does not say what is rewritten in a pipeline", () => rewrite(stage)];
    if (place !== "producer") {
      const listed = rule[`${place}s`];
      if (!complete.includes(place)) return [!isDenied(stage, index), () => frames.stage(source, place).text];
      return [isListed(stage, listed, denied[`${place}s`]), () => named(stage, listed, asFilter)];
    }
    if (isDenied(stage, 0) || isOneOf(stages[1] as Stage, denied.consumers) === true) return [false, () => null];
    // Where the paragraph says nothing of the producer, the producer is taken to be as RTK makes it.
    const rest = text.slice(stages[1]?.start, pipeline.end);
    if (!complete.includes(place)) return [true, () => frames.producer(source, { consumer: rest })];
    // "Supported" is whatever RTK rewrites there, but never less than the programs that the paragraph names.
    const isNamed = isOneOf(stage, rule.producers) === true;
    return [
      feedsConsumers(pipeline, rule),
      () => (isNamed ? named(stage, rule.producers, asSource) : frames.producer(source)),
    ];
  };
  return stages.flatMap((stage, index) => {
    if (stage.kind !== "simple") return [];
    const [match, expected] = expectationAt(stage, index);
    const result = match ? expected() : null;
    return result === null
      ? []
      : [typeof match === "string" ? match : { start: stage.start, end: stage.end, text: result }];
  });
}
