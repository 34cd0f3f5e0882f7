import type { Permission } from "../agents/rules/host.js";
import type { Location } from "../base/paths.js";
import type { Fault, Observation } from "../checks/check.js";
import { type Finding, type FindingKind, isBreak } from "../checks/index.js";
import type { Case, Input } from "../corpus/input.js";
import type { ProbeRun } from "../probes/run.js";
import { type Answer, type Answers, type Expectation, sameReply, textOf, UNCHANGED } from "../rtk/reply.js";
import { constructKinds } from "../shell/classify.js";
import type { ConstructKind } from "../shell/constructs.js";

/** One distinct command with its answers and findings, as `--json` and the library give it. */
export interface Result {
  command: string;
  source: Location | null;
  constructs: ConstructKind[];
  predicted: Expectation;
  handbook: Expectation;
  actual: Answer;
  check: Answer | null;
  findings: Finding[];
  /** The prediction is RTK's own answer to a lone command, so it counts in no accuracy figure. */
  lone: boolean;
  /** For a transcript's command: why segments that RTK rewrites on their own are left alone here, each cause once. */
  missed: string[];
  /** With rules: what the host does with the call, without RTK and with it. */
  permission?: { typed: Permission; rewritten: Permission };
  /** Of a probe whose rewrite was run. */
  run?: ProbeRun;
}

/** A result with what only reports need. */
export interface Examined extends Result {
  input: Input;
  baseline: Answers | null;
  misses?: Observation["missed"];
  /** Kept only with the need `reasons`, since a large run could not hold them all. */
  observation?: Observation;
}

const NOT_ASKED: Expectation = { kind: "unsure", reason: "not asked" };

/** One at a time, so that a large run holds no second copy. */
export function* publicResults(results: Examined[]): Generator<Result> {
  for (const { input: _input, baseline: _baseline, misses: _misses, observation: _observation, ...result } of results)
    yield result;
}

/** What a saved case expects. A broken rewrite fails a case by itself, and any sound answer should pass. */
export const expectationOf = ({ actual, findings }: Result): Case["expected"] =>
  findings.some(isBreak) ? null : actual;

export function accept(kind: FindingKind, fault: Fault, cases: Case[], known?: Map<string, string>): Finding {
  const reason =
    cases.flatMap((one) => one.known).find(({ cause }) => cause === fault.cause)?.reason ?? known?.get(fault.cause);
  return reason === undefined ? { kind, ...fault, known: false } : { kind, ...fault, known: true, reason };
}

/** Equal values share one object, since a large run holds all its results. */
export function resultOf(seen: Observation, findings: Finding[], lists: Map<string, string[]>): Examined {
  const { input, parsed, actual, check = null, prediction, rulings } = seen;
  const own = actual.kind === "rewritten" ? { kind: actual.kind, text: actual.text } : UNCHANGED;
  const shared = (expected: Expectation = NOT_ASKED): Expectation =>
    expected.kind === own.kind && textOf(expected) === textOf(own) ? own : expected;
  const sharedList = <T extends string>(list: T[]): T[] => {
    const key = list.join();
    if (!lists.has(key)) lists.set(key, list);
    return lists.get(key) as T[];
  };
  return {
    command: input.command,
    source: input.source,
    constructs: sharedList(constructKinds(parsed)),
    predicted: shared(prediction?.expectation),
    handbook: shared(seen.handbook),
    actual,
    check: check?.evidence === actual.evidence && !actual.decision && sameReply(check, actual) ? actual : check,
    findings,
    lone: prediction?.lone ?? false,
    missed: sharedList([...new Set(seen.missed?.map(({ cause }) => cause))]),
    permission: rulings ? { typed: rulings.typed.permission, rewritten: rulings.rewritten.permission } : undefined,
    run: seen.run ?? undefined,
    input,
    baseline: seen.baseline ?? null,
    misses: seen.missed?.length ? seen.missed : undefined,
    observation: seen.reasons && seen,
  };
}
