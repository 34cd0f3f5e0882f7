import { programOf } from "./programs.js";
import type { Sentence } from "./read.js";
import type { PipelineRule, Rule } from "./rule.js";
import { ANY, type Statement } from "./statement.js";

/** What the statements, taken together, say is rewritten in a pipeline. */
export function pipelineRuleOf(statements: Statement[]): PipelineRule {
  const producers = statements.filter((statement) => statement.about === "producer");
  const finals = statements.flatMap((statement) => (statement.about === "final" ? [statement] : []));
  const listed = <T extends { rewritten: boolean }>(
    from: T[],
    name: (statement: T) => string | undefined,
  ): string[] => [
    ...new Set(
      from.flatMap((statement) => (statement.rewritten && name(statement) ? [programOf(name(statement) ?? "")] : [])),
    ),
  ];
  const denied = producers.filter(({ rewritten }) => !rewritten);
  const consumers = listed(producers, ({ consumer }) => consumer);
  const feedsAny = producers.some(
    ({ consumer, rewritten }) => rewritten && (consumer ? consumer === ANY : consumers.length === 0),
  );
  const finalPrograms = listed(finals, ({ program }) => program);
  return {
    consumers: feedsAny ? "any" : consumers,
    producers: [...new Set(["git", ...listed(producers, ({ program }) => program)])],
    finals: finalPrograms.length === 0 && finals.some(({ rewritten }) => rewritten) ? "any" : finalPrograms,
    denied: {
      producers: denied.flatMap(({ program }) => program ?? []),
      consumers: denied.flatMap(({ program, consumer }) => (program ? [] : (consumer ?? []))),
      finals: finals.flatMap(({ program, rewritten }) => (rewritten ? [] : (program ?? []))),
    },
  };
}

export function ruleOf(sentences: Sentence[]): Rule {
  const rule: Rule = { effects: {}, pipeline: null, words: {} };
  for (const { text, statements } of sentences) {
    for (const statement of statements) {
      if (statement.about === "construct") {
        rule.effects[statement.construct] ??= statement.effect;
        rule.words[statement.construct] ??= text;
      } else if (statement.about === "only" || (statement.about !== "example" && statement.rewritten)) {
        rule.words.pipeline ??= text;
      }
    }
  }
  return rule.words.pipeline ? { ...rule, pipeline: pipelineRuleOf(sentences.flatMap((s) => s.statements)) } : rule;
}
