import type { Span } from "../shell/shape.js";
import type { Layout } from "./layout.js";
import type { Profile, Reach } from "./profile.js";
import { TRAITS, type Trait } from "./traits.js";

export interface Blocker extends Span {
  trait: Trait;
  reach: Reach;
}

/** Each occurrence of a trait that this binary does not pass over. */
export function findBlockers(layout: Layout, profile: Profile): Blocker[] {
  return TRAITS.flatMap((trait) => {
    const reach = profile[trait.name] ?? "unknown";
    return reach === "nothing" ? [] : trait.find(layout).map(({ start, end }) => ({ start, end, trait, reach }));
  });
}

/** The first trait with this reach. */
export function findBlocker(layout: Layout, profile: Profile, reach: Reach): Blocker | undefined {
  for (const trait of TRAITS) {
    const [span] = profile[trait.name] === reach ? trait.find(layout) : [];
    if (span) return { start: span.start, end: span.end, trait, reach };
  }
  return undefined;
}

/** The part of the text whose segments the blocker keeps from being rewritten, if it reaches past its own. */
export function blockedSpan({ reach, start }: Blocker, { lines, shape }: Layout): Span | undefined {
  const whole = { start: 0, end: shape.text.length };
  const line = (): Span => lines.findLast((candidate) => candidate.start <= start) ?? whole;
  if (reach === "call") return whole;
  if (reach === "line") return line();
  if (reach === "rest-of-call") return { start, end: whole.end };
  return reach === "rest-of-line" ? { start, end: line().end } : undefined;
}
