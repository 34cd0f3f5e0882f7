import { isFilter } from "../programs.js";
import { ANY, type Statement } from "../statement.js";
import { type Clause, type Context, predicateOf } from "./predicate.js";
import { lettersOf, type Phrase, trimPauses } from "./tokens.js";

const GROUP = "g(?:/g)*";
// One conjunction closes a list, so "cat, head or tail, or grep as the last stage" splits in one place only.
const LIST = `${GROUP}(?:(?:,${GROUP})+(?:,?[&j]${GROUP})?|(?:[&j]${GROUP})*)`;
const PRODUCER = `(?:(?:r+(?:,?:|,(?=[g/&]+,f))?|:)(?<named>${LIST})?r?(?:,?-(?<denied>${LIST}))?|(?<first>${LIST})(?:,?&er|r*))`;
// A last stage is a consumer when it is the condition on a producer: "if it is head, the producer is rewritten".
const INTO = "(?:f|f?k|(?<=r|r,?o)z|^z(?=.*r$)|(?<=[ro])(?=[g,&/]+k))f?";
const FEEDS = `(?:(?:(?<=r),?&|,)?(?<only>o)?${INTO}o?(?<consumers>${LIST})k?o?(?:,?r)?|,?(?<any>a)(?<but>e|-${LIST})?)`;

const ITEMS = {
  producer: new RegExp(`^(?=.*[rfa])${PRODUCER}?${FEEDS}?$`, "d"),
  final: new RegExp(`^(?:z+,?(?<only>o)?(?<named>${LIST})?(?:,?z)?|(?<first>${LIST})(?<sole>o)?z+)$`, "d"),
  middle: new RegExp(`^(?:m(?<named>${LIST})?|(?<first>${LIST})m)$`, "d"),
};
const SEARCHER = /^(\w*grep|rg|ag|ack)\b/;
const BARE_LIST = new RegExp(`^${LIST}$`);

/** One subject of a pipeline clause, such as "a producer feeding cat or head" or "a final grep". */
function readItem(tokens: Phrase[], rewritten: boolean): Statement[] | null {
  for (const about of ["producer", "final", "middle"] as const) {
    const match = ITEMS[about].exec(lettersOf(tokens));
    if (!match) continue;
    const { only, sole, any, but } = match.groups ?? {};
    const list = (group: string): string[] => programsIn(tokens.slice(...(match.indices?.groups?.[group] ?? [0, 0])));
    const orAny = (names: string[]): (string | undefined)[] => (names.length > 0 ? names : [undefined]);
    const named = [...list("named"), ...list("first")];
    if (sole || (only && !rewritten))
      return sole && rewritten ? named.map((program) => ({ about, program, rewritten })) : null;
    const limit: Statement[] = only && about !== "middle" ? [{ about: "only", scope: about }] : [];
    if (
      about === "final" &&
      /^(?:end|finish|terminat)\w* (?:in|with)$/i.test(tokens[0]?.text ?? "") &&
      named.length > 0
    ) {
      // "A pipeline ending in head is rewritten" names no stage, and means the producer.
      const isStage = (program: string): boolean => SEARCHER.test(program) || tokens.at(-1)?.letter === "z";
      const roleOf = (program: string): Statement =>
        isStage(program) ? { about, program, rewritten } : { about: "producer", consumer: program, rewritten };
      return [...named.map(roleOf), ...(only ? [{ about: "only", scope: "pipeline" } as const] : [])];
    }
    if (about !== "producer") return [...orAny(named).map((program) => ({ about, program, rewritten })), ...limit];
    if (but) {
      // "One feeding anything but head is left alone" lists the consumers.
      const listed = list("but").map((consumer): Statement => ({ about, consumer, rewritten: true }));
      return rewritten || named.length > 0 ? null : [...listed, { about: "only", scope: about }];
    }
    // "A producer such as git" speaks of every supported one.
    const programs = /:|r,g|er/.test(lettersOf(tokens)) ? [undefined, ...named] : orAny(named);
    const consumers = any ? [ANY] : orAny(list("consumers"));
    return [
      ...programs.flatMap((program) => consumers.map((consumer) => ({ about, program, consumer, rewritten }))),
      ...list("denied").map((program) => ({ about, program, rewritten: !rewritten })),
      ...limit,
    ];
  }
  return null;
}

const programsIn = (tokens: Phrase[]): string[] =>
  tokens.filter(({ letter }) => letter === "g").map(({ text }) => text);

