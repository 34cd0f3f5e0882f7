import { diffArrays } from "diff/lib/diff/array.js";
import type { Edit } from "../../shell/edit.js";

export interface TextEdit extends Edit {
  /** Only blanks, line breaks and `rtk` come or go. */
  spacing: boolean;
}

/** Past this many changed atoms the search, which is quadratic, gives up. */
const MAX_CHANGES = 400;
// Group 1 is an atom. The rest is what RTK moves about freely, so that no edit can slide along it.
const ATOM = /\p{White_Space}+|\\\r?\n|rtk(?= )|(\w+|.)/gsu;

const atomsOf = (text: string): RegExpExecArray[] => [...text.matchAll(ATOM)].filter((match) => match[1]);

/** The edits that turn one text into the other. Each spans all that lies between two atoms which both texts have. */
export function editsBetween(before: string, after: string): TextEdit[] {
  const [left, right] = [atomsOf(before), atomsOf(after)];
  const texts = (atoms: RegExpExecArray[]): string[] => atoms.map(([text]) => text);
  const changes = diffArrays(texts(left), texts(right), { maxEditLength: MAX_CHANGES });
  if (!changes) return [];
  const edits: TextEdit[] = [];
  let [start, from, spacing] = [0, 0, true];
  const reach = (end: number, to: number, length: number): void => {
    const text = after.slice(from, to);
    if (text !== before.slice(start, end)) edits.push({ start, end, text, spacing });
    [start, from, spacing] = [end + length, to + length, true];
  };
  let [i, j] = [0, 0];
  for (const { added, removed, value } of changes) {
    for (const atom of value) {
      if (added || removed) spacing = false;
      else reach(left[i]?.index ?? 0, right[j]?.index ?? 0, atom.length);
      if (!added) i++;
      if (!removed) j++;
    }
  }
  reach(before.length, after.length, 0);
  return edits;
}
