import { find, findAll, has, meaningful, type Phrase, trimPauses, type WordClass } from "./word-classes.js";

const listOf = (kind: WordClass): string => `${kind} ([pause and slash]+ ${kind})*`;

/** What an aside adds to its clause, if it is a list or a condition on the word before it. */
function inlined(aside: Phrase, host: WordClass | undefined, next: WordClass | undefined): Phrase[] {
  const inner = trimPauses(meaningful(aside.inner ?? []));
  const list = trimPauses(inner.filter(({ kind }) => kind !== "suchAs"));
  const holds = (pattern: string): boolean => has(inner, `^ ${pattern} $`);
  if (host === "construct" && holds(`suchAs? ${listOf("construct")}`)) return [{ ...aside, kind: "slash" }, ...list];
  if (!host && holds(`suchAs? ${listOf("construct")}`)) return list;
  if (host === "producer" && holds(`only? is? [feeds consumer] is? ${listOf("program")}`)) return inner;
  if (host === "final" && holds(`only? is ${listOf("program")}`)) return inner;
  if (!holds(`suchAs? ${listOf("program")} (pause? suchAs)?`)) return [aside];
  if (host === "producer" || (host !== "program" && next === "feeds")) return [{ ...aside, kind: "suchAs" }, ...list];
  return /^(final|consumer|feeds)$/.test(host ?? "") && !has(inner, "suchAs $") ? list : [aside];
}

/** An arrow stands for a pipe or for a pause, unless it leads to a rewritten command. */
function arrow(phrase: Phrase, host: WordClass | undefined, next: WordClass | undefined): Phrase {
  if (/\w/.test(phrase.text) || next === "example") return phrase;
  return { ...phrase, kind: (host === "producer" || host === "program") && next === "program" ? "feeds" : "pause" };
}

const VERB = "[is rewritten leftAlone not]";
const MORE_EXAMPLES = "([pause and]+ example)*";
const EXAMPLES = `example (becomes example | ${MORE_EXAMPLES}) (?! ${MORE_EXAMPLES} filler* (${VERB} | becomes))`;
const EXAMPLES_IN_PASSING = `pause? suchAs [filler pause]* ${EXAMPLES}
  | (?<= [program construct] .* [rewritten leftAlone bySegment] filler*) pause ${EXAMPLES}
  | (?<= [rewritten leftAlone] .* program filler*) pause example (pause? suchAs)? (?= pause | $)
  | (?<= ^ [^ rewritten leftAlone bySegment clauseEnd]* [program construct producer final] pipeline? filler*)
    pause? suchAs example ${MORE_EXAMPLES} pause? (?= filler* ${VERB})`;

function bracket(phrases: Phrase[], { 0: { length }, index }: RegExpExecArray): Phrase[] {
  const inner = trimPauses(phrases.slice(index, index + length));
  const aside: Phrase = { kind: "aside", text: "", start: inner[0]?.start ?? 0, end: inner.at(-1)?.end ?? 0, inner };
  return phrases.toSpliced(index, length, aside);
}

/** Puts the examples that a clause gives in passing into brackets. */
function bracketExamples(phrases: Phrase[]): Phrase[] {
  const match = find(phrases, EXAMPLES_IN_PASSING);
  return match ? bracketExamples(bracket(phrases, match)) : phrases;
}

const NOUN = /^(?:an? [a-z -]+|(?:single |double )?(?!sometimes|perhaps)[a-z]+[^su]s)$/;
const CONSTRUCT_FOLLOWS = "[pause and]+ filler* construct";
const UNKNOWN_ITEM = `(?<= construct aside?) (pause? and | pause) filler? unknown{1,2}
  (?= ${CONSTRUCT_FOLLOWS} | filler* (${VERB} | $))`;

/** In "$(...), a glob or a heredoc", an unknown noun is set aside as unread, and the rest of the list stands. */
function bracketUnknownItems(phrases: Phrase[]): Phrase[] {
  const match = findAll(phrases, UNKNOWN_ITEM).find(({ 0: all, 1: gap = "", index }) => {
    const words = phrases.slice(index + gap.length, index + all.length).map(({ text }) => text);
    const goesOn = has(phrases.slice(index + all.length), `^ ${CONSTRUCT_FOLLOWS}`);
    return (goesOn || phrases[index + gap.length - 1]?.text === "or") && NOUN.test(words.join(" "));
  });
  return match ? bracketUnknownItems(bracket(phrases, match)) : phrases;
}

const LEADING_EXCEPTION = `^ ([filler inside pipeline pause]*)
  (except filler* [program construct] ([slash and] filler* [program construct])* filler* aside?)
  pause (?= [^ clauseEnd]* [rewritten leftAlone])`;

/** "Except for gh, a producer is rewritten" with the exception last. */
function postponeException(phrases: Phrase[]): Phrase[] {
  const [all, setting = "", exception = ""] = find(phrases, LEADING_EXCEPTION) ?? [];
  if (!all) return phrases;
  const end = find(phrases, "clauseEnd | $")?.index;
  const moved = phrases.slice(setting.length, setting.length + exception.length);
  return [...phrases.slice(0, setting.length), ...phrases.slice(all.length, end), ...moved, ...phrases.slice(end)];
}

/** Brings a sentence into the one order that the clause grammars know. */
export function arrange(phrases: Phrase[]): Phrase[] {
  const plain = phrases.flatMap((phrase, index): Phrase[] => {
    if (phrase.kind !== "aside" && phrase.kind !== "becomes") return [phrase];
    const [host, next] = [meaningful(phrases.slice(0, index)).at(-1), meaningful(phrases.slice(index + 1))[0]];
    return phrase.kind === "aside" ? inlined(phrase, host?.kind, next?.kind) : [arrow(phrase, host?.kind, next?.kind)];
  });
  return postponeException(bracketUnknownItems(bracketExamples(plain)));
}
