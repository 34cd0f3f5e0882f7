import { programOf } from "../programs.js";
import type { HandbookRule, PipelineRule, Programs } from "../rule.js";
import { ANY, type Sentence, type StructureStatement } from "../statement.js";

const PLACES = ["producer", "middle", "final"] as const;

/**
 * The places in a pipeline of which a statement tells everything. "A final grep is rewritten" is read as a complete
 * list, so it covers all three. "gh is not" denies one program, and covers none.
 */
function completedBy(statement: StructureStatement): PipelineRule["complete"] {
  if (statement.about === "construct" || statement.about === "example") return [];
  if (statement.about === "only") return statement.scope === "pipeline" ? [...PLACES] : [statement.scope];
  if (statement.rewritten) return [...PLACES];
  const consumer = statement.about === "producer" && statement.consumer !== ANY && statement.consumer;
  return statement.program || consumer ? [] : [statement.about];
}

/**
 * Turns statements into lists: which programs are rewritten as a producer, in the middle and at the end of a pipeline,
 * and which are not.
 */
export function pipelineRuleOf(statements: StructureStatement[]): PipelineRule {
  type OnStage = { program?: string; consumer?: string };
  const on = (place: (typeof PLACES)[number], rewritten: boolean): OnStage[] =>
    statements.flatMap((said) => (said.about === place && said.rewritten === rewritten ? [said] : []));
  const names = (from: OnStage[], key: keyof OnStage): string[] => from.flatMap((said) => said[key] ?? []);
  // `tail -f` is listed both as it stands and as `tail`.
  const programs = (from: OnStage[], key: keyof OnStage): string[] => [
    ...new Set([...names(from, key).map(programOf), ...names(from, key)]),
  ];
  const listed = (from: OnStage[], key: keyof OnStage): Programs =>
    from.length > 0 && (names(from, key).length === 0 || names(from, key).includes(ANY)) ? "any" : programs(from, key);
  const deniedProducers = on("producer", false);
  return {
    consumers: listed(on("producer", true), "consumer"),
    producers: [...new Set(["git", ...programs(on("producer", true), "program")])],
    finals: listed(on("final", true), "program"),
    middles: listed(on("middle", true), "program"),
    denied: {
      producers: names(deniedProducers, "program"),
      consumers: names(
        deniedProducers.filter(({ program }) => !program),
        "consumer",
      ),
      finals: names(on("final", false), "program"),
      middles: names(on("middle", false), "program"),
    },
    complete: PLACES.filter((place) => statements.some((said) => completedBy(said).includes(place))),
  };
}

export function ruleOf(sentences: Sentence[]): HandbookRule {
  const pipeline = pipelineRuleOf(sentences.flatMap(({ statements }) => statements));
  const rule: HandbookRule = { effects: {}, pipeline, examples: [], words: {} };
  for (const { text, statements } of sentences) {
    for (const statement of statements) {
      if (statement.about === "example") rule.examples.push({ ...statement, sentence: text });
      else rule.words[statement.about === "construct" ? statement.construct : "pipeline"] ??= text;
      if (statement.about === "construct") rule.effects[statement.construct] ??= statement.effect;
    }
  }
  return rule;
}