/** Every way to read the tokens as at most `most` items. If `isStrict`, only a conjunction closes a list. */
function readItems(tokens: Phrase[], rewritten: boolean, most: number, isStrict: boolean): Statement[][] {
  const whole = readItem(tokens, rewritten);
  if (whole || most === 1) return whole ? [whole] : [];
  return [...lettersOf(tokens).matchAll(/[,&j]+o?/g)].flatMap(({ 0: gap, index }) => {
    if (isStrict && (gap === "," || lettersOf(tokens.slice(0, index)).endsWith("g,g"))) return [];
    // In "no producer, only a final grep", a new clause starts.
    const first = gap.endsWith("o") ? null : readItem(tokens.slice(0, index), rewritten);
    const rests = first ? readItems(tokens.slice(index + gap.length), rewritten, most - 1, isStrict) : [];
    return rests.map((rest) => [...(first ?? []), ...rest]);
  });
}

/** "But not gh" denies a producer, "but not sed" a consumer or a final stage: whichever was spoken of. */
function readBare(programs: string[], rewritten: boolean, { previous, piped }: Context): Statement[][] {
  const spoken = (about: string): boolean => previous?.statements.some((said) => said.about === about) ?? false;
  // In "feeding head, but head is not", it is head that is not rewritten.
  if (previous?.statements.some((said) => said.about === "producer" && programs.includes(said.consumer ?? "")))
    return [];
  if (!piped || (programs.some(isFilter) && !spoken("final") && !spoken("producer"))) return [];
  const roleOf = (program: string): Statement => {
    if (!isFilter(program)) return { about: "producer", program, rewritten };
    const isFinal = spoken("final") && (!spoken("producer") || SEARCHER.test(program));
    return isFinal ? { about: "final", program, rewritten } : { about: "producer", consumer: program, rewritten };
  };
  return [programs.map(roleOf)];
}

function readSubjects(items: Phrase[], rewritten: boolean, context: Context): Statement[][] {
  if (BARE_LIST.test(lettersOf(items))) return readBare(programsIn(items), rewritten, context);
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

/** "sed is a consumer", "gh is no such producer", "the consumers are cat and head". */
function readRoles(tokens: Phrase[]): Clause | null {
  const shape = new RegExp(`^(o)?(?:${LIST}u?b(n)?b?u?([rk])u?|([rk])(?:b|,)(o)?${LIST})$`).exec(lettersOf(tokens));
  if (!shape) return null;
  const [, only, not, roleAfter, roleBefore, onlyThese] = shape;
  const isConsumer = (roleAfter ?? roleBefore) === "k";
  const rewritten = !not;
  const statements = programsIn(tokens).map(
    (name): Statement => ({ about: "producer", [isConsumer ? "consumer" : "program"]: name, rewritten }),
  );
  if (only || onlyThese) {
    if (!isConsumer || not) return null;
    statements.push({ about: "only", scope: "producer" });
  }
  return { statements, predicate: { rewritten, negated: !rewritten } };
}

const without = (tokens: Phrase[], letters: string): Phrase[] =>
  tokens.filter(({ letter }) => !letters.includes(letter));

// The verb stands before its subjects, after them, or ahead of a condition: "a producer is rewritten if it feeds head".
const VERB_PLACES =
  /^[-jo]?b?[nvlb]*,?[^nvl]*l*$|^[jn]?[^nvl]*[nvl][nvlb]*(?:&b?[nvl]+)?(?:(?:,?[ofzgak]|,?&b?[fk])[^nvl]*|r)?$/;

/** What is rewritten in a pipeline, and what is not. */
export function readPipeline(clause: Phrase[], context: Context): Clause | null {
  const tokens = trimPauses(without(clause, "ip"));
  const letters = lettersOf(without(tokens, "u"));
  const verbs = letters.replace(/(?<!^)j|[^nvlj]/g, "");
  if (!/[vl]/.test(verbs) && /gu?bn?b?[rk]|^o?[rk][b,]o?g/.test(letters) && !letters.startsWith("-"))
    return readRoles(tokens);
  // In "feeding head, even gh" and "feeding head, and git is a producer", a new clause starts.
  if (!VERB_PLACES.test(letters) || /gbn?[rk]|g[,&]+ug/.test(lettersOf(tokens))) return null;
  const isElse = /^[no]?[nvlb]*e[nvlb]*$/.test(letters);
  const predicate = /^neb?$/.test(letters) ? { rewritten: false, negated: true } : predicateOf(verbs, tokens, context);
  if (!predicate || predicate.segments) return null;
  const { rewritten } = predicate;
  const limit: Statement = { about: "only", scope: "pipeline" };
  if (isElse) return context.piped && !rewritten ? { statements: [limit], predicate } : null;

  const subjects = trimPauses(without(/^[-j]/.test(letters) ? tokens.slice(1) : tokens, "nvlbu"));
  const isLimited = /^o|^[rz]g*o$/.test(lettersOf(subjects));
  const items = trimPauses(isLimited ? subjects.toSpliced(lettersOf(subjects).indexOf("o"), 1) : subjects);
  if (isLimited && !rewritten) return null;
  const [statements, ambiguous] = readSubjects(items, rewritten, context);
  if (!statements || ambiguous || !context.piped) return null;
  return { statements: isLimited ? [...statements, limit] : statements, predicate };
}
