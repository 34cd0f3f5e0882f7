import { textOf } from "../../rtk/reply.js";
import { type Edit, slice } from "../../shell/edit.js";
import { startOfLine } from "../read/find-copies.js";
import type { Gist } from "../remark.js";
import { isOnPipelines } from "../statement.js";
import type { Prober } from "../verify/probe.js";
import { successorOf, type VerifiedRemark, verifyRemarks } from "../verify/remarks.js";
import { alternativesOf, inWordsOf, spellingsOf } from "../verify/spellings.js";
import { truthFor } from "./mend.js";
import { splice } from "./splice.js";
import { type Length, lowerFirst, upperFirst, wordFacts } from "./wording.js";

/** `rtk git log` and `rtk git diff` as `rtk git log/diff`. Null unless they differ in one word at most. */
function merged(forms: string[]): string | null {
  const rows = forms.map((form) => form.split(" "));
  const [first = []] = rows;
  const columns = first.map((_, index) => [...new Set(rows.map((row) => row[index]))]);
  const isAligned =
    rows.every(({ length }) => length === first.length) && columns.filter(({ length }) => length > 1).length < 2;
  return isAligned ? columns.map((choices) => choices.join("/")).join(" ") : null;
}

async function mendPair(
  prober: Prober,
  text: string,
  remark: VerifiedRemark,
  gist: Gist & { about: "pair" },
): Promise<Edit[]> {
  const [right, another] = gist.becomes;
  const forms = await Promise.all(
    gist.typed
      .flatMap((code) => alternativesOf(code.text))
      .map(async (typed) => {
        const rewrite = textOf(await prober.hook(spellingsOf(typed).usual));
        return rewrite && inWordsOf(typed, rewrite);
      }),
  );
  const form = forms.every((one) => one !== null) ? merged(forms) : null;
  if (!right || another || !form || form.includes("`")) return [];
  const [mended] = await verifyRemarks(prober, [{ ...remark, gist: { ...gist, becomes: [{ ...right, text: form }] } }]);
  if (!mended?.claims.every(({ verdict }) => verdict === "holds")) return [];
  const isInTable = /^[\s>]*\|/.test(text.slice(startOfLine(text, right.start), right.start));
  const isEscaped = isInTable || gist.typed.some((code) => slice(text, code).includes("\\|"));
  return [{ ...right, text: isEscaped ? form.replaceAll("|", "\\|") : form }];
}

/** The true sentences on all that a sentence on structure speaks of. */
export async function trueWording(
  prober: Prober,
  { sentence }: Gist & { about: "structure" },
  length: Length,
): Promise<string> {
  const facts = await truthFor(prober, sentence, sentence.statements.some(isOnPipelines));
  return wordFacts(facts, length, prober.producer).map(upperFirst).join(" ");
}

/** The edit for a faulty remark that has one true form, and otherwise none. */
export async function mendRemark(
  prober: Prober,
  text: string,
  remark: VerifiedRemark,
  length: Length,
): Promise<Edit[]> {
  const { gist } = remark;
  if (gist.about === "pair") return mendPair(prober, text, remark, gist);
  if (gist.about === "subcommand") {
    const successor = await successorOf(prober, gist.name.text);
    return successor ? [{ ...gist.name, text: successor }] : [];
  }
  // A clause that was not read would be lost.
  if (gist.about !== "structure" || gist.sentence.unread.length > 0) return [];
  const words = await trueWording(prober, gist, length);
  const ending = /[.!;]$/.exec(gist.sentence.text)?.[0] ?? "";
  const cased = /^[a-z]/.test(gist.sentence.text) ? lowerFirst(words) : words;
  return words ? [splice(text, gist.passage, gist.sentence, cased.replace(/\.$/, ending))] : [];
}
