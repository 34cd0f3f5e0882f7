import type { Statement } from "../statement.js";
import { lettersOf, type Phrase } from "./tokens.js";

/** What a clause says of its subjects. */
export interface Predicate {
  rewritten: boolean;
  /** It speaks of segments: each one, or the first alone. */
  segments?: "each" | "first";
  /** It has a "not" or a "never". */
  negated: boolean;
}

export interface Clause {
  statements: Statement[];
  predicate: Predicate;
}

/** What went before, which a clause such as "but not gh" leans on. */
export interface Context {
  previous?: Clause;
  /** The sentence speaks of pipelines. */
  piped: boolean;
}

const FORMS: [RegExp, Omit<Predicate, "negated">][] = [
  [/^(v|nl+)$/, { rewritten: true }],
  [/^(nv|vn|l+|nvl+|l+nv|ovn|von)$/, { rewritten: false }],
  [/^(vs+|s+vs*|s+)$/, { rewritten: true, segments: "each" }],
  [/^n(vs+|s+)$/, { rewritten: false, segments: "each" }],
  [/^(otv|vot|tvo|nsotv)$/, { rewritten: true, segments: "first" }],
];

/** A clause with no verb of its own takes the last one: the same, or turned round. */
function elliptic(tokens: Phrase[], { previous }: Context): Predicate | null {
  if (!previous) return null;
  const letters = lettersOf(tokens);
  const same = previous.predicate;
  const opposite = { ...same, rewritten: !same.rewritten, negated: !same.negated };
  if (letters.startsWith("-")) return /[nj]/.test(letters) ? null : opposite;
  if (letters.startsWith("j")) return same.negated ? same : /j.*j/.test(letters) ? opposite : null;
  if (/^n[^n]*$/.test(letters)) return /^(not|never)$/i.test(tokens[0]?.text ?? "") ? opposite : null;
  if (/^[^n]+(bnb?|nb)[uip]*$/.test(letters)) return same.negated ? same : opposite;
  if (letters.includes("n")) return null;
  if (letters.includes("u")) return same;
  if (letters.startsWith("o")) return same.rewritten ? null : opposite;
  return letters.endsWith("b") && same.negated ? opposite : null;
}

/** `verbs` are the letters of the predicate alone. */
export function predicateOf(verbs: string, tokens: Phrase[], context: Context): Predicate | null {
  if (/^[nj]?$/.test(verbs)) return elliptic(tokens, context);
  const letters = verbs.replace(/^j/, "n");
  const form = FORMS.find(([pattern]) => pattern.test(letters))?.[1];
  return form && tokens[0]?.letter !== "-" ? { ...form, negated: letters.includes("n") } : null;
}
