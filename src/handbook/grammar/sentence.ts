import type { Statement } from "../statement.js";
import { arrange } from "./arrange.js";
import { readConstructs, readExamples } from "./call-clause.js";
import { isNoClaim } from "./mood.js";
import { readPipeline } from "./pipeline-clause.js";
import { type Clause, type Context, predicateOf } from "./predicate.js";
import { lettersOf, meaningful, type Phrase, trimPauses } from "./tokens.js";

/** A statement, or the tokens of a clause that was not read. */
export type Part = Statement | Phrase[];

interface Reading {
  parts: Part[];
  /** The last clause, if it was read. */
  last?: Clause;
}

/** An aside that narrows its clause, which then cannot be read without it. */
const QUALIFIER =
  /^\W*(only|unless|except|if|when|whenever|before|after|since|from|until|on|in|for|with|without|as of|up to)\b/i;

function readAside({ inner = [] }: Phrase, host: Clause, piped: boolean): Part[] {
  const tokens = trimPauses(inner.filter(({ letter }, at) => letter !== ":" || (at > 0 && at < inner.length - 1)));
  if (!/^x([,&;]+x)*$/.test(lettersOf(tokens))) return readClauses(tokens, { previous: host, piped }).parts;
  const { rewritten, segments } = host.predicate;
  // A bare example shares the fate of its clause, if the clause speaks of just one.
  const isMixed = host.statements.some((said) => "rewritten" in said && said.rewritten !== rewritten);
  if (isMixed || (segments && !rewritten)) return [inner];
  return tokens
    .filter(({ letter }) => letter === "x")
    .map(({ text }) => ({ about: "example", command: text, rewritten }));
}

/** One subject list with one predicate, and its asides. */
function readSimple(tokens: Phrase[], context: Context): Reading | null {
  if (isNoClaim(tokens)) return null;
  const words = trimPauses(meaningful(tokens).filter(({ letter }) => letter !== "(")).filter(
    // "A heredoc such as <<EOF" and "command substitution $(...)" name one thing twice.
    ({ constructs }, at, all) => !constructs || String(constructs) !== String(all[at - 1]?.constructs),
  );
  const clause = readConstructs(words, context) ?? readExamples(words, context) ?? readPipeline(words, context);
  if (!clause) return null;
  const asides = tokens
    .filter(({ letter }) => letter === "(")
    .map((aside) => ({ aside, parts: readAside(aside, clause, context.piped) }));
  if (asides.some(({ aside, parts }) => QUALIFIER.test(aside.text) && parts.some(Array.isArray))) return null;
  return { parts: [...clause.statements, ...asides.flatMap(({ parts }) => parts)], last: clause };
}

/** "A call is rewritten", ahead of "unless it holds a heredoc". */
function readPreamble(tokens: Phrase[], context: Context): Reading | null {
  const letters = lettersOf(meaningful(tokens));
  const predicate = tokens[0]?.letter === "_" && /^b?vb?$/.test(letters) ? predicateOf("v", tokens, context) : null;
  return predicate && { parts: [], last: { statements: [], predicate } };
}

/** Clauses joined by commas and conjunctions, which also join lists. Null unless one way to split them stands out. */
function readJoined(tokens: Phrase[], context: Context, budget: { tries: number }): Reading | null {
  if (budget.tries-- <= 0) return null;
  const whole = readSimple(tokens, context);
  if (whole) return whole;
  const ways = [...lettersOf(tokens).matchAll(/[,&]+|(?<![,&])(?=[-j])/g)].flatMap(({ 0: gap, index }) => {
    const [left, right] = [tokens.slice(0, index), tokens.slice(index + gap.length)];
    const first = readSimple(left, context) ?? (right[0]?.letter === "-" ? readPreamble(left, context) : null);
    const rest = first && readJoined(right, { ...context, previous: first.last }, budget);
    const isStrong =
      gap.length > 1 || /^[^,&]/.test(tokens[index]?.letter ?? "") || /^[^,\w]/.test(tokens[index]?.text ?? "");
    return rest ? [{ isStrong, parts: [...first.parts, ...rest.parts], last: rest.last }] : [];
  });
  const best = ways.length > 1 ? ways.filter(({ isStrong }) => isStrong) : ways;
  return best.length === 1 && budget.tries > 0 ? (best[0] ?? null) : null;
}

const MAX_TRIES = 200;

/** Reads each clause of a sentence, up to a semicolon or a "but", by itself. */
export function readClauses(sentence: Phrase[], context: Context): Reading {
  const tokens = arrange(sentence);
  const parts: Part[] = [];
  let { previous } = context;
  for (const { 0: letters, index } of lettersOf(tokens).matchAll(/[^;]+/g)) {
    const clause = trimPauses(tokens.slice(index, index + letters.length));
    if (clause.length === 0) continue;
    const reading = readJoined(clause, { ...context, previous }, { tries: MAX_TRIES });
    parts.push(...(reading?.parts ?? [clause]));
    previous = reading?.last;
  }
  return { parts, last: previous };
}
