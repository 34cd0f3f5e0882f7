import { find, findAll, has, type Phrase } from "./word-classes.js";

const ADVERBS = "(?:(?:never|always|only|just|do|not|n't|also|then|and|simply) )*";
/** Verbs that start an order wherever they follow a pause. */
const ORDERS = `re-?write leave skip split pass run touch block stop prevent disable keep bypass turn ignore handle
  decline cancel opt suppress defeat veto inhibit switch go abort kill rule let divide modify alter qualify disqualify apply`;
/** These verbs start an order only at the front of a clause. Later on they may continue a list: "calls that use $(...), redirect to a file or have a heredoc". */
const OPENERS = "use pipe feed end finish start begin include have get separate chain redirect send";

const startsWith = (verbs: string): RegExp =>
  new RegExp(`^${ADVERBS}(?:${verbs.split(/\s+/).join("|")})(?: (?!operators?|separators?)|$)`, "i");
const [ORDER, OPENER] = [startsWith(ORDERS), startsWith(OPENERS)];

const wordsOf = (phrases: Phrase[]): string => phrases.map(({ text }) => text).join(" ");

function isImperative(phrases: Phrase[]): boolean {
  const setting = find(phrases, "^ [inside filler]+ [pipeline construct] pause")?.[0] ?? "";
  // A verb after the comma that closes a subject is no order: "calls with $(...), or a heredoc, run raw".
  const pauses = /^(?:if|when|whenever|once|where|for|with|in|on)$/i.test(phrases[0]?.text ?? "")
    ? findAll(phrases, "pause").map(({ index }) => index + 1)
    : [];
  return (
    // "To skip the rewrite, use a heredoc."
    /^to( be)?$/i.test(phrases[setting.length]?.text ?? "") ||
    OPENER.test(wordsOf(phrases.slice(setting.length))) ||
    [0, setting.length, ...pauses].some((at) => ORDER.test(wordsOf(phrases.slice(at))))
  );
}

/** In "gh is odd, but it is not rewritten in a pipeline", the last clause is not about every command. */
function lacksSubject(phrases: Phrase[]): boolean {
  const [, pronoun] = /^(it |they |this )?(?:is|are|gets?|stays?|'s) /i.exec(wordsOf(phrases)) ?? [null, null];
  return pronoun !== null && (!pronoun || has(phrases, "^ [^ construct program producer final]* [pipeline feeds]"));
}

/** An order to the reader is policy, whatever it is about. A clause whose subject stands elsewhere is not read. */
export const statesNothing = (phrases: Phrase[]): boolean => isImperative(phrases) || lacksSubject(phrases);
