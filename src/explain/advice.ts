import type { Asker } from "../answers/asker.js";
import { findBreaks } from "../compare/same-program/index.js";
import { matches } from "../model/finders.js";
import { continuesLine, layoutOf } from "../model/layout.js";
import { applyEdits, contains, type Edit, slice } from "../shell/edit.js";
import type { Shape, SimpleCommand } from "../shell/shape.js";
import type { Reason } from "./own-reason.js";

export interface Advice {
  /** What to do, as an imperative. */
  title: string;
  command: string;
  /** RTK's answer to it. */
  rewrite: string;
  /** How it differs in effect from what was typed; null if it does not. */
  caveat: string | null;
}

type Candidate = Omit<Advice, "rewrite"> & { mustBeat: number };

export interface LeftAlone {
  command: SimpleCommand;
  reasons: Reason[];
}

const MOST_CANDIDATES = 3;
const LONGEST_CANDIDATE = 2000;

function withoutBareBraces(shape: Shape): Edit[] {
  const { bare } = layoutOf(shape);
  const inWords = (pattern: RegExp) =>
    shape.tokens.flatMap((token) => (token.kind === "word" ? matches(bare, pattern, token) : []));
  return [
    ...inWords(/\$\{[A-Za-z_]\w*\}(?![A-Za-z0-9_[])/g).map((span) => ({
      ...span,
      text: slice(shape.text, span).replace(/[{}]/g, ""),
    })),
    // With no comma or `..`, bash expands nothing in these braces, so quotes change nothing.
    ...inWords(/(?<![$\w]\{[^}]*|\$)\{[A-Za-z0-9-]*\}/g).map((span) => ({
      ...span,
      text: `'${slice(shape.text, span)}'`,
    })),
  ];
}

const withoutComments = ({ tokens, text }: Shape): Edit[] =>
  tokens
    .filter(({ kind }) => kind === "comment")
    .map(({ start, end }) => ({ start: text.slice(0, start).replace(/(?<!\\)[ \t]$/, "").length, end, text: "" }));

function onOneLine({ tokens }: Shape): Edit[] {
  if (tokens.some(({ kind }) => kind === "comment" || kind === "heredoc" || kind === "pattern" || kind === "name"))
    return [];
  return tokens.flatMap(({ kind, start, end }, index) => {
    const previous = tokens[index - 1];
    const endsCommand =
      previous && !continuesLine(previous) && ["word", "assignment", "target"].includes(previous.kind);
    const closes = previous?.kind === "keyword" || previous?.text === ")" || previous?.kind === "arithmetic";
    return kind === "newline" && !closes ? [{ start, end, text: endsCommand ? "; " : " " }] : [];
  });
}

/** Spellings that bash reads to the same effect, by the causes that call for them. */
const RESPELLINGS: [cause: RegExp, title: string, edits: (shape: Shape) => Edit[]][] = [
  [/^brace-with-pipe$/, "Write it with no bare braces", withoutBareBraces],
  [
    /^stderr-pipe$/,
    "Write `2>&1 |` for `|&`",
    ({ constructs }) =>
      constructs.filter(({ kind }) => kind === "stderr-pipe").map((span) => ({ ...span, text: " 2>&1 |" })),
  ],
  [/comment/, "Leave the comments out", withoutComments],
  [
    /^quoted-null$/,
    "Leave /dev/null unquoted",
    ({ commands }) =>
      commands
        .flatMap(({ redirects }) => redirects)
        .filter(({ kind }) => kind === "redirect-null")
        .map(({ target }) => ({ ...target, text: "/dev/null" })),
  ],
  [/^quoted-newline-in-block$/, "Join the lines with `;`", onOneLine],
  [
    /^unsafe-consumer$/,
    "Use head for sed",
    ({ commands, text }) =>
      commands.flatMap((command) => {
        const lines = /^sed -n (['"]?)1,([1-9]\d*)p\1$/.exec(slice(text, command))?.[2];
        return lines ? [{ start: command.start, end: command.end, text: `head -n ${lines}` }] : [];
      }),
  ],
];

const wrappings = (text: string): number => text.match(/\brtk /g)?.length ?? 0;

function candidatesFor(shape: Shape, leftAlone: LeftAlone[], actual: string): Candidate[] {
  const { text } = shape;
  const causes = leftAlone.flatMap(({ reasons }) => reasons.map(({ cause }) => cause));
  const gained = wrappings(actual) - wrappings(text);
  const respelled = RESPELLINGS.filter(([cause]) => causes.some((name) => cause.test(name))).map(
    ([, title, edits]) => ({
      title,
      command: applyEdits(text, edits(shape))
        .replace(/ {2}2>&1/g, " 2>&1")
        .trim(),
      caveat: title.includes("sed") ? "head stops reading early, so the producer may be cut short" : null,
      mustBeat: gained,
    }),
  );
  const split = leftAlone.flatMap(({ command, reasons: [reason] }): Candidate[] => {
    const { pipeline } = command;
    const alone = shape.pipelines.length === 1;
    const apart = "it no longer depends on the rest of this call";
    if (reason?.instead) {
      const changed = applyEdits(text, [
        {
          start: command.words[0]?.start ?? command.start,
          end: command.words.at(-1)?.end ?? command.end,
          text: reason.instead.command,
        },
      ]);
      const caveat = reason.instead.caveat;
      return [{ title: "Leave out what hides it", command: changed, caveat, mustBeat: gained }];
    }
    if (!reason?.blame || command !== pipeline.stages[0] || /^(opted-out|behind-assignment)$/.test(reason.cause))
      return [];
    if (!contains(pipeline, reason.blame)) {
      return [{ title: "Give this segment its own call", command: slice(text, pipeline), caveat: apart, mustBeat: 0 }];
    }
    if (pipeline.stages.length === 1) return [];
    const caveat = `its output no longer goes through \`${text.slice(pipeline.stages[1]?.start, pipeline.end)}\`${alone ? "" : `, and ${apart}`}`;
    return [{ title: "Run it without the pipe", command: slice(text, command), caveat, mustBeat: 0 }];
  });
  const all = new Map([...respelled, ...split].reverse().map((candidate) => [candidate.command, candidate]));
  return [...all.values()]
    .reverse()
    .filter(({ command }) => command !== text && command.length <= LONGEST_CANDIDATE)
    .slice(0, MOST_CANDIDATES);
}

/** Other spellings, each of which real RTK was seen to rewrite further, and soundly. */
export async function advise(
  { rtk, classify }: Asker,
  shape: Shape,
  leftAlone: LeftAlone[],
  actual: string,
): Promise<Advice[]> {
  const tried = await Promise.all(
    candidatesFor(shape, leftAlone, actual).map(async ({ mustBeat, ...candidate }): Promise<Advice[]> => {
      const before = classify(candidate.command);
      const reply = before.error ? null : await rtk.hook(candidate.command);
      if (reply?.kind !== "rewritten" || wrappings(reply.text) - wrappings(candidate.command) <= mustBeat) return [];
      const broken = findBreaks(before, classify(reply.text), classify).some(({ severity }) => severity === "error");
      return broken ? [] : [{ ...candidate, rewrite: reply.text }];
    }),
  );
  const advice = tried.flat();
  return advice.some(({ caveat }) => caveat === null) ? advice.filter(({ caveat }) => caveat === null) : advice;
}
