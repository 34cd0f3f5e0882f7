import { byText, groupBy, shortestFirst } from "../base/lists.js";
import { type Finding, isBreak, needsAction } from "../compare/result.js";
import { type Agreement, type Tally, tally } from "../compare/summary.js";
import type { HeardCall, Standing } from "./hear.js";

/** The calls that share a cause. */
export interface Cause {
  cause: string;
  calls: number;
  /** The shortest. */
  example: HeardCall;
}

/** Every figure counts calls, so a command that was typed twice counts twice. */
export interface Summary {
  calls: number;
  rewritten: number;
  /** Calls in which some segment lost a rewrite to the structure around it. */
  missed: number;
  broken: number;
  causes: Cause[];
  findings: (Cause & { finding: Finding })[];
  handbook: Agreement;
  recorded: Record<Standing, number>;
  /** Each command once, the most frequent first. */
  differences: Cause[];
  evidence: Tally["evidence"];
}

export const SHOWN_DIFFERENCES = 5;

/** The most frequent first. A call counts once under each of its causes. */
export function byCause(calls: HeardCall[], causesOf: (call: HeardCall) => string[]): Cause[] {
  const pairs = calls.flatMap((call) => [...new Set(causesOf(call))].map((cause) => ({ cause, call })));
  const shorter = (a: HeardCall, b: HeardCall): HeardCall => (shortestFirst(a.command, b.command) <= 0 ? a : b);
  return [...groupBy(pairs, ({ cause }) => cause)]
    .map(([cause, members]) => ({
      cause,
      calls: members.length,
      example: members.map(({ call }) => call).reduce(shorter),
    }))
    .sort(
      (a, b) => b.calls - a.calls || a.example.command.length - b.example.command.length || byText(a.cause, b.cause),
    );
}

const isBroken = ({ result }: HeardCall): boolean => result.findings.some(isBreak);

/** What concerns the team. The faults of the prediction and of `hook check` are for `test`. */
function findingsOf(calls: HeardCall[]): Summary["findings"] {
  const nameOf = ({ kind, cause, severity }: Finding): string => `${kind} ${cause} ${severity}`;
  const told = ({ result }: HeardCall): Finding[] =>
    result.findings.filter(({ kind }) => kind === "broken-rewrite" || kind === "handbook-wrong");
  return byCause(calls, (call) => told(call).map(nameOf))
    .map((group) => {
      const finding = told(group.example).find((found) => nameOf(found) === group.cause) as Finding;
      return { ...group, cause: finding.cause, finding };
    })
    .sort((a, b) => Number(needsAction(b.finding)) - Number(needsAction(a.finding)));
}

export function summarize(calls: HeardCall[]): Summary {
  const { rewritten, handbook, evidence } = tally(calls.map(({ result }) => result));
  const recorded = { same: 0, differs: 0, absent: 0, unknown: 0 };
  for (const { standing } of calls) recorded[standing]++;
  return {
    calls: calls.length,
    rewritten,
    missed: calls.filter(({ result }) => result.missed.length > 0).length,
    broken: calls.filter(isBroken).length,
    causes: byCause(calls, ({ result }) => result.missed),
    findings: findingsOf(calls),
    handbook,
    recorded,
    differences: byCause(calls, ({ command, standing }) => (standing === "differs" ? [command] : [])),
    evidence,
  };
}

export function examplesOf(calls: HeardCall[]): HeardCall[] {
  const { causes, findings, differences } = summarize(calls);
  return [...causes, ...findings, ...differences.slice(0, SHOWN_DIFFERENCES)].map(({ example }) => example);
}
