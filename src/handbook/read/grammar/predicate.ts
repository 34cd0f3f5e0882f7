import type { StructureStatement } from "../../statement.js";
import { has, type Phrase } from "./word-classes.js";

/** What a clause says of its subjects. */
export interface Predicate {
  rewritten: boolean;
  /** It speaks of segments: each one, or the first alone. */
  segments?: "each" | "first";
  /** It has a "not" or a "never". */
  negated: boolean;
}

export interface Clause {
  statements: StructureStatement[];
  predicate: Predicate;
}

/** What went before, which a clause such as "but not gh" leans on. */
export interface ClauseContext {
  previous?: Clause;
  /** The sentence speaks of pipelines. */
  piped: boolean;
}

const FORMS: [pattern: string, Omit<Predicate, "negated">][] = [
  ["rewritten | not leftAlone+", { rewritten: true }],
  ["not rewritten leftAlone* | rewritten not | leftAlone+ (not rewritten)?", { rewritten: false }],
  ["(only rewritten | rewritten only) not", { rewritten: false }],
  ["rewritten? bySegment+ | bySegment+ rewritten bySegment*", { rewritten: true, segments: "each" }],
  ["not rewritten? bySegment+", { rewritten: false, segments: "each" }],
  ["(not bySegment)? only firstSegment rewritten", { rewritten: true, segments: "first" }],
  ["rewritten only firstSegment | firstSegment rewritten only", { rewritten: true, segments: "first" }],
];

/** A clause with no verb of its own, such as "but not gh", takes the last one: the same, or turned round. */
function borrowedPredicate(phrases: Phrase[], { previous }: ClauseContext): Predicate | null {
  if (!previous) return null;
  const same = previous.predicate;
  const opposite = { ...same, rewritten: !same.rewritten, negated: !same.negated };
  const reads = (pattern: string): boolean => has(phrases, pattern);
  if (reads("^ except")) return reads("[not nor]") ? null : opposite;
  if (reads("^ nor")) return same.negated ? same : reads("nor .* nor") ? opposite : null;
  if (reads("^ not [^ not]* $")) return /^(not|never)$/i.test(phrases[0]?.text ?? "") ? opposite : null;
  if (reads("^ [^ not]+ (is not is? | not is) [too inside pipeline]* $")) return same.negated ? same : opposite;
  if (reads("not")) return null;
  if (reads("too")) return same;
  if (reads("^ only")) return same.rewritten ? null : opposite;
  return reads("is $") && same.negated ? opposite : null;
}

/** `verbs` are the classes of the predicate alone. */
export function predicateOf(verbs: string, phrases: Phrase[], context: ClauseContext): Predicate | null {
  if (has(verbs, "^ [not nor]? $")) return borrowedPredicate(phrases, context);
  const form = FORMS.find(([pattern]) => has(verbs, `^ (${pattern.replaceAll("not", "(not | ^ nor)")}) $`))?.[1];
  return form && !has(phrases, "^ except") ? { ...form, negated: has(verbs, "not | ^ nor") } : null;
}
