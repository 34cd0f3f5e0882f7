import type { Statement } from "../statement.js";
import { readConstructs, readExamples } from "./call-clause.js";
import { readPipeline, trimPauses } from "./pipeline-clause.js";
import { type Clause, type Context, predicateOf } from "./predicate.js";
import { lettersOf, type Token } from "./tokens.js";

/** A statement, or the tokens of a clause that was not read. */
export type Part = Statement | Token[];

interface Reading {
  parts: Part[];
  /** The last clause, if it was read. */
  last?: Clause;
}

/** An order to the reader is policy, whatever it is about. */
const IMPERATIVE =
  /^(?:(?:never|always|only|just|do|not|n't|also|then) )*(?:re-?write|leave|skip|split|pass|run|use|touch|pipe|feed|end|start|begin|block|stop|prevent|disable|keep|bypass|turn|include|have|get|separate|chain|redirect)(?: (?!operators?|separators?)|$)/i;

/** An aside that narrows its clause, which then cannot be read without it. */
const QUALIFIER =
  /^\W*(only|unless|except|if|when|whenever|before|after|since|from|until|on|in|for|with|without|as of|up to)\b/i;

function isImperative(tokens: Token[]): boolean {
  const setting = /^(?:[i_]+[pc],)?/.exec(lettersOf(tokens))?.[0] ?? "";
  const words = tokens.slice(setting.length).map(({ text }) => text);
  return IMPERATIVE.test(words.join(" "));
}

const isAside = ({ letter }: Token): boolean => letter === "(";
const meaningful = (tokens: Token[]): Token[] => tokens.filter(({ letter }) => letter !== "_");

/** Puts lists in brackets into their clause, and examples after "such as" into brackets. */
function arrangeAsides(tokens: Token[]): Token[] {
  const inlined = tokens.flatMap((token, index): Token[] => {
    const inner = meaningful(token.inner ?? []);
    const letters = lettersOf(inner);
    const host = meaningful(tokens.slice(0, index)).at(-1)?.letter ?? "";
    if (/^:?c([,&/]+c)*$/.test(letters) && host === "c") {
      return [{ ...token, letter: "/" }, ...inner.filter(({ letter }) => letter !== ":")];
    }
    if (!/^:?g([,&/]+g)*$/.test(letters)) return [token];
    if (host === "r") return letters.startsWith(":") ? inner : [{ ...token, letter: ":" }, ...inner];
    return /[zk]/.test(host) ? inner.filter(({ letter }) => letter !== ":") : [token];
  });
  const match = /(?:,?:[_,]*|(?<=[gc].*[vls]_*),)x(?:>x|(?:[,&]+x)*)(?!(?:[,&]+x)*_*[bvln>])/.exec(lettersOf(inlined));
  if (!match) return inlined;
  const inner = trimPauses(inlined.slice(match.index, match.index + match[0].length));
  const aside: Token = { letter: "(", text: "", start: inner[0]?.start ?? 0, end: inner.at(-1)?.end ?? 0, inner };
  return arrangeAsides(inlined.toSpliced(match.index, match[0].length, aside));
}

function readAside({ inner = [] }: Token, host: Clause, piped: boolean): Part[] {
  const tokens = trimPauses(inner[0]?.letter === ":" ? inner.slice(1) : inner);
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
function readSimple(tokens: Token[], context: Context): Reading | null {
  if (isImperative(tokens)) return null;
  const words = trimPauses(meaningful(tokens).filter((token) => !isAside(token))).filter(
    // "A heredoc such as <<EOF" and "command substitution $(...)" name one thing twice.
    ({ constructs }, at, all) => !constructs || String(constructs) !== String(all[at - 1]?.constructs),
  );
  const clause = readConstructs(words, context) ?? readExamples(words, context) ?? readPipeline(words, context);
  if (!clause) return null;
  const asides = tokens.filter(isAside).map((aside) => ({ aside, parts: readAside(aside, clause, context.piped) }));
  if (asides.some(({ aside, parts }) => QUALIFIER.test(aside.text) && parts.some(Array.isArray))) return null;
  return { parts: [...clause.statements, ...asides.flatMap(({ parts }) => parts)], last: clause };
}

/** "A call is rewritten", ahead of "unless it holds a heredoc". */
function readPreamble(tokens: Token[], context: Context): Reading | null {
  const letters = lettersOf(meaningful(tokens));
  const predicate = tokens[0]?.letter === "_" && /^b?vb?$/.test(letters) ? predicateOf("v", tokens, context) : null;
  return predicate && { parts: [], last: { statements: [], predicate } };
}

/** Clauses joined by commas and conjunctions, which also join lists. Null unless one way to split them stands out. */
function readJoined(tokens: Token[], context: Context, budget: { tries: number }): Reading | null {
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
export function readClauses(sentence: Token[], context: Context): Reading {
  const tokens = arrangeAsides(sentence);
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
