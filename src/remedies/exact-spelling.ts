import { chunks } from "../base/lists.js";
import { linesUp } from "../checks/difference.js";
import type { CommandRecord } from "../checks/snapshot.js";
import { joinWords } from "../model/reasons/reason.js";
import { askerFor } from "../observe/bulk/asker.js";
import { CHUNK } from "../observe/examine.js";
import type { Rtk } from "../rtk/open.js";
import { textOf } from "../rtk/reply.js";
import { judgeOf } from "../rtk/rulings.js";
import { fits } from "../rtk/surfaces.js";
import type { Classify } from "../shell/classify.js";
import { applyEdits } from "../shell/edit.js";
import { OPT_OUT } from "./respellings.js";

/** The call with `RTK_DISABLED=1` before each command that RTK rewrites. */
function withOptOut({ command, actual }: CommandRecord, classify: Classify): string {
  const [parsed, rewrite] = [classify(command), classify(textOf(actual) ?? command)];
  const changed = parsed.commands.filter(
    ({ words }, index) =>
      words.length > 0 &&
      (!linesUp(parsed, rewrite) || joinWords(words) !== joinWords(rewrite.commands[index]?.words ?? [])),
  );
  return applyEdits(command, OPT_OUT.edits(parsed, changed));
}

/**
 * Sets each result's `output.exact`: the call respelled so that RTK leaves it alone. That is null unless RTK has been
 * seen to leave it alone, and also if it would get past a rule, as it does on Codex.
 */
export async function addExactSpellings(rtk: Rtk, results: CommandRecord[], exact?: boolean): Promise<void> {
  const asker = await askerFor(rtk);
  const [{ classify }, judge] = [asker, judgeOf(rtk.environment, asker.classify)];
  const listOf = (text: string): string | undefined => judge?.(classify(text), null).rule?.list;
  const respell = (result: CommandRecord) => {
    if (!result.output) return [];
    result.output.exact = null;
    const text = result.actual.kind === "rewritten" && withOptOut(result, classify);
    const isSafe = text && fits("hook", text) && !classify(text).error && listOf(text) === listOf(result.command);
    return isSafe ? { output: result.output, text } : [];
  };
  for (const some of chunks(results, CHUNK)) {
    const respelled = some.flatMap(respell);
    const texts = respelled.map(({ text }) => text);
    const replies = await asker.hook(texts, { exact: exact || results.length === 1 });
    for (const [at, { output, text }] of respelled.entries())
      if (replies[at]?.kind === "unchanged") output.exact = text;
    if (results.length > CHUNK) await asker.checkpoint();
  }
}
