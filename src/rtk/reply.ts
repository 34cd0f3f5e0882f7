import type { Decision } from "../hosts/rules/host.js";
import type { Classify } from "../shell/classify.js";
import { sameReading } from "../shell/reading.js";

/** What RTK does with one command. `decision` is what the hook tells the host, if it tells it anything. */
export type Reply = ({ kind: "rewritten"; text: string } | { kind: "unchanged" } | { kind: "denied" }) & {
  decision?: Decision | null;
};

/** `alone`: asked by itself. `batch`: asked among others in one call. `inferred`: not asked. */
export type Evidence = "alone" | "batch" | "inferred";

export type Answer = Reply & { decision: Decision | null; evidence: Evidence };

/** What the predictor or a handbook line expects of RTK. */
export type Expectation =
  { kind: "rewritten"; text: string } | { kind: "unchanged" } | { kind: "unsure"; reason: string };

export const UNCHANGED = { kind: "unchanged" } as const;

const NO_REWRITE = {
  alone: { kind: "unchanged", decision: null, evidence: "alone" },
  batch: { kind: "unchanged", decision: null, evidence: "batch" },
  inferred: { kind: "unchanged", decision: null, evidence: "inferred" },
} as const;

export const withEvidence = (reply: Reply, evidence: Evidence): Answer =>
  reply.kind === "unchanged" && !reply.decision
    ? NO_REWRITE[evidence]
    : { ...reply, decision: reply.decision ?? null, evidence };

/** An echo of the command is no rewrite. */
export const rewriteOf = (command: string, text: string): { kind: "rewritten"; text: string } | typeof UNCHANGED =>
  text === command ? UNCHANGED : { kind: "rewritten", text };

export const textOf = (reply: Reply | Expectation): string | null => (reply.kind === "rewritten" ? reply.text : null);

export const sameReply = (a: Reply, b: Reply): boolean => a.kind === b.kind && textOf(a) === textOf(b);

export const sameDecision = (a: Reply, b: Reply): boolean => (a.decision ?? null) === (b.decision ?? null);

/** How often `rtk` stands in a text as a word of its own, and not in a path such as `smartkit/`. */
export const countRtk = (text: string): number => text.match(/(?<![\w./-])rtk(?=\s)/g)?.length ?? 0;

/** Whether a command may call RTK itself, by its name or by a path. */
export const namesRtk = (text: string): boolean => /(?<![\w.-])rtk\s/.test(text);

/** The two would run the same thing, spacing aside. An unsure expectation disagrees with nothing. */
export function agree(command: string, a: Reply | Expectation, b: Reply | Expectation, classify: Classify): boolean {
  if (a.kind === "unsure" || b.kind === "unsure") return true;
  const [left, right] = [textOf(a) ?? command, textOf(b) ?? command];
  return left === right || sameReading(classify(left), classify(right));
}

export function describeAnswer(answer: Reply | Expectation | null | undefined): string {
  if (!answer) return "not asked";
  return answer.kind === "unsure" ? `unsure: ${answer.reason}` : (textOf(answer) ?? answer.kind);
}

/** The answers of RTK's hook and of its dry run (`hook check`) to one command. `check` is null if it was not asked. */
export interface Answers {
  hook: Reply | Answer;
  check: Reply | null;
}

/** Whether RTK may run in a command's place: the hook rewrites the call, or it is typed with `rtk`. */
export const goesThroughRtk = (command: string, { kind }: Reply): boolean =>
  kind === "rewritten" || (kind === "unchanged" && namesRtk(command));
