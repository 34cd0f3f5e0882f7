import { formOf, type Named } from "../constructs.js";
import type { Effect } from "../rule.js";
import { ANY, type Statement } from "../statement.js";
import { type Clause, type Context, type Predicate, predicateOf } from "./predicate.js";
import { lettersOf, type Phrase } from "./tokens.js";

const EVERY_STAGE: Statement[] = [
  { about: "producer", consumer: ANY, rewritten: true },
  { about: "middle", rewritten: true },
  { about: "final", rewritten: true },
];

function effectOf(construct: Named, { rewritten, segments }: Predicate, inside: boolean): Effect | null {
  const { operator, fragment, around } = formOf(construct);
  if (operator) {
    if (segments === "first") return rewritten ? "leads" : null;
    return rewritten ? "splits" : segments ? "joins" : "blocks";
  }
  if (segments) return null;
  if (inside || !fragment) return around ? (rewritten ? "enters" : "hides") : null;
  return rewritten ? "allows" : "blocks";
}

function statementsOn(token: Phrase, predicate: Predicate, inside: boolean): (Statement | null)[] {
  const { rewritten, segments } = predicate;
  if (token.letter === "p") {
    if (segments) return segments === "each" && rewritten ? EVERY_STAGE : [null];
    return [rewritten ? null : { about: "only", scope: "pipeline" }];
  }
  return (token.constructs ?? []).map((construct) => {
    const effect = effectOf(construct, predicate, inside);
    return effect && { about: "construct", construct, effect };
  });
}

/** A list of constructs with one predicate around it: "a call with $(...) or a heredoc is never rewritten". */
export function readConstructs(tokens: Phrase[], context: Context): Clause | null {
  const shape = /^(?:e(?=.*s))?(-?[jnvlstoubi,&]*)([cp](?:[,&/j]+s?i?[cp])*)([nvlstoub,&]*)$/.exec(lettersOf(tokens));
  if (!shape) return null;
  const [, before = "", , after = ""] = shape;
  // "RTK rewrites A and B is not" is two clauses.
  if (/[vl]/.test(before) && /[bn]/.test(after)) return null;
  const inside = before.endsWith("i");
  const said = predicateOf((before + after).replace(/[-ubi,&]/g, ""), tokens, context);
  if (!said) return null;
  // In "chains go by segment unless they hold a heredoc", the exception is to being rewritten at all.
  const isException =
    before.startsWith("-") && !tokens.some(({ constructs }) => constructs?.some((c) => formOf(c).operator));
  const predicate = isException ? { ...said, segments: undefined } : said;
  const subjects = tokens.filter(({ letter }) => letter === "c" || letter === "p");
  if (inside && subjects.length > 1 && subjects[0]?.letter === "p") return null;
  const statements = subjects.flatMap((token) => statementsOn(token, predicate, inside));
  return statements.every((statement) => statement !== null) ? { statements, predicate } : null;
}

/** Whole commands with their fate: "`git diff | head` is rewritten", or "becomes `rtk git diff | head`". */
export function readExamples(tokens: Phrase[], context: Context): Clause | null {
  const isCommand = ({ letter, text }: Phrase): boolean =>
    letter === "x" || (letter === "g" && text.includes(" ") && !context.piped);
  const letters = tokens.map((token) => (isCommand(token) ? "x" : token.letter)).join("");
  const commands = tokens.filter(isCommand).map(({ text }) => text);
  const [command = "", becomes] = commands;
  if (letters === "x>x") {
    const statements: Statement[] = [{ about: "example", command, rewritten: true, becomes }];
    return { statements, predicate: { rewritten: true, negated: false } };
  }
  const [, before = "", after = ""] = /^(?:i?p,?|:,?)?([-jnvlub]*)x(?:[,&j]+x)*,?([nvlub]*)$/.exec(letters) ?? [];
  if (before + after === "" || (/[vl]/.test(before) && /[bn]/.test(after))) return null;
  const predicate = predicateOf((before + after).replace(/[-ub]/g, ""), tokens, context);
  if (!predicate || (predicate.segments && !predicate.rewritten)) return null;
  const { rewritten } = predicate;
  return { statements: commands.map((command) => ({ about: "example", command, rewritten })), predicate };
}
