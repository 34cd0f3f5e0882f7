import type { Reach } from "../model/profile.js";
import { describeReason, type Obstacle } from "../model/reasons.js";
import { slice } from "../shell/edit.js";
import type { Shape } from "../shell/shape.js";
import type { Reason } from "./own-reason.js";

const REACH: Partial<Record<Reach, string>> = {
  call: "blocks the whole call",
  line: "blocks this whole line",
  "rest-of-line": "blocks the rest of this line",
  "rest-of-call": "blocks the rest of the call",
  segment: "hides the command right after it",
};

/** A message, given the blamed text, and the label of its underline if it has one. */
const IN_PIPELINE: Record<string, [(blamed: string) => string, string?]> = {
  "unsafe-consumer": [
    (blamed) => `\`${blamed}\` is an unsafe consumer: it would read RTK's filtered output`,
    "an unsafe consumer",
  ],
  "unpiped-only": [() => "RTK rewrites this producer only outside a pipe", "this pipe keeps the producer as it is"],
  "no-producers": [
    () => "this release rewrites a command only outside a pipe, never as a pipeline's producer",
    "this pipe keeps the producer as it is",
  ],
  "stderr-pipe": [() => "`|&` blocks this pipeline", "`|&` blocks this pipeline"],
  "middle-stage": [() => "RTK leaves the middle of a pipeline alone"],
  "final-stage": [() => "RTK does not rewrite this as a pipeline's final stage"],
  "odd-final-stage": [() => "RTK rewrites this program as a pipeline's final stage, but not with these options"],
  "inside-compound": [
    () => "RTK does not see the first command of a function's body or of a case's arm",
    "this hides the command right after it",
  ],
};

export function obstacleReason({ text }: Shape, { cause, blame, reach }: Obstacle): Reason {
  const blamed = slice(text, blame);
  const [message, label] = IN_PIPELINE[cause] ?? [];
  const start = blame.start + blamed.length - blamed.trimStart().length;
  const span = blamed.trim() ? { start, end: start + blamed.trim().length } : { start: blame.start, end: blame.end };
  if (message) return { cause, message: message(blamed.slice(0, 60)), blame: label ? { ...span, label } : undefined };
  const words = `${describeReason(cause)} ${REACH[reach ?? "call"]}`;
  return { cause, message: words, blame: { ...span, label: words } };
}
