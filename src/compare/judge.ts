import type { Asker } from "../answers/asker.js";
import type { Case, Input } from "../corpus/input.js";
import type { Rule } from "../handbook/rule.js";
import { type Answer, type Expectation, sameReply, textOf, UNCHANGED } from "../rtk/reply.js";
import { constructKinds } from "../shell/classify.js";
import { caseFault, modelFault, surfaceFault } from "./faults.js";
import { handbookFaults } from "./handbook-faults.js";
import type { Finding, Result } from "./result.js";
import { findBreaks } from "./same-program/index.js";
import { agree, type Voices } from "./voices.js";

/** One distinct command with all that was heard about it. */
export interface Hearing {
  source: Input["source"];
  cases: Case[];
  voices: Voices;
  actual: Answer;
  check: Answer | null;
}

export interface JudgeOptions {
  exact?: boolean;
  rule: Rule;
  /** Causes accepted everywhere, each with its reason. */
  known?: Map<string, string>;
}

export function accept<F extends { cause: string }>(
  fault: F,
  cases: Case[],
  known: JudgeOptions["known"],
): F & Pick<Finding, "known" | "reason"> {
  const reason =
    cases.flatMap((one) => one.known).find(({ cause }) => cause === fault.cause)?.reason ?? known?.get(fault.cause);
  return reason === undefined ? { ...fault, known: false } : { ...fault, known: true, reason };
}

export async function judge(
  asker: Asker,
  hearings: Hearing[],
  { rule, exact, known }: JudgeOptions,
): Promise<Result[]> {
  const { classify } = asker;
  const disputes = hearings.filter(
    ({ voices, actual }) => !agree(voices.shape.text, voices.handbook, actual, classify),
  );
  const faults = await handbookFaults(asker, rule, disputes, exact);
  const disputed = new Map(disputes.map((hearing, index) => [hearing, faults.slice(index, index + 1)]));
  const lists = new Map<string, unknown[]>();
  const shareList = <T extends string>(list: T[]): T[] => {
    const key = list.join();
    if (!lists.has(key)) lists.set(key, list);
    return lists.get(key) as T[];
  };
  return hearings.map((hearing) => {
    const { source, cases, voices, actual, check } = hearing;
    const { shape, prediction, handbook, missed } = voices;
    const command = shape.text;
    const found = [
      ...cases.flatMap((one) => caseFault(command, one, actual, classify)),
      ...modelFault(voices, actual, classify),
      ...(disputed.get(hearing) ?? []),
      ...surfaceFault(command, actual, check, classify),
      ...findBreaks(shape, actual.kind === "rewritten" ? classify(actual.text) : shape, classify, asker.rtk.config),
    ];
    // Equal values share one object, since a large run holds all its results.
    const own = actual.kind === "rewritten" ? { kind: actual.kind, text: actual.text } : UNCHANGED;
    const shared = (voice: Expectation): Expectation =>
      voice.kind === own.kind && textOf(voice) === textOf(own) ? own : voice;
    return {
      command,
      source,
      constructs: shareList(constructKinds(shape)),
      predicted: shared(prediction.expectation),
      handbook: shared(handbook),
      actual,
      check: check?.evidence === actual.evidence && sameReply(check, actual) ? actual : check,
      findings: found.map((fault) => accept(fault, cases, known)),
      lone: prediction.lone,
      missed: shareList(missed),
    };
  });
}
