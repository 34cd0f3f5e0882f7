import { slice } from "../../../shell/edit.js";
import type { Span } from "../../../shell/parsed-command.js";
import type { Code } from "../../statement.js";
import { flatten } from "../flatten.js";
import { CONDITION, VERDICT } from "./cues.js";
import { effectsIn, leadsWithEffect } from "./effects.js";
import { readFreeWording } from "./free-wording.js";
import type { Passage } from "./passages.js";
import { readProse } from "./prose.js";
import { type Found, LONGEST_SENTENCE, qualify, readCommands, wordsOf } from "./sentence.js";
import {
  ARROW,
  COMMAND,
  kindOf,
  listOf,
  type Parts,
  REWRITE,
  skeletonOf,
  underLead,
  withProgramNamed,
  wordsAndCode,
} from "./skeleton.js";

const whole = (pattern: string): RegExp => new RegExp(`^${pattern}$`);
const ASIDE = "(?: \\([^()]*\\))?";
const COMMANDS = whole(listOf(COMMAND));
const RESULT = whole(`(?:${ARROW} ?|[a-z -]*(?:to|as|becomes):? )?${listOf(REWRITE)}${ASIDE}`);
const ASKS_IF_REWRITTEN =
  /^\W*(?:auto-?)?(?:rewritten|rewrites?|intercepted|covered|hooked)(?: by (?:rtk|the hook))?\W*$/i;
const [YES, NO] = [/^(?:yes|✅|✓|✔️?)$/, /^(?:no|❌|✗|✘)$/];

/** The sentence that a row stands for, if it gives a command with its result. */
function rowAsSentence(cells: Parts[], header: string[]): Parts | undefined {
  const texts = cells.map((cell) => skeletonOf(cell).text);
  const left = texts.findIndex((text) => COMMANDS.test(text));
  const typed = cells[left];
  if (!typed) return undefined;
  const after = (holds: (text: string, column: number) => boolean): number[] =>
    texts.flatMap((text, column) => (column > left && holds(text, column) ? column : []));
  const [result, another] = after((text) => RESULT.test(text));
  const [verdict] = after((text) => VERDICT.test(text));
  const [answer] = after(
    (text, column) => ASKS_IF_REWRITTEN.test(header[column] ?? "") && (YES.test(text) || NO.test(text)),
  );
  // With two results, the columns stand for two settings.
  if (
    another !== undefined ||
    (result !== undefined && verdict !== undefined && !/^\W*rewritten/.test(texts[verdict] ?? ""))
  )
    return undefined;
  if (result !== undefined) {
    const cell = cells[result] ?? [];
    return [...typed, " → ", ...cell.slice(cell.findIndex((part) => typeof part !== "string"))];
  }
  if (verdict !== undefined) return [...typed, " is ", (texts[verdict] ?? "").replace(/^\W+/, "")];
  if (answer !== undefined) return [...typed, NO.test(texts[answer] ?? "") ? " is not rewritten" : " is rewritten"];
  return undefined;
}

/** A cell with no backticks may be a command all the same. */
function cellAsCode(parts: Parts, cell: Code): Parts {
  const isBare = !cell.text.includes("`") && !/, | and | or |^[A-Z]/.test(cell.text);
  return isBare && kindOf(cell.text) !== "other" && !VERDICT.test(cell.text) && !/^(no|not|same|yes)\b/.test(cell.text)
    ? [cell]
    : parts;
}

export function readRow(text: string, cells: Span[][], passage: Passage, copies: Span[]): Found[] {
  const { block, header, isOnRtk, lead } = passage;
  const sentence = slice(text, block);
  const parts = cells.map((pieces) => {
    const body = flatten(text, pieces);
    const cell = { text: body.text, start: pieces[0]?.start ?? 0, end: pieces.at(-1)?.end ?? 0 };
    return cellAsCode(wordsAndCode(body, { start: 0, end: Math.min(body.text.length, LONGEST_SENTENCE) }), cell);
  });
  // A row such as "| Git | `status`, `diff` |" names the program in one cell and its subcommands in the next.
  const named = parts.map((cell, column) => {
    const label = (parts[column - 1] ?? []).map((part) => (typeof part === "string" ? part : part.text)).join("");
    const [opening, ...rest] = cell;
    return opening === "" ? withProgramNamed([`${label}: `, ...rest]).with(0, "") : cell;
  });
  const said = rowAsSentence(named, header);
  if (!said) {
    const inCells = cells.flatMap((pieces, column) =>
      named[column]?.some((part, at) => part !== parts[column]?.[at]) ? [] : readProse(text, pieces, passage, copies),
    );
    if (inCells.some(({ statement }) => statement.about !== "subcommand")) return inCells;
    const joined = named.flatMap((cell) => [...cell, " "]);
    const hasEffect = effectsIn(wordsOf(joined).toLowerCase()).length > 0;
    const row = hasEffect ? joined : leadsWithEffect(lead) ? underLead(lead, joined) : [];
    const readings = readFreeWording(row, { isOnRtk, followsRtk: false, intent: passage.intent });
    // Cells are no sentence, so what they seem to say together is never called false.
    return [
      ...inCells,
      ...qualify(text, { parts: [], sentence, at: block.start }, readings, { ...passage, isHedged: true }),
    ];
  }
  // Most tables of pairs tell the reader what to type, so one counts only where something says that RTK does it.
  const isShown = /rewrit|becomes|after|result/i.test(`${header} ${sentence}`);
  const readings = readCommands(said, {
    isOnRtk,
    followsRtk: false,
    intent: passage.intent ?? (isShown ? "automatic" : "unclear"),
  });
  const isHedged = passage.isHedged || CONDITION.test(wordsOf(parts.flat()));
  return qualify(text, { parts: parts.flat(), sentence, at: block.start }, readings, { ...passage, isHedged });
}
