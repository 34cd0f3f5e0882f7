import { linesUp } from "../checks/difference.js";
import type { CommandRecord } from "../checks/snapshot.js";
import { joinWords } from "../model/reasons/reason.js";
import { repliesTo } from "../observe/commands.js";
import type { Rtk } from "../rtk/open.js";
import { judgeOf } from "../rtk/rulings.js";
import { fits } from "../rtk/surfaces.js";
import type { Classify } from "../shell/classify.js";
import { applyEdits } from "../shell/edit.js";
import { OPT_OUT } from "./respellings.js";

/**
 * The call with `RTK_DISABLED=1` before each command that RTK rewrites, once RTK has been seen to leave that alone. Null if
 * it does not, or if that spelling would get past a rule, as it does on Codex.
 */
export async function exactSpelling(
  rtk: Rtk,
  { command, actual }: CommandRecord,
  classify: Classify,
): Promise<string | null> {
  if (actual.kind !== "rewritten") return null;
  const [parsed, rewrite] = [classify(command), classify(actual.text)];
  const changed = parsed.commands.filter(
    ({ words }, index) =>
      words.length > 0 &&
      (!linesUp(parsed, rewrite) || joinWords(words) !== joinWords(rewrite.commands[index]?.words ?? [])),
  );
  const text = applyEdits(command, OPT_OUT.edits(parsed, changed));
  const [judge, respelled] = [judgeOf(rtk.environment, classify), classify(text)];
  if (respelled.error || judge?.(parsed, null).rule?.list !== judge?.(respelled, null).rule?.list) return null;
  return fits("hook", text) && (await repliesTo(rtk, [text]))[0]?.kind === "unchanged" ? text : null;
}
