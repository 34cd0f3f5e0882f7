import type { Code, Reading } from "../../statement.js";
import type { Setting } from "./commands.js";
import { ADVICE, CONDITION, NAMES_RTK, OTHER_TOOL } from "./cues.js";
import { effectsIn } from "./effects.js";
import { type FreeClause, readFreeClause } from "./free-clause.js";
import { CODE, type Parts, REWRITE, type Skeleton, skeletonOf } from "./skeleton.js";
import { NAMES_STRUCTURE } from "./structure.js";
import { topicsIn } from "./topics.js";

// Reads a sentence that fits none of the fixed patterns in commands.ts. In each clause it looks for a phrase that says
// whether RTK acts (effects.ts), and for the commands or shell forms that the clause is about (topics.ts):
//
//   Wrap a command in `bash -c '...'` to bypass RTK and get the bytes.
//                     └─── topic ───┘    └─effect─┘                      →  `bash -c 'git status'` is not rewritten

const CLAUSE_END =
  /;| [—–-] |: (?=(?:the )?(?:rtk|hook) )|,? (?:so(?: that)?|since|because|but(?! not)|while|whereas|which(?= means| is| makes| can))\b|,? and (?=(?:it |rtk )?(?:also )?(?:ignores|skips|leaves|rewrites|intercepts|never|does))|^because\b|(?<=^because [^,]*),/;

function speaksOfRtk({ text, codesIn }: Skeleton, { isOnRtk, followsRtk }: Setting): boolean {
  if (NAMES_RTK.test(text) || codesIn(text, CODE).some((code) => /^\w*RTK\w*=/.test(code.text))) return true;
  if (/^\W*it\b/.test(text)) return followsRtk;
  return (isOnRtk || followsRtk) && /hook|rewrit|intercept|through|unfiltered|\braw\b|as[- ]is|supported/.test(text);
}

/** "When you add `2>&1`" is a condition on the command, and so is a part of the statement. */
const WHEN_TYPED =
  /\b(?:if|when|whenever) (?=you |it |they |an? |the (?:command|call|agent|output) |piped|run|wrapped|prefixed|called)/g;
/** Something else may be meant: an agent's own `grep` tool, "the formatter hook", "rewritten by the codemod". */
const NOT_THE_HOOK = new RegExp(
  `${CODE} tools?\\b|(?<!the|rtk|rtk's|an?|rewrite|code|bash|use|^) hook|\\bby (?!rtk|the (?:rtk|hook)|its|default|full|absolute|\\w+ing\\b)`,
);

/**
 * The statements of a sentence on topics other than the `alreadyRead` ones, which a fixed pattern has read. A sentence that
 * speaks of what RTK does to a command, and gives no statement, is `unread`.
 */
export function readFreeWording(parts: Parts, setting: Setting, alreadyRead?: Code[]): Reading[] {
  const skeleton = skeletonOf(parts);
  const { text } = skeleton;
  if (!speaksOfRtk(skeleton, setting)) return [];
  const clauses = text
    .split(CLAUSE_END)
    .map((one): FreeClause => ({ text: one, effects: effectsIn(one), topics: topicsIn(one, skeleton) }));
  const withTopics = clauses.filter(({ topics }) => topics.length > 0);
  const isAdvice = setting.intent === "advice" || /\b(?:must|always|should)\b/.test(text);
  const mayBeGitHook =
    !/rtk|rewrit/.test(text) && skeleton.codesIn(text, CODE).some((code) => /^git (?:commit|push)/.test(code.text));
  const isHedged =
    mayBeGitHook || CONDITION.test(text.replace(WHEN_TYPED, "")) || OTHER_TOOL.test(text) || NOT_THE_HOOK.test(text);
  const readings = clauses.flatMap((clause) => {
    // "Use `sh -c`; RTK won't see it" has its topic in another clause.
    const [only] = withTopics.length === 1 && withTopics[0]?.effects.length === 0 && !alreadyRead ? withTopics : [];
    const about = clause.topics.length > 0 ? clause : only;
    // With `rtk proxy git diff` in the clause, it is that which has the effect.
    if (!about || new RegExp(REWRITE).test(about.text + clause.text)) return [];
    if (about.topics.some(({ command }) => command && alreadyRead?.includes(command))) return [];
    // "Run `make` through RTK" is an order to type the prefix.
    const mayBeOrder =
      isAdvice && clause.effects.some(({ rewritten }) => rewritten) && !/re-?writ|intercept|hook/.test(text);
    return readFreeClause(clause, about, isHedged || mayBeOrder);
  });
  return readings.length > 0 || alreadyRead ? readings : asUnread(text, clauses);
}

/** A sentence that gave no statement is reported if it names a command or a form with RTK, or an effect on commands. */
function asUnread(text: string, clauses: FreeClause[]): Reading[] {
  const topics = clauses.flatMap((clause) => clause.topics);
  const hasEffect =
    clauses.some(({ effects }) => effects.length > 0) || /\b(?:rewrit(?:es|ten|ing)|filtering)\b/.test(text);
  const isStatement =
    topics.length > 0
      ? hasEffect || (/\b(?:rtk|hook|it)\b/.test(text) && !ADVICE.test(text) && !/install/.test(text))
      : hasEffect &&
        !text.endsWith(":") &&
        (NAMES_STRUCTURE.test(text) || new RegExp(`\\b(?:commands?|calls?)\\b|(?!${REWRITE})${CODE}`).test(text));
  const calls = topics.map(({ command, form }) => command?.text ?? form ?? "");
  return isStatement ? [{ statement: { about: "unread", calls } }] : [];
}
