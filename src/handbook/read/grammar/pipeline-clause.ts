import { isFilter } from "../../programs.js";
import { ANY, type StructureStatement } from "../../statement.js";
import { type Clause, type ClauseContext, predicateOf } from "./predicate.js";
import { find, findAll, has, type Phrase, trimPauses, without } from "./word-classes.js";

const GROUP = "program (?: slash program)*";
// One conjunction closes a list, so "cat, head or tail, or grep as the last stage" splits in one place only.
const LIST = `${GROUP} (?: (?: pause ${GROUP})+ (?: pause? [and nor] ${GROUP})? | (?: [and nor] ${GROUP})*)`;
const PRODUCER = `(?: (?: producer+ (?: pause? suchAs | pause (?= [program slash and]+ pause feeds))? | suchAs)
  (?<named> ${LIST})? producer? (?: pause? except (?<denied> ${LIST}))?
  | (?<first> ${LIST}) (?: pause? and rest producer | producer*))`;
// A last stage is a consumer when it is the condition on a producer: "if it is head, the producer is rewritten".
const INTO = `(?: feeds | feeds? consumer | (?<= producer | producer pause? only) final | ^ final (?= .* producer $)
  | (?<= [producer only]) (?= [program pause and slash]+ consumer)) feeds?`;
const FEEDS = `(?: (?: (?<= producer) pause? and | pause)? (?<only> only)? ${INTO} only? (?<consumers> ${LIST})
  consumer? only? (?: pause? producer)? | pause? (?<any> whatever) (?<but> rest | except ${LIST})?)`;

const ITEMS = {
  producer: `^ (?= .* [producer feeds whatever]) ${PRODUCER}? ${FEEDS}? $`,
  final: `^ (?: final+ pause? (?<only> only)? (?<named> ${LIST})? (?: pause? final)?
    | (?<first> ${LIST}) (?<sole> only)? final+) $`,
  middle: `^ (?: middle (?<named> ${LIST})? | (?<first> ${LIST}) middle) $`,
};
const SEARCHER = /^(\w*grep|rg|ag|ack)\b/;

/** One subject of a pipeline clause, such as "a producer feeding cat or head" or "a final grep". */
function readItem(phrases: Phrase[], rewritten: boolean): StructureStatement[] | null {
  for (const about of ["producer", "final", "middle"] as const) {
    const match = find(phrases, ITEMS[about]);
    if (!match) continue;
    const { only, sole, any, but } = match.groups ?? {};
    const list = (group: string): string[] => programsIn(phrases.slice(...(match.indices?.groups?.[group] ?? [0, 0])));
    const orAny = (names: string[]): (string | undefined)[] => (names.length > 0 ? names : [undefined]);
    const named = [...list("named"), ...list("first")];
    if (sole || (only && !rewritten))
      return sole && rewritten ? named.map((program) => ({ about, program, rewritten })) : null;
    const limit: StructureStatement[] = only && about !== "middle" ? [{ about: "only", scope: about }] : [];
    if (
      about === "final" &&
      /^(?:end|finish|terminat)\w* (?:in|with)$/i.test(phrases[0]?.text ?? "") &&
      named.length > 0
    ) {
      // "A pipeline ending in head is rewritten" names no stage, and means the producer.
      const isStage = (program: string): boolean => SEARCHER.test(program) || phrases.at(-1)?.kind === "final";
      const roleOf = (program: string): StructureStatement =>
        isStage(program) ? { about, program, rewritten } : { about: "producer", consumer: program, rewritten };
      return [...named.map(roleOf), ...(only ? [{ about: "only", scope: "pipeline" } as const] : [])];
    }
    if (about !== "producer") return [...orAny(named).map((program) => ({ about, program, rewritten })), ...limit];
    if (but) {
      // "One feeding anything but head is left alone" lists the consumers.
      const listed = list("but").map((consumer): StructureStatement => ({ about, consumer, rewritten: true }));
      return rewritten || named.length > 0 ? null : [...listed, { about: "only", scope: about }];
    }
    // "A producer such as git" speaks of every supported one.
    const programs = has(phrases, "suchAs | producer pause program | rest producer")
      ? [undefined, ...named]
      : orAny(named);
    const consumers = any ? [ANY] : orAny(list("consumers"));
    return [
      ...programs.flatMap((program) => consumers.map((consumer) => ({ about, program, consumer, rewritten }))),
      ...list("denied").map((program) => ({ about, program, rewritten: !rewritten })),
      ...limit,
    ];
  }
  return null;
}

const programsIn = (phrases: Phrase[]): string[] =>
  phrases.filter(({ kind }) => kind === "program").map(({ text }) => text);

/** Every way to read the phrases as at most `most` items. If `isStrict`, only a conjunction closes a list. */
function readItems(phrases: Phrase[], rewritten: boolean, most: number, isStrict: boolean): StructureStatement[][] {
  const whole = readItem(phrases, rewritten);
  if (whole || most === 1) return whole ? [whole] : [];
  return findAll(phrases, "[pause and nor]+ only?").flatMap(({ 0: gap, index }) => {
    if (isStrict && (has(gap, "^ pause $") || has(phrases.slice(0, index), "program pause program $"))) return [];
    // In "no producer, only a final grep", a new clause starts.
    const first = has(gap, "only $") ? null : readItem(phrases.slice(0, index), rewritten);
    const rests = first ? readItems(phrases.slice(index + gap.length), rewritten, most - 1, isStrict) : [];
    return rests.map((rest) => [...(first ?? []), ...rest]);
  });
}

