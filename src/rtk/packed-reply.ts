import type { Decision } from "../hosts/rules/host.js";
import { skip } from "../shell/word.js";
import type { Reply } from "./reply.js";

/** Text that RTK added, or the offsets of text that it took from the command. */
type PackedPiece = string | [start: number, end: number];

/** A reply as the cache holds it: with no word of the command, since commands hold secrets. */
export type PackedReply = "unchanged" | "denied" | PackedPiece[] | { decision: Decision; reply: PackedReply };

const ATOM = /[\p{L}\p{N}_]+|./gsu;
const NEXT_ATOM = new RegExp(ATOM, "ysu");
/** How far ahead the command is searched for the place where it goes on after an edit. */
const LOOK_AHEAD = 64;

/** The whole words with which both texts go on. Most of a rewrite is such runs, which need no search. */
function sharedWords(text: string, at: number, command: string, from: number): string {
  let end = at;
  while (end < text.length && text[end] === command[from + end - at]) end++;
  while (end > at && /[\w\x80-\uffff]/.test(text.charAt(end - 1))) end--;
  return text.slice(at, end);
}

export function pack(command: string, reply: Reply): PackedReply {
  if (reply.decision) return { decision: reply.decision, reply: pack(command, { ...reply, decision: null }) };
  if (reply.kind !== "rewritten") return reply.kind;
  let offsets: Map<string, number> | undefined;
  const find = (atom: string, from: number): number | undefined => {
    if (command.startsWith(atom, from)) return from;
    if (atom === " " || atom === "rtk") return undefined;
    const near = command.slice(from, from + LOOK_AHEAD + atom.length).indexOf(atom);
    if (near >= 0) return from + near;
    offsets ??= new Map([...command.matchAll(ATOM)].map(({ 0: text, index }) => [text, index]));
    return offsets.get(atom);
  };
  const pieces: PackedPiece[] = [];
  let cursor = 0;
  const { text } = reply;
  for (let at = 0, atom = ""; at < text.length; at += atom.length) {
    atom = sharedWords(text, at, command, cursor) || text.slice(at, skip(NEXT_ATOM, text, at));
    const [start, last] = [find(atom, cursor), pieces.at(-1)];
    cursor = start === undefined ? cursor : start + atom.length;
    if (start === undefined) pieces.push(typeof last === "string" ? pieces.pop() + atom : atom);
    else if (Array.isArray(last) && last[1] === start) last[1] = cursor;
    else pieces.push([start, cursor]);
  }
  return pieces;
}

export function unpack(command: string, packed: PackedReply): Reply {
  if (typeof packed === "string") return { kind: packed };
  if ("decision" in packed) return { ...unpack(command, packed.reply), decision: packed.decision };
  const parts = packed.map((piece) => (typeof piece === "string" ? piece : command.slice(...piece)));
  return { kind: "rewritten", text: parts.join("") };
}
