import type { OutputForecast } from "../model/output/forecast.js";
import { type Evidence, type Expectation, sameReply, textOf, UNCHANGED } from "../rtk/reply.js";
import { constructKinds } from "../shell/classify.js";
import type { Case } from "../subjects/commands/input.js";
import type { FaultOf, Subject } from "./check.js";
import { type CommandFinding, type Finding, type FindingKind, isBreak, isGap } from "./index.js";
import type { Remedy } from "./remedy.js";
import type { CommandAnswers, CommandRecord, Observation } from "./snapshot.js";

/** A finding as `--json` and the library give it, inside its command's result. */
export type ResultFinding = Omit<Finding, "subject" | "details" | "concern" | "remedies"> & {
  /** Null if one was looked for, and none was found. Where several go together, this is the first. */
  remedy?: Remedy | null;
};

/** One distinct command with its answers and findings, as `--json` and the library give it. */
export interface Result extends CommandAnswers {
  findings: ResultFinding[];
}

/** The same, with what only reports need. */
export interface Examined extends CommandRecord {
  findings: CommandFinding[];
}

const NOT_ASKED: Expectation = { kind: "unsure", reason: "not asked" };

export const resultFinding = ({
  subject: _subject,
  details: _details,
  concern: _concern,
  remedies,
  ...finding
}: Finding): ResultFinding => (remedies ? { ...finding, remedy: remedies[0] ?? null } : finding);

/** One at a time, so that a large run holds no second copy. */
export function* publicResults(results: Examined[]): Generator<Result> {
  for (const { input: _input, baseline: _baseline, misses: _misses, observation: _observation, ...result } of results)
    yield { ...result, findings: result.findings.map(resultFinding) };
}

/**
 * What a saved case expects: RTK's answer today. The case of a broken rewrite expects nothing, so that it fails now and
 * passes once RTK gives any sound answer.
 */
export const expectationOf = ({ actual, findings }: Examined): Case["expected"] =>
  findings.some(isBreak) ? null : actual;

/** Makes a fault a finding. It is known if one of the cases about its command, or else the config file, accepts its cause. */
export function accept<S extends Subject>(
  kind: FindingKind,
  fault: FaultOf<S>,
  known?: Map<string, string>,
  cases: Case[] = [],
): Finding<S> {
  const reason =
    cases.flatMap((one) => one.known).find(({ cause }) => cause === fault.cause)?.reason ?? known?.get(fault.cause);
  return reason === undefined ? { kind, ...fault, known: false } : { kind, ...fault, known: true, reason };
}

const withoutFaults = ({ faults: _faults, ...forecast }: OutputForecast): Examined["output"] => forecast;

/** What is kept of an observation, with no findings yet. Equal values share one object, which saves a large run memory. */
export function resultOf(seen: Observation, lists: Map<string, string[]>): Examined {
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
    findings: [],
    lone: prediction?.lone ?? false,
    missed: sharedList([...new Set(seen.missed?.map(({ cause }) => cause))]),
    permission: rulings
      ? {
          typed: rulings.typed.permission,
          rewritten: rulings.rewritten.permission,
          why: { typed: rulings.typed.why, rewritten: rulings.rewritten.why },
        }
      : undefined,
    run: input.call?.run ?? undefined,
    output: seen.output && withoutFaults(seen.output),
    input,
    baseline: seen.baseline ?? null,
    misses: seen.missed?.length ? seen.missed : undefined,
    observation: seen.reasons && seen,
  };
}

/** The results, and then the others. A command that is in both stands once, with what each found. */
export function mergeResults(results: Examined[], others: Examined[] = []): Examined[] {
  const left = new Map(others.map((one) => [one.command, one]));
  const merged = results.map((result) => {
    const other = left.get(result.command);
    left.delete(result.command);
    const isNew = (one: Finding): boolean => isGap(one) || !result.findings.some(({ cause }) => cause === one.cause);
    return other
      ? {
          ...result,
          run: other.run ?? result.run,
          output: other.output ?? result.output,
          findings: [...result.findings, ...other.findings.filter(isNew)],
        }
      : result;
  });
  return [...merged, ...left.values()];
}

export function countEvidence(results: readonly Pick<Result, "actual">[]): Record<Evidence, number> {
  const counts = { alone: 0, batch: 0, inferred: 0 };
  for (const { actual } of results) counts[actual.evidence]++;
  return counts;
}