/** "But not gh" denies a producer, "but not sed" a consumer or a final stage: whichever was spoken of. */
function readBare(programs: string[], rewritten: boolean, { previous, piped }: ClauseContext): StructureStatement[][] {
  const spoken = (about: string): boolean => previous?.statements.some((said) => said.about === about) ?? false;
  // In "feeding head, but head is not", it is head that is not rewritten.
  if (previous?.statements.some((said) => said.about === "producer" && programs.includes(said.consumer ?? "")))
    return [];
  if (!piped || (programs.some(isFilter) && !spoken("final") && !spoken("producer"))) return [];
  const roleOf = (program: string): StructureStatement => {
    if (!isFilter(program)) return { about: "producer", program, rewritten };
    const isFinal = spoken("final") && (!spoken("producer") || SEARCHER.test(program));
    return isFinal ? { about: "final", program, rewritten } : { about: "producer", consumer: program, rewritten };
  };
  return [programs.map(roleOf)];
}

function readSubjects(items: Phrase[], rewritten: boolean, context: ClauseContext): StructureStatement[][] {
  if (has(items, `^ ${LIST} $`)) return readBare(programsIn(items), rewritten, context);
  // In "a final grep is rewritten, but not its producer", the producer is the one that feeds grep.
  const isItsProducer = items.length === 1 && items[0]?.text === "its producer" && !rewritten;
  const finals = (context.previous?.statements ?? []).flatMap((said) => (said.about === "final" && said.program) || []);
  if (isItsProducer && finals.length > 0)
    return [finals.map((consumer) => ({ about: "producer", consumer, rewritten }))];
  // The fewest items win, so that a list of programs is not torn apart.
  for (const most of [2, 3]) {
    const ways = readItems(items, rewritten, most, false);
    if (ways.length > 0) return ways.length === 1 ? ways : readItems(items, rewritten, most, true);
  }
  return [];
}

const ROLES = `^ (only)? (?: ${LIST} too? is (not)? is? too? ([producer consumer]) too?
  | ([producer consumer]) [is pause] (only)? ${LIST}) $`;

/** "sed is a consumer", "gh is no such producer", "the consumers are cat and head". */
function readRoles(phrases: Phrase[]): Clause | null {
  const match = find(phrases, ROLES);
  if (!match) return null;
  const [, only, not, roleAfter, roleBefore, onlyThese] = match;
  const isConsumer = has(roleAfter ?? roleBefore ?? "", "consumer");
  const rewritten = !not;
  const statements = programsIn(phrases).map(
    (name): StructureStatement => ({ about: "producer", [isConsumer ? "consumer" : "program"]: name, rewritten }),
  );
  if (only || onlyThese) {
    if (!isConsumer || not) return null;
    statements.push({ about: "only", scope: "producer" });
  }
  return { statements, predicate: { rewritten, negated: !rewritten } };
}

const leaveOut = (phrases: Phrase[], classes: string): Phrase[] =>
  phrases.filter((phrase) => !has([phrase], `[${classes}]`));

const VERBS = "not rewritten leftAlone";
// The verb stands before its subjects, after them, or ahead of a condition: "a producer is rewritten if it feeds head".
const VERB_PLACES = `^ [except nor only]? is? [${VERBS} is]* pause? [^ ${VERBS}]* leftAlone* $
  | ^ [nor not]? [^ ${VERBS}]* [${VERBS}] [${VERBS} is]* (and is? [${VERBS}]+)?
    ((pause? [only feeds final program whatever consumer] | pause? and is? [feeds consumer]) [^ ${VERBS}]* | producer)? $`;
const NAMES_ROLE =
  "program too? is not? is? [producer consumer] | ^ only? [producer consumer] [is pause] only? program";
// In "feeding head, even gh" and "feeding head, and git is a producer", a new clause starts.
const STARTS_CLAUSE = "program is not? [producer consumer] | program [pause and]+ too program";

/** What is rewritten in a pipeline, and what is not. */
export function readPipeline(clause: Phrase[], context: ClauseContext): Clause | null {
  const phrases = trimPauses(leaveOut(clause, "inside pipeline"));
  const classes = without(phrases, "too");
  const verbs = without(classes, `(?<! ^) nor | [^ ${VERBS} nor]`);
  if (!has(verbs, "[rewritten leftAlone]") && has(classes, NAMES_ROLE) && !has(classes, "^ except"))
    return readRoles(phrases);
  if (!has(classes, VERB_PLACES) || has(phrases, STARTS_CLAUSE)) return null;
  const predicate = has(classes, "^ not rest is? $")
    ? { rewritten: false, negated: true }
    : predicateOf(verbs, phrases, context);
  if (!predicate || predicate.segments) return null;
  const { rewritten } = predicate;
  const limit: StructureStatement = { about: "only", scope: "pipeline" };
  if (has(classes, `^ [not only]? [${VERBS} is]* rest [${VERBS} is]* $`))
    return context.piped && !rewritten ? { statements: [limit], predicate } : null;

  const subjects = trimPauses(leaveOut(has(classes, "^ [except nor]") ? phrases.slice(1) : phrases, `${VERBS} is too`));
  const only = find(subjects, "^ only | (?<= ^ [producer final] program*) only $");
  if (only && !rewritten) return null;
  const [statements, ambiguous] = readSubjects(
    trimPauses(only ? subjects.toSpliced(only.index, 1) : subjects),
    rewritten,
    context,
  );
  if (!statements || ambiguous || !context.piped) return null;
  return { statements: only ? [...statements, limit] : statements, predicate };
}
