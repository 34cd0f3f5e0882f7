// Tells the generated words of a guide from those that the user has added, so that a renewal keeps the user's.

import { once } from "../../base/lists.js";
import { lowerFirst } from "../../base/words.js";
import { shippedFaults } from "../../rtk/probes/shipped.js";
import { OTHER_FAULTS } from "./misleading.js";

/** The bullets that any release of rtk-conform writes, with X for each code span. */
const GENERATED_BULLETS = [
  /^A hook runs many Bash commands through RTK, which shortens their output\. Type commands as usual, with no X in front\.$/,
  /^For exact output and exit code, put X (first: X|before each command of a chain or pipe, but never before one that needs approval)\.$/,
  /^Which outputs mislead has not been measured for this release\.$/,
  /^These can mislead\. Where that matters, (get their exact output|put X before them|do not rely on them):$/,
  /^These are excluded from RTK here, so never put X before them( \(\^ starts a regular expression\))?: X(, X)*\.$/,
  /^Give a noisy command its own call: RTK skips the whole call if it has [^.]*\.$/,
  /^RTK also skips a command that is (first in|in X|after (X|the first)|piped into an)[^.]*\.$/,
];
const CODE_SPAN = /(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g;
const CODE_OR_STOP = new RegExp(`${CODE_SPAN.source}|[.:](?!\\S)`, "gs");
/** No generated bullet has more full stops and colons than this. */
const MOST_STOPS = 6;

/** The words with which a bullet on a tool can end. */
const faultEndings = once(() =>
  [...shippedFaults().map(({ what }) => what), ...Object.values(OTHER_FAULTS)].map((what) => `: ${lowerFirst(what)}`),
);

/** What a generated bullet is about, whatever the release: one of the patterns, or a tool such as `git log`. */
function topicOf(words: string): RegExp | string | undefined {
  const masked = words.replace(CODE_SPAN, "X");
  const isOnTool = /^X[,:] /.test(masked) && faultEndings().some((ending) => words.endsWith(ending));
  return isOnTool ? words.match(CODE_SPAN)?.[0] : GENERATED_BULLETS.find((pattern) => pattern.test(masked));
}

/** The generated words with which a bullet starts, and the user's `note` behind them. Undefined if all is the user's. */
export function generatedPartOf(bullet: string): { topic: RegExp | string; words: string; note: string } | undefined {
  const stops = [...bullet.matchAll(CODE_OR_STOP)].filter(([, ticks]) => !ticks).slice(0, MOST_STOPS);
  const parts = stops.flatMap(({ index }) => {
    // A formatter may change the mark of a bullet, and wrap its lines.
    const words = bullet
      .slice(0, index + 1)
      .trim()
      .replace(/\s+/g, " ")
      .slice("- ".length);
    const topic = topicOf(words);
    return topic ? { topic, words, note: bullet.slice(index + 1).trimEnd() } : [];
  });
  return parts.at(-1);
}

const depthOf = (bullet: string): number => bullet.search(/\S/);

/**
 * The lines of the `fresh` bullets, with all that the user added to the `old` ones. A note or a nested bullet follows the
 * bullet that it belongs to. If that is gone, it goes to the end, as the user's other bullets do.
 */
export function withUsersText(fresh: string[], old: string[]): string[] {
  const bullets = fresh.map((text) => ({ text, topic: generatedPartOf(text)?.topic, nested: [] as string[] }));
  const others: string[] = [];
  /** The bullets around the current one, with where their nested bullets go, and how much indentation those lose. */
  let parents: { depth: number; nested: string[]; outdent: number }[] = [];
  for (const text of old) {
    const [depth, part] = [depthOf(text), generatedPartOf(text)];
    const successor = part && bullets.find(({ topic }) => topic === part.topic);
    parents = parents.filter((parent) => parent.depth < depth);
    const { nested = others, outdent = 0 } = parents.at(-1) ?? {};
    const outdented = (lines: string): string => lines.replace(new RegExp(`^[ \\t]{0,${outdent}}`, "gm"), "");
    if (successor) successor.text += part.note;
    else if (part?.note) others.push(`- ${part.note.trim()}`);
    else if (!part) nested.push(outdented(text));
    const place = successor ? { nested: successor.nested, outdent: 0 } : { nested: others, outdent: depth + 2 };
    parents.push({ depth, ...(part ? place : { nested, outdent }) });
  }
  return [...bullets.flatMap(({ text, nested }) => [text, ...nested]), ...others].flatMap((text) => text.split("\n"));
}
