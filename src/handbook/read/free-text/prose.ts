import { lastBefore, slice } from "../../../shell/edit.js";
import type { Span } from "../../../shell/parsed-command.js";
import type { Reading, Sentence } from "../../statement.js";
import type { Copy } from "../find-copies.js";
import { flatten } from "../flatten.js";
import { splitSentences } from "../read-paragraph.js";
import type { Setting } from "./commands.js";
import { CONDITION, NAMES_RTK } from "./cues.js";
import { leadsWithEffect } from "./effects.js";
import { readFreeWording } from "./free-wording.js";
import { intentOf, type Passage } from "./passages.js";
import { type Found, LONGEST_SENTENCE, qualify, readCommands, wordsOf } from "./sentence.js";
import { HAS_ARROW, underLead, wordsAndCode } from "./skeleton.js";
import { LEAD_IN, NAMES_STRUCTURE, readStructure } from "./structure.js";

const STANDS_FOR_RTK = /^\W*(?:it|the (?:hook|wrapper|rewrite|proxy))\b/i;
const TAKES_BACK = /^\W*(?:(?:the )?(?:only |one )?exceptions?|except|however|but|that said)\b/i;

const hasTopic = ({ statement }: Reading): boolean => statement.about !== "unread" || statement.calls.length > 0;

/** Reads a sentence on shell structure with the grammar of the RTK paragraph, and adds it to `around`. */
function readOnStructure(passage: Copy, span: Span, around: Sentence[], setting: Setting): Reading[] {
  const whole = slice(passage.body.text, span);
  const text = whole.replace(LEAD_IN, "");
  const isOfRtk =
    NAMES_RTK.test(whole) || setting.followsRtk || (!/^it\b/i.test(text) && (setting.isOnRtk || /rewrit/.test(text)));
  const read = isOfRtk && NAMES_STRUCTURE.test(text) ? readStructure(text) : undefined;
  if (!read) return [];
  const sentence = { start: span.end - text.length, end: span.end, text, ...read };
  around.push(sentence);
  const isDoubtful = read.unread.some((clause) => CONDITION.test(clause) || /\b(only|except)\b/.test(clause));
  return read.statements.map((statement) => ({ statement, origin: { sentence, passage, around }, isDoubtful }));
}

/** What a paragraph, an item or a cell says. The `copies` of the RTK paragraph have a reader of their own. */
export function readProse(text: string, pieces: Span[], passage: Passage, copies: Span[]): Found[] {
  const { block, lead, isOnRtk } = passage;
  // Lines that each hold an arrow are a list, though Markdown joins them.
  const hasArrow = pieces.map((piece) => HAS_ARROW.test(slice(text, piece)));
  const body = flatten(
    text,
    pieces.map((piece, index) => ({ ...piece, breaks: hasArrow[index] && hasArrow[index - 1] })),
  );
  const around: Sentence[] = [];
  let [intent, followsRtk] = [passage.intent, NAMES_RTK.test(lead)];
  return splitSentences(body.text).flatMap((span, index, spans) => {
    const [sentence, at] = [slice(body.text, span), body.origins[span.start]?.start ?? 0];
    if (sentence.length > LONGEST_SENTENCE) return [];
    const parts = wordsAndCode(body, span);
    intent = intentOf(wordsOf(parts).replace(/\([^()]*\)/g, "")) ?? intent;
    const following = slice(body.text, spans[index + 1] ?? { start: 0, end: 0 });
    // In "`make` runs as-is; RTK has no filter for it", RTK is named only after the semicolon.
    const setting = { isOnRtk: isOnRtk || (sentence.endsWith(";") && NAMES_RTK.test(following)), followsRtk, intent };
    followsRtk = NAMES_RTK.test(sentence) || (STANDS_FOR_RTK.test(sentence) && (followsRtk || isOnRtk));

    const onCommands = readCommands(parts, setting);
    const alreadyRead = onCommands.flatMap(({ statement }) => ("typed" in statement ? statement.typed : []));
    const withOtherClauses = (): Reading[] => [...onCommands, ...readFreeWording(parts, setting, alreadyRead)];
    const listed = index === 0 && lead ? underLead(lead, parts) : undefined;
    // The first of these that finds anything is taken.
    const readers: (() => Reading[])[] = [
      () => (onCommands.some(({ statement }) => statement.about === "pair") ? withOtherClauses() : []),
      () => readOnStructure({ ...block, line: 0, body }, span, around, setting),
      () => (onCommands.length > 0 ? withOtherClauses() : []),
      () => (listed ? readCommands(listed, { ...setting, isListed: /re-?writ.*:\W*$/i.test(lead) }) : []),
      () => (block.kind === "heading" && parts.length === 1 ? [] : readFreeWording(parts, setting)),
      () =>
        listed && block.kind !== "row" && leadsWithEffect(lead)
          ? readFreeWording(listed, setting).filter(hasTopic)
          : [],
    ];
    const isInCopy = (lastBefore(copies, body.origins[span.end - 1]?.end ?? at)?.end ?? 0) > at;
    const readings = isInCopy
      ? []
      : readers.reduce((found: Reading[], read) => (found.length > 0 ? found : read()), []);
    const isHedged = passage.isHedged || TAKES_BACK.test(following);
    return qualify(text, { parts, sentence, at }, readings, { ...passage, isHedged });
  });
}
