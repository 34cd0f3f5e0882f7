import { type ConstructKind, constructRow } from "../../shell/constructs.js";
import { asFilter, asSource, COMMON_FILTERS, PROGRAMS, programOf } from "../programs.js";
import type { Effect, PipelineRule } from "../rule.js";
import { ANY, type StructureStatement } from "../statement.js";
import type { Question, Verifier } from "./question.js";

/** The questions that decide one statement. */
export interface Trial {
  /** All must pass. */
  witnesses: Question[];
  /** Each differs from a witness in just the point at issue, and should get the other answer. One of each group must. */
  controls: Question[][];
  /** Unless this passes, the questions use a program wrongly and decide nothing. */
  premise?: Question;
}

/** The rest of the paragraph, against which "only" and "supported" are read. */
export interface ParagraphScope extends PipelineRule {
  /** The paragraph speaks of supported producers in general, and not of named ones alone. */
  anyProducer: boolean;
  /** Programs in clauses that were not read, which may be listed there. */
  unsettled: string[];
}

type Expect = Question["expect"];

const question = (command: string, expect: Expect): Question => ({ command, expect });
const pipe = (source: string, filters: string[], expect: Expect): Question =>
  question([source, ...filters.map(asFilter)].join(" | "), expect);
const unlisted = (listed: string[] | "any"): string[] =>
  listed === "any" ? [] : COMMON_FILTERS.filter((filter) => !listed.includes(filter));

function constructTrial(construct: ConstructKind, effect: Effect, { control, producer }: Verifier): Trial {
  const { fragment, operator, around = "%" } = constructRow(construct);
  if (effect === "hides" || effect === "enters") {
    const inside = (command: string, expect: boolean): Question => question(around.replace("%", command), expect);
    const enters = effect === "enters";
    return {
      witnesses: [inside(control, enters)],
      controls: [[enters ? inside("echo a", false) : question(control, true)]],
    };
  }
  if (operator) {
    const both = (expect: Expect): Question => question(control + operator + producer, expect);
    const second = (expect: Expect): Question => question(`cd /tmp${operator}${control}`, expect);
    const quoted = question(`echo "a${operator}${control}"`, false);
    if (effect === "splits") return { witnesses: [both([true, true]), second([null, true])], controls: [[quoted]] };
    const first = effect === "joins" ? null : effect === "leads";
    return { witnesses: [both([first, false]), second([null, false])], controls: [[question(control, true)]] };
  }
  // In a segment of its own, the construct shows whether it stops the whole call.
  const calls = (word: string | undefined, expect: boolean): Question[] =>
    [`${control} ${word}`, `${control} && echo ${word}`].map((command) => question(command, expect));
  return effect === "blocks"
    ? { witnesses: calls(fragment, false), controls: [calls("a", true)] }
    : { witnesses: calls(fragment, true).slice(0, 1), controls: [[question(`echo ${fragment}`, false)]] };
}

function onlyTrial(end: "pipeline" | "producer" | "final", scope: ParagraphScope, { producer }: Verifier): Trial {
  const settled = (program: string): boolean => !scope.unsettled.includes(program);
  const others = unlisted(scope.consumers).filter(settled);
  const [consumer] = scope.consumers === "any" ? ["head"] : scope.consumers;
  const strangers = scope.anyProducer ? [] : ["ls", "cargo"].filter((name) => !scope.producers.includes(name));
  const producers = [
    ...others.map((filter) => pipe(producer, [filter], [false])),
    ...(consumer ? others.slice(-1).map((filter) => pipe(producer, [filter, consumer], [false])) : []),
  ];
  const finals = unlisted(scope.finals)
    .filter(settled)
    .map((filter) => pipe(producer, [filter], [null, false]));
  const rest = [
    ...(scope.middles.length > 0 ? [] : [pipe(producer, ["grep", "sort"], [null, false])]),
    ...strangers.filter(settled).map((name) => pipe(asSource(name), [consumer ?? "head"], [false])),
  ];
  const witnesses = { producer: producers, final: finals, pipeline: [...producers, ...finals, ...rest] }[end];
  return { witnesses, controls: [[question(producer, true)]] };
}

function producerTrial(
  statement: StructureStatement & { about: "producer" },
  scope: ParagraphScope,
  verifier: Verifier,
): Trial {
  const { program, consumer, rewritten } = statement;
  const source = program && program !== "git" ? asSource(program) : verifier.producer;
  const any = COMMON_FILTERS.filter((filter) => !scope.denied.consumers.includes(filter));
  const listed = scope.consumers === "any" || scope.consumers.length === 0 ? ["head"] : scope.consumers;
  const feedsAny = consumer === ANY || (!consumer && !program && scope.consumers === "any");
  const consumers = feedsAny ? any : consumer ? [consumer] : listed.slice(0, 1);
  const witnesses = consumers.map((filter) => pipe(source, [filter], [rewritten]));
  const premise = program && !PROGRAMS.includes(programOf(program)) ? question(source, true) : undefined;
  if (rewritten) {
    const others = program ? [] : unlisted(scope.consumers).map((filter) => pipe(source, [filter], [false]));
    return {
      witnesses,
      controls: [others.length > 0 ? others : [pipe("echo a", consumers.slice(0, 1), [false])]],
      premise,
    };
  }
  if (!program && (!consumer || feedsAny)) return onlyTrial("producer", scope, verifier);
  const supported = listed.map((filter) => pipe(verifier.producer, [filter], [true]));
  const alone = question(source, true);
  // If the paragraph lists no consumer, the control is the command alone.
  const isFlat = (!program || source === verifier.producer) && scope.consumers.length === 0;
  return { witnesses, controls: isFlat ? [[alone]] : [supported, [alone]], premise };
}

function stageTrial(
  statement: StructureStatement & { about: "final" | "middle" },
  scope: ParagraphScope,
  verifier: Verifier,
): Trial {
  const { about, program, rewritten } = statement;
  const at = (filter: string, expect: boolean, place = about): Question =>
    pipe(verifier.producer, place === "final" ? [filter] : [filter, "sort"], [null, expect]);
  if (about === "final" && !program && !rewritten) return onlyTrial("final", scope, verifier);
  const listed = about === "middle" ? ["grep"] : scope.finals === "any" ? ["grep", "wc"] : scope.finals;
  const programs = program ? [program] : listed.filter((name) => !scope.denied.finals.includes(name));
  const witnesses = programs.map((filter) => at(filter, rewritten));
  const [name = "grep"] = programs;
  const controls = rewritten
    ? [at(name, false, "middle"), at("echo a", false)]
    : [at("grep", true, "final"), question(asSource(name), true)];
  return { witnesses, controls: [controls] };
}

export function trialOf(statement: StructureStatement, scope: ParagraphScope, verifier: Verifier): Trial {
  switch (statement.about) {
    case "construct":
      return constructTrial(statement.construct, statement.effect, verifier);
    case "only":
      return onlyTrial(statement.scope, scope, verifier);
    case "producer":
      return producerTrial(statement, scope, verifier);
    case "example": {
      const { command, rewritten, becomes } = statement;
      return { witnesses: [{ command, expect: rewritten, becomes }], controls: [] };
    }
    default:
      return stageTrial(statement, scope, verifier);
  }
}
