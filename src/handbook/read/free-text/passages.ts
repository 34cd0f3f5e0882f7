import { countBefore, slice } from "../../../shell/edit.js";
import type { Span } from "../../../shell/parsed-command.js";
import type { MarkdownBlock } from "../markdown.js";
import {
  ADVICE,
  AUTOMATIC,
  CONDITION,
  NAMES_RTK,
  OTHER_RTK,
  OTHER_TOOL,
  PAST,
  PAST_HEADING,
  THIS_RTK,
  VERSION,
} from "./cues.js";
import { HAS_ARROW } from "./skeleton.js";

/** How the text so far says to take "X → rtk X": as what the hook does, as advice on what to type, or as either. */
export type Intent = "automatic" | "advice" | "unclear";

/** A block that may speak of this RTK, with what stands around it. */
export interface Passage {
  block: MarkdownBlock;
  /** Its heading or the sentence that leads to it names RTK, and not just something earlier in its section. */
  isOnRtk: boolean;
  intent?: Intent;
  /** The sentence or heading that introduces its list, table or code block. */
  lead: string;
  /** The cells at the head of its table. */
  header: string[];
  isPast: boolean;
  /** It stands under a condition, or is about one release. */
  isHedged: boolean;
  /** It is about something else, such as Redux Toolkit. */
  isOffTopic: boolean;
  /** The same paragraph or item as it reads with only its headings above it. */
  alone?: Passage;
}

type SectionTopic = "rtk" | "mentioned" | "other-rtk" | "none";

interface Section {
  level: number;
  topic: SectionTopic;
  topicOfHeading: SectionTopic;
  /** What its heading says. */
  intent?: Intent;
  /**
   * Whether the section's latest paragraph gives advice or tells what RTK does by itself. The lists, tables and code
   * below it are read the same way.
   */
  intentOfText?: Intent;
  isPast: boolean;
  isHedged: boolean;
}

export function intentOf(sentence: string): Intent | undefined {
  if (OTHER_TOOL.test(sentence)) return "unclear";
  const [isAdvice, isAutomatic] = [ADVICE.test(sentence), AUTOMATIC.test(sentence)];
  return isAdvice ? (isAutomatic ? "unclear" : "advice") : isAutomatic ? "automatic" : undefined;
}

const isHedge = (text: string): boolean => CONDITION.test(text) || VERSION.test(text);

const sentencesOf = (text: string): string[] => text.replace(/[*_]{2}/g, "").split(/(?<=[.!?])\s+(?=[A-Z])/);

function sectionUnder(parent: Section, level: number, title: string): Section {
  const inherited = parent.topic === "mentioned" ? "none" : parent.topic;
  // What a file's opening advises on other things says nothing of its section on RTK.
  const startsAfresh = parent.level <= 1 && parent.topic === "none" && NAMES_RTK.test(title);
  const intent = startsAfresh ? undefined : parent.intent;
  const intentOfText = startsAfresh || intentOf(title) ? undefined : parent.intentOfText;
  const topicAfter = (outer: SectionTopic): SectionTopic =>
    OTHER_RTK.test(title) ? "other-rtk" : NAMES_RTK.test(title) ? "rtk" : outer;
  return {
    level,
    topic: topicAfter(inherited),
    topicOfHeading: topicAfter(parent.topicOfHeading),
    // Under advice, "Common rewrites" are those that the reader is to make.
    intent: intent === "advice" && !/hook|auto/i.test(title) ? "advice" : (intentOf(title) ?? intent),
    intentOfText:
      parent.intentOfText === "advice" && !startsAfresh && !/hook|auto/i.test(title) ? "advice" : intentOfText,
    isPast: parent.isPast || PAST_HEADING.test(title) || PAST.test(title),
    isHedged: (parent.isHedged && parent.level > 1) || (level > 1 && isHedge(title.replace(/config\w*/i, ""))),
  };
}

