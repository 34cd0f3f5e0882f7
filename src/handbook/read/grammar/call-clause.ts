import { type ConstructKind, constructRow } from "../../../shell/constructs.js";
import type { Effect } from "../../rule.js";
import { ANY, type StructureStatement } from "../../statement.js";
import { type Clause, type ClauseContext, type Predicate, predicateOf } from "./predicate.js";
import { find, has, type Phrase, without } from "./word-classes.js";

const EVERY_STAGE: StructureStatement[] = [
  { about: "producer", consumer: ANY, rewritten: true },
  { about: "middle", rewritten: true },
  { about: "final", rewritten: true },
];

function effectOf(construct: ConstructKind, { rewritten, segments }: Predicate, inside: boolean): Effect | null {
  const { operator, fragment, around } = constructRow(construct);
  if (operator) {
    if (segments === "first") return rewritten ? "leads" : null;
    return rewritten ? "splits" : segments ? "joins" : "blocks";
  }
  if (segments) return null;
  if (inside || !fragment) return around ? (rewritten ? "enters" : "hides") : null;
  return rewritten ? "allows" : "blocks";
}

function statementsOn(phrase: Phrase, predicate: Predicate, inside: boolean): (StructureStatement | null)[] {
  const { rewritten, segments } = predicate;
  if (phrase.kind === "pipeline") {
    if (segments) return segments === "each" && rewritten ? EVERY_STAGE : [null];
    return [rewritten ? null : { about: "only", scope: "pipeline" }];
  }
  return (phrase.constructs ?? []).map((construct) => {
    const effect = effectOf(construct, predicate, inside);
    return effect && { about: "construct", construct, effect };
  });
}

const VERBS = "not rewritten leftAlone bySegment firstSegment only too is pause and";
const SUBJECT = "[construct pipeline]";
const CONSTRUCT_CLAUSE = `^ (?: rest (?= .* bySegment))? (except? [nor inside ${VERBS}]*)
  ${SUBJECT} (?: [pause and slash nor]+ bySegment? inside? ${SUBJECT})* ([${VERBS}]*) $`;
const EXAMPLE_CLAUSE = `^ (?: inside? pipeline pause? | suchAs pause?)? ([except nor not rewritten leftAlone too is]*)
  example (?: [pause and nor]+ example)* pause? ([not rewritten leftAlone too is]*) $`;

/** "RTK rewrites A and B is not" is two clauses. */
const isTwoClauses = (before: string, after: string): boolean =>
  has(before, "[rewritten leftAlone]") && has(after, "[is not]");

/** A list of constructs with one predicate around it: "a call with $(...) or a heredoc is never rewritten". */
export function readConstructs(phrases: Phrase[], context: ClauseContext): Clause | null {
  const [all, before = "", after = ""] = find(phrases, CONSTRUCT_CLAUSE) ?? [];
  if (!all || isTwoClauses(before, after)) return null;
  const inside = has(before, "inside $");
  const said = predicateOf(without(before + after, "[except too is inside pause and]"), phrases, context);
  if (!said) return null;
  // In "chains go by segment unless they hold a heredoc", the exception is to being rewritten at all.
  const namesSeparator = phrases.some(({ constructs }) => constructs?.some((kind) => constructRow(kind).operator));
  const predicate = has(before, "^ except") && !namesSeparator ? { ...said, segments: undefined } : said;
  const subjects = phrases.filter((phrase) => has([phrase], SUBJECT));
  if (inside && has(subjects, "^ pipeline .")) return null;
  const statements = subjects.flatMap((phrase) => statementsOn(phrase, predicate, inside));
  return statements.every((statement) => statement !== null) ? { statements, predicate } : null;
}

/** Whole commands with their answer: "`git diff | head` is rewritten", or "becomes `rtk git diff | head`". */
export function readExamples(clause: Phrase[], context: ClauseContext): Clause | null {
  const isCommand = ({ kind, text }: Phrase): boolean => kind === "program" && text.includes(" ") && !context.piped;
  const phrases = clause.map((phrase): Phrase => (isCommand(phrase) ? { ...phrase, kind: "example" } : phrase));
  const commands = phrases.flatMap(({ kind, text }) => (kind === "example" ? [text] : []));
  const [command = "", becomes] = commands;
  if (has(phrases, "^ example becomes example $")) {
    const statements: StructureStatement[] = [{ about: "example", command, rewritten: true, becomes }];
    return { statements, predicate: { rewritten: true, negated: false } };
  }
  const [, before = "", after = ""] = find(phrases, EXAMPLE_CLAUSE) ?? [];
  if (before + after === "" || isTwoClauses(before, after)) return null;
  const predicate = predicateOf(without(before + after, "[except too is]"), clause, context);
  if (!predicate || (predicate.segments && !predicate.rewritten)) return null;
  const { rewritten } = predicate;
  return { statements: commands.map((command) => ({ about: "example", command, rewritten })), predicate };
}
