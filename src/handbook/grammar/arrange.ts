import { lettersOf, meaningful, type Phrase, trimPauses } from "./tokens.js";

const withoutSuchAs = (tokens: Phrase[]): Phrase[] => tokens.filter(({ letter }) => letter !== ":");

/** What an aside adds to its clause, if it is a list or a condition on the word before it. */
function inlined(aside: Phrase, host: string, next: string): Phrase[] {
  const inner = trimPauses(meaningful(aside.inner ?? []));
  const letters = lettersOf(inner);
  const list = trimPauses(withoutSuchAs(inner));
  if (host === "c" && /^:?c([,&/]+c)*$/.test(letters)) return [{ ...aside, letter: "/" }, ...list];
  if (host === "" && /^:?c([,&/]+c)*$/.test(letters)) return list;
  if (host === "r" && /^o?b?[fk]b?g([,&/]+g)*$/.test(letters)) return inner;
  if (host === "z" && /^o?bg([,&/]+g)*$/.test(letters)) return inner;
  if (!/^:?g([,&/]+g)*(,?:)?$/.test(letters)) return [aside];
  if (host === "r" || (host !== "g" && next === "f")) return [{ ...aside, letter: ":" }, ...list];
  return /[zkf]/.test(host) && !letters.endsWith(":") ? list : [aside];
}

/** An arrow stands for a pipe or for a pause, unless it leads to a rewritten command. */
function arrow(token: Phrase, host: string, next: string): Phrase {
  if (/\w/.test(token.text) || next === "x") return token;
  return { ...token, letter: /[rg]/.test(host) && next === "g" ? "f" : "," };
}

const EXAMPLES = "x(?:>x|(?:[,&]+x)*)(?!(?:[,&]+x)*_*[bvln>])";
const EXAMPLES_IN_PASSING = new RegExp(
  [
    `,?:[_,]*${EXAMPLES}`,
    `(?<=[gc].*[vls]_*),${EXAMPLES}`,
    "(?<=[vl].*g_*),x(?:,?:)?(?=,|$)",
    "(?<=^[^vls;]*[gcrz]p?_*),?:x(?:[,&]+x)*,?(?=_*[bvln])",
  ].join("|"),
);

function bracket(tokens: Phrase[], { 0: { length }, index }: RegExpExecArray): Phrase[] {
  const inner = trimPauses(tokens.slice(index, index + length));
  const aside: Phrase = { letter: "(", text: "", start: inner[0]?.start ?? 0, end: inner.at(-1)?.end ?? 0, inner };
  return tokens.toSpliced(index, length, aside);
}

/** Puts the examples that a clause gives in passing into brackets. */
function bracketExamples(tokens: Phrase[]): Phrase[] {
  const match = EXAMPLES_IN_PASSING.exec(lettersOf(tokens));
  return match ? bracketExamples(bracket(tokens, match)) : tokens;
}

const NOUN = /^(?:an? [a-z -]+|(?:single |double )?(?!sometimes|perhaps)[a-z]+[^su]s)$/;
const STRANGER = /(?<=c\(?)(,?&|,)(_?\?{1,2})(?=[,&]+_*c|_*(?:[bvln]|$))/g;

/** In "$(...), a glob or a heredoc", an unknown noun is set aside as unread, and the rest of the list stands. */
function bracketStrangers(tokens: Phrase[]): Phrase[] {
  const letters = lettersOf(tokens);
  const match = [...letters.matchAll(STRANGER)].find(({ 0: all, 1: gap = "", index }) => {
    const words = tokens.slice(index + gap.length, index + all.length).map(({ text }) => text);
    const isInList =
      /^[,&]+_*c/.test(letters.slice(index + all.length)) || tokens[index + gap.length - 1]?.text === "or";
    return isInList && NOUN.test(words.join(" "));
  });
  return match ? bracketStrangers(bracket(tokens, match)) : tokens;
}

/** "Except for gh, a producer is rewritten" with the exception last. */
function postponeException(tokens: Phrase[]): Phrase[] {
  const [all, setting = "", exception = ""] =
    /^([_ip,]*)(-_*[gc](?:[/&]_*[gc])*_*\(?),(?=[^;]*[vl])/.exec(lettersOf(tokens)) ?? [];
  if (!all) return tokens;
  const end = lettersOf(tokens).search(/;|$/);
  const moved = tokens.slice(setting.length, setting.length + exception.length);
  return [...tokens.slice(0, setting.length), ...tokens.slice(all.length, end), ...moved, ...tokens.slice(end)];
}

/** Brings a sentence into the one order that the clause grammars know. */
export function arrange(tokens: Phrase[]): Phrase[] {
  const plain = tokens.flatMap((token, index): Phrase[] => {
    if (token.letter !== "(" && token.letter !== ">") return [token];
    const host = meaningful(tokens.slice(0, index)).at(-1)?.letter ?? "";
    const next = meaningful(tokens.slice(index + 1))[0]?.letter ?? "";
    return token.letter === "(" ? inlined(token, host, next) : [arrow(token, host, next)];
  });
  return postponeException(bracketStrangers(bracketExamples(plain)));
}
