import { inWords } from "../../base/words.js";
import { textOf } from "../../rtk/reply.js";
import { measurePipelines } from "../verify/measure.js";
import type { Verifier } from "../verify/question.js";
import { scopeOf } from "../verify/try-statement.js";

/** A form's words in the guide, and a call in which `%` is a command that RTK rewrites when it stands alone. */
export type ShellForm = [words: string, call: string];

// A guide's stamp holds a digest of the calls here that RTK skips. To add, drop or change a call makes users' guides
// stale and fails their CI, so a new form needs a table of its own. The words may change.

/** Each form stands in another command of the call than `%`. If RTK then skips `%`, the form blocks the whole call. */
const BESIDE: ShellForm[] = [
  ["`$(...)`", "% && echo $(pwd)"],
  ["backticks", "% && echo `pwd`"],
  ["`<(...)`", "% && echo <(pwd)"],
  ["a heredoc", "% && cat <<EOF\na\nEOF"],
  ["`> file`", "% && echo a > out.txt"],
  ["`< file`", "% && sort < in.txt"],
  ["a loop over several lines", "%\nfor f in a b; do\n  echo $f\ndone"],
  ["an `if` over several lines", "%\nif true; then\n  echo a\nfi"],
];

const AROUND: ShellForm[] = [
  ["first in a one-line loop", "for f in a b; do %; done"],
  ["first in `( )`", "(%)"],
  ["in `bash -c`", "bash -c '%'"],
  ["after the first line of a call", "cd /tmp\n%"],
  ["after `&&`", "cd /tmp && %"],
  ["after `;`", "cd /tmp; %"],
];

/** The shell forms that cost a command its rewrite on one binary. */
export interface SkippedForms {
  beside: ShellForm[];
  around: ShellForm[];
  /** The programs that a rewritten command may be piped into. */
  consumers: string[] | "any";
}

export async function measureSkippedForms(verifier: Verifier): Promise<SkippedForms> {
  const skipped = async (forms: ShellForm[]): Promise<ShellForm[]> => {
    const replies = await Promise.all(forms.map(([, call]) => verifier.hook(call.replace("%", verifier.control))));
    return forms.filter((_, index) => !replies[index] || !textOf(replies[index])?.includes(`rtk ${verifier.control}`));
  };
  const [beside, around, pipes] = await Promise.all([skipped(BESIDE), skipped(AROUND), measurePipelines(verifier)]);
  return { beside, around, consumers: scopeOf(pipes).consumers };
}

/** The guide's orders on shell forms, most useful first. */
export function ordersOnForms({ beside, around, consumers }: SkippedForms): string[] {
  const listed = (forms: ShellForm[]): string =>
    inWords(
      forms.map(([words]) => words),
      "or",
    );
  const allowed = consumers === "any" ? [] : consumers.map((name) => `\`${name}\``);
  const piped = allowed.length > 0 ? `piped into anything but ${inWords(allowed, "or")}` : "piped into another";
  const places: ShellForm[] = consumers === "any" ? around : [...around, [piped, ""]];
  return [
    beside.length > 0 && `Give a noisy command its own call: RTK skips the whole call if it has ${listed(beside)}.`,
    places.length > 0 && `RTK also skips a command that is ${listed(places)}.`,
  ].filter((order) => order !== false);
}
