import { chunks, memoize, uniqueBy } from "../../base/lists.js";
import type { Decision } from "../../hosts/rules/host.js";
import {
  type LooseRule,
  looseIndex,
  piecesOf,
  pipelineSilence,
  type Silence,
  type SuspectPiece,
  suspectsOf,
  withSingleSpaces,
} from "../../model/silence.js";
import { FRAME_WORD } from "../../rtk/frames.js";
import type { Rtk } from "../../rtk/open.js";
import { rulesForRtk } from "../../rtk/permissions.js";
import { fits } from "../../rtk/surfaces.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { peelWrapper } from "../../shell/wrappers.js";
import { limitOfHook } from "./batched.js";

/**
 * What the rules suggest of the hook's decision on a call. `allowed`: every piece starts with an allow rule's words.
 * `usual`: some piece has no such rule. `asked`: one starts with an ask rule's words. Any other value names the pieces
 * that a release may or may not match, so that calls which are alike in those are sampled together.
 */
export type LikelyDecision = "allowed" | "usual" | "asked" | `like ${string}`;

/**
 * What a call can expect from the rules that RTK itself reads. Such a rule acts on the whole call, and so would spoil a
 * batch.
 */
export interface Guards {
  /** The same binary without them, which shows what a call's structure does. */
  unguarded: Rtk;
  silences(calls: ParsedCommand[]): Promise<(Silence | undefined)[]>;
  /** One of its commands starts with the words of a deny rule. */
  isPlainlyDenied(call: ParsedCommand): boolean;
  likelyDecision(call: ParsedCommand): LikelyDecision;
}

/** The text, and what is left of it behind each leading assignment, keyword or wrapper. */
function layersOf(text: string, left = 8): string[] {
  const rest = peelWrapper(text)?.rest ?? text.replace(/^(\w+=\S*|rtk|xargs|do|then|else|if|while|[!{]) /, "");
  return rest === text || left === 0 ? [text] : [text, ...layersOf(rest, left - 1)];
}

function likelyDecision(call: ParsedCommand, allowed: LooseRule[], asked: LooseRule[]): LikelyDecision {
  const pieces = piecesOf(call).map((tokens) =>
    withSingleSpaces(call.text.slice(tokens[0]?.start, tokens.at(-1)?.end)),
  );
  const starts = (text: string) => (rule: LooseRule) => looseIndex(text, rule) === 0;
  const plainly = (text: string) => (rule: LooseRule) =>
    rule.literals.slice(1).join("") === "" &&
    (rule.literals[0] === "" || `${text} `.startsWith(`${rule.literals[0]} `));
  if (pieces.some((text) => asked.some(plainly(text)))) return "asked";
  // RTK's lexer may end a piece where bash does not, so a piece with no rule counts only if it is a plain command.
  const hasNoRule = (text: string): boolean =>
    /^[\w./]/.test(text) && !layersOf(text).some((layer) => allowed.some(starts(layer)));
  if (allowed.length === 0 || pieces.some(hasNoRule)) return "usual";
  const unclear = pieces.filter(
    (text) => !allowed.some(plainly(text)) || asked.some((rule) => looseIndex(text, rule) >= 0),
  );
  const shapes = unclear.map((text) => (/^(\w+=|xargs )/.exec(text) ? text.split(/[ =]/, 2).join(" ") : text));
  if (call.tokens.some(({ kind }) => kind === "comment")) shapes.push(/^\s*#/m.test(call.text) ? "#" : call.text);
  return shapes.length === 0 ? "allowed" : `like ${[...new Set(shapes)].sort().join("; ")}`;
}

const PIECES_AT_ONCE = 128;

/**
 * The pieces that silence RTK's hook. All are tried in one call with the control. If the control is rewritten, none of
 * them silences it. Otherwise each half is tried.
 */
async function thoseLeftAlone(rtk: Rtk, pieces: string[]): Promise<string[]> {
  const call = [rtk.control + FRAME_WORD, ...pieces].join(" && ");
  if (fits(limitOfHook(rtk), call) && (await rtk.hook(call)).kind === "rewritten") return [];
  if (pieces.length === 1) return pieces;
  const parts = chunks(pieces, pieces.length > 4 ? Math.ceil(pieces.length / 2) : 1);
  return (await Promise.all(parts.map((some) => thoseLeftAlone(rtk, some)))).flat();
}

/** Null if RTK has been given no such rule. */
export async function guardsOf(rtk: Rtk): Promise<Guards | null> {
  const { permissions, pipeline } = rtk.environment;
  const rules = rulesForRtk(permissions);
  if (rules.length === 0 && !pipeline) return null;
  const { literalsOf, specifierOf } = await import("../../hosts/rules/claude-patterns.js");
  const listed = (list: Decision): LooseRule[] =>
    rules
      // The allow rule `Bash` is left out. It matches every call alike, so all calls get the hook's usual decision.
      .filter((rule) => rule.list === list && !(list === "allow" && rule.text === "Bash"))
      .map((rule) => ({
        rule,
        literals: literalsOf(specifierOf(rule, "Bash") ?? "").map((text) =>
          withSingleSpaces(text).replace(/^ |[ :]+$/g, ""),
        ),
      }));
  const [allowed, asked, denied] = [listed("allow"), listed("ask"), listed("deny")];
  const unguarded = await rtk.variant({ permissions: null, pipeline: null });
  const suspectsIn = memoize((call: ParsedCommand) => suspectsOf(call, denied), new WeakMap());
  const isSilencing = new Map<string, Promise<boolean>>();
  const findSilencing = async (pieces: SuspectPiece[]): Promise<Set<string>> => {
    const [plain = [], others = []] = [true, false].map((isPlain) =>
      pieces.filter((one) => one.startsWithRule === isPlain).map(({ text }) => text),
    );
    const groups = [...chunks(plain, 1), ...chunks(others, PIECES_AT_ONCE)];
    const silent = (await Promise.all(groups.map((some) => thoseLeftAlone(rtk, some)))).flat();
    // The control: without the rules, the same call is rewritten.
    const blocked = await Promise.all(chunks(silent, PIECES_AT_ONCE).map((some) => thoseLeftAlone(unguarded, some)));
    return new Set(silent.filter((text) => !blocked.flat().includes(text)));
  };
  return {
    unguarded,
    async silences(calls) {
      const byPipeline = calls.map(({ text }) => pipelineSilence(text, pipeline));
      const own = calls.map((call, index) => (byPipeline[index]?.isSure ? [] : suspectsIn(call)));
      const fresh = uniqueBy(
        own.flat().filter(({ text }) => !isSilencing.has(text)),
        ({ text }) => text,
      );
      const found = findSilencing(fresh);
      for (const { text } of fresh)
        isSilencing.set(
          text,
          found.then((silencing) => silencing.has(text)),
        );
      const texts = [...new Set(own.flat().map(({ text }) => text))];
      const answers = await Promise.all(texts.map((text) => isSilencing.get(text)));
      const silencing = new Set(texts.filter((_, index) => answers[index]));
      return own.map((pieces, index) => pieces.find(({ text }) => silencing.has(text))?.silence ?? byPipeline[index]);
    },
    isPlainlyDenied: (call) => suspectsIn(call).some(({ startsWithRule }) => startsWithRule),
    likelyDecision: (call) => likelyDecision(call, allowed, asked),
  };
}
