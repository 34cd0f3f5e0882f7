// The grammar of the RTK paragraph. Its vocabulary is closed, so a clause with one unknown word is left unread. An example:
//
//   A call with $(...) or a heredoc is never rewritten, but 2>&1 is fine.
//
// 1. phrases.ts looks the words up in grammars/handbook-words.txt, and gives each phrase a class. Less the fillers:
//      construct and construct is not rewritten pause clauseEnd construct is rewritten
// 2. arrange.ts puts unusual word orders into the usual one, and this file splits the clauses at each `clauseEnd`.
// 3. mood.ts sets aside an order to the reader, such as "Never use heredocs".
// 4. call-clause.ts and pipeline-clause.ts match a clause's classes against patterns (word-classes.ts has their syntax),
//    and predicate.ts tells whether it affirms or denies the rewrite.
//
// That gives three statements: `command-substitution` blocks, `heredoc` blocks, and `redirect-descriptor` allows.

import type { StructureStatement } from "../../statement.js";
import { arrange } from "./arrange.js";
import { readConstructs, readExamples } from "./call-clause.js";
import { statesNothing } from "./mood.js";
import { readPipeline } from "./pipeline-clause.js";
import type { Clause, ClauseContext } from "./predicate.js";
import { findAll, has, meaningful, type Phrase, trimPauses } from "./word-classes.js";

/** A statement, or the phrases of a clause that was not read. */
export type ClausePart = StructureStatement | Phrase[];

interface Reading {
  parts: ClausePart[];
  /** The last clause, if it was read. */
  last?: Clause;
}

/** An aside in brackets that limits its clause, such as "(only in CI)". If the aside is unread, so is the clause. */
const QUALIFIER =
  /^\W*(only|unless|except|if|when|whenever|before|after|since|from|until|on|in|for|with|without|as of|up to)\b/i;

function readAside({ inner = [] }: Phrase, host: Clause, piped: boolean): ClausePart[] {
  const phrases = trimPauses(inner.filter(({ kind }, at) => kind !== "suchAs" || (at > 0 && at < inner.length - 1)));
  if (!has(phrases, "^ example ([pause and clauseEnd]+ example)* $"))
    return readClauses(phrases, { previous: host, piped }).parts;
  const { rewritten, segments } = host.predicate;
  // A bare example is rewritten or not as its clause says, unless the clause says both.
  const isMixed = host.statements.some((said) => "rewritten" in said && said.rewritten !== rewritten);
  if (isMixed || (segments && !rewritten)) return [inner];
  return phrases
    .filter(({ kind }) => kind === "example")
    .map(({ text }) => ({ about: "example", command: text, rewritten }));
}

/** One subject list with one predicate, and its asides. */
function readSimple(phrases: Phrase[], context: ClauseContext): Reading | null {
  if (statesNothing(phrases)) return null;
  const words = trimPauses(meaningful(phrases).filter(({ kind }) => kind !== "aside")).filter(
    // "A heredoc such as <<EOF" and "command substitution $(...)" name one thing twice.
    ({ constructs }, at, all) => !constructs || String(constructs) !== String(all[at - 1]?.constructs),
  );
  const clause = readConstructs(words, context) ?? readExamples(words, context) ?? readPipeline(words, context);
  if (!clause) return null;
  const asides = phrases
    .filter(({ kind }) => kind === "aside")
    .map((aside) => ({ aside, parts: readAside(aside, clause, context.piped) }));
  if (asides.some(({ aside, parts }) => QUALIFIER.test(aside.text) && parts.some(Array.isArray))) return null;
  return { parts: [...clause.statements, ...asides.flatMap(({ parts }) => parts)], last: clause };
}

/**
 * Accepts "A call is rewritten", which states nothing by itself, so that a following "unless it holds a heredoc" has a
 * predicate to turn round.
 */
function readPreamble(phrases: Phrase[]): Reading | null {
  if (!has(phrases, "^ filler") || !has(meaningful(phrases), "^ is? rewritten is? $")) return null;
  return { parts: [], last: { statements: [], predicate: { rewritten: true, negated: false } } };
}

/** Clauses joined by commas and conjunctions, which also join lists. Null unless one way to split them stands out. */
function readJoined(phrases: Phrase[], context: ClauseContext, budget: { tries: number }): Reading | null {
  if (budget.tries-- <= 0) return null;
  const whole = readSimple(phrases, context);
  if (whole) return whole;
  const ways = findAll(phrases, "[pause and]+ | (?<! [pause and]) (?= [except nor])").flatMap(({ 0: gap, index }) => {
    const [left, right] = [phrases.slice(0, index), phrases.slice(index + gap.length)];
    const first = readSimple(left, context) ?? (has(right, "^ except") ? readPreamble(left) : null);
    const rest = first && readJoined(right, { ...context, previous: first.last }, budget);
    const isStrong = gap.length !== 1 || /^[^,\w]/.test(phrases[index]?.text ?? "");
    return rest ? [{ isStrong, parts: [...first.parts, ...rest.parts], last: rest.last }] : [];
  });
  const best = ways.length > 1 ? ways.filter(({ isStrong }) => isStrong) : ways;
  return best.length === 1 && budget.tries > 0 ? (best[0] ?? null) : null;
}

const MAX_TRIES = 200;

/** Reads each clause of a sentence, up to a semicolon or a "but", by itself. */
export function readClauses(sentence: Phrase[], context: ClauseContext): Reading {
  const phrases = arrange(sentence);
  const parts: ClausePart[] = [];
  let { previous } = context;
  for (const { 0: classes, index } of findAll(phrases, "[^ clauseEnd]+")) {
    const clause = trimPauses(phrases.slice(index, index + classes.length));
    if (clause.length === 0) continue;
    const reading = readJoined(clause, { ...context, previous }, { tries: MAX_TRIES });
    parts.push(...(reading?.parts ?? [clause]));
    previous = reading?.last;
  }
  return { parts, last: previous };
}