/** The blocks that may speak of this RTK. */
export function passagesOf(text: string, blocks: MarkdownBlock[]): Passage[] {
  const wording = (pieces: Span[]): string => pieces.map((piece) => slice(text, piece)).join(" ");
  const sections: Section[] = [{ level: 0, topic: "none", topicOfHeading: "none", isPast: false, isHedged: false }];
  let [lead, header, listIntent] = ["", [] as string[], undefined as Intent | undefined];
  return blocks.flatMap((block): Passage[] => {
    const words = wording(block.pieces);
    if (block.kind === "heading") {
      while ((sections.at(-1) as Section).level >= block.level) sections.pop();
      sections.push(sectionUnder(sections.at(-1) as Section, block.level, words));
    }
    const section = sections.at(-1) as Section;
    const isOther = OTHER_RTK.test(words) && !/`rtk [a-z]|[Tt]oken [Kk]iller/.test(words);
    if (isOther && section.topic !== "rtk") section.topic = "other-rtk";
    else if (section.topic === "none" && NAMES_RTK.test(words)) section.topic = "mentioned";
    else if (section.topic === "other-rtk" && THIS_RTK.test(words)) section.topic = "mentioned";

    const isRunningText = block.kind === "paragraph" || block.kind === "heading";
    // A paragraph that is only a list of code, as under "Supported commands", keeps its lead as an item would.
    const isBareList =
      block.kind === "paragraph" &&
      /^(?:[\w*]+:\W* )?(?:`[^`]+`[,./\s]*(?:and |or |etc\.)?)+$|^(?:[\w-]+, ){2,}[\w .-]+$/.test(words);
    if (isRunningText && !isBareList) [lead, listIntent] = ["", undefined];
    if (block.kind === "header") header = block.cells.map(wording);
    const around = [lead, ...(block.kind === "row" ? header : [])];
    const alone: Passage = {
      block,
      isOnRtk: section.topicOfHeading === "rtk",
      intent: section.intent,
      lead: "",
      header,
      isPast: section.isPast,
      isHedged: section.isHedged,
      isOffTopic:
        isOther ||
        section.topicOfHeading === "other-rtk" ||
        (section.topicOfHeading === "none" && !NAMES_RTK.test(words)),
    };
    // An item under a lead that ends in a colon only finishes that sentence, and so says nothing by itself.
    const standsAlone = block.kind === "paragraph" || (block.kind === "item" && !/:\W*$/.test(lead));
    const passage: Passage = {
      block,
      isOnRtk: section.topic === "rtk" || NAMES_RTK.test(lead),
      intent:
        isRunningText && !isBareList && !HAS_ARROW.test(words)
          ? section.intent
          : (listIntent ?? section.intentOfText ?? section.intent),
      lead,
      header,
      isPast: section.isPast || around.some((one) => PAST.test(one)),
      isHedged: section.isHedged || around.some(isHedge),
      isOffTopic: isOther || section.topic === "none" || section.topic === "other-rtk",
      alone: standsAlone && !alone.isOffTopic ? alone : undefined,
    };

    const sentences = sentencesOf(words);
    const isComment = block.kind === "code" && /^(#|\/\/)/.test(words);
    const intents = (block.kind === "header" ? header : sentences).flatMap((one) => intentOf(one) ?? []);
    // An item that ends in a colon leads to a list of its own, and a column of advice makes a table advice.
    if ((isRunningText && !isBareList) || (block.kind === "item" && /:\W*$/.test(words))) lead = sentences.at(-1) ?? "";
    if (isRunningText) section.intentOfText = (block.kind === "paragraph" && intents.at(-1)) || section.intentOfText;
    else if (block.kind === "header" && intents.includes("advice")) listIntent = "advice";
    else if (block.kind === "header" || isComment || lead === sentences.at(-1))
      listIntent = intents.at(-1) ?? listIntent;
    return passage.isOffTopic && !passage.alone ? [] : [passage];
  });
}

const spansOf = (text: string, pattern: RegExp): Span[] =>
  [...text.matchAll(pattern)].map(({ 0: found, index }) => ({ start: index, end: index + found.length }));

/** The text that `rtk init` writes anew on each run. */
export const generatedSpans = (text: string): Span[] =>
  spansOf(text, /<!--\s*rtk-instructions\b[^>]*>.*?(?:<!--\s*\/rtk-instructions\s*-->|$)/gs);

/** The blocks that an ignore comment stands in, or else ahead of. Ahead of a table or a code block, it takes them whole. */
export function silencedBlocks(text: string, blocks: MarkdownBlock[]): Set<MarkdownBlock> {
  const comments = spansOf(text, /(?<!`)(?:<!--\s*rtk-conform:? ignore\b[^>]*>|#[ \t]*rtk-conform:? ignore\b)/g);
  const silenced = new Set<MarkdownBlock>();
  for (const { start } of comments) {
    let next = countBefore(blocks, start);
    const [before, first] = [blocks[next - 1], blocks[next]];
    const isInside = before && !/[\r\n]/.test(text.slice(Math.min(before.end, start), start));
    if (isInside || !first) {
      if (isInside) silenced.add(before);
      continue;
    }
    const isWhole = first.kind === "header" || (first.kind === "code" && text[start] === "<");
    const goesOn = ({ kind, start }: MarkdownBlock): boolean =>
      first.kind === "header"
        ? kind === "row"
        : kind === "code" && !/```|~~~/.test(text.slice(blocks[next - 1]?.end, start));
    do silenced.add(blocks[next++] as MarkdownBlock);
    while (isWhole && blocks[next] && goesOn(blocks[next] as MarkdownBlock));
  }
  return silenced;
}
