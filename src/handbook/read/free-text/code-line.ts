import type { Code } from "../../statement.js";
import { codeOf, commandOfLine, type MarkdownBlock } from "../markdown.js";
import { VERDICT } from "./cues.js";
import { effectsIn } from "./effects.js";
import { readFreeWording } from "./free-wording.js";
import type { Passage } from "./passages.js";
import { type Found, LONGEST_SENTENCE, qualify, readCommands, wordsOf } from "./sentence.js";
import { ARROW, type Parts, underLead } from "./skeleton.js";

const SAYS = `(?:${ARROW}|(?:is |gets )?(?:auto-)?rewritten (?:to|as)|becomes|runs as):?`;
const CODE_LINE = new RegExp(
  `^(?:[#$] *|// *)?(?<typed>[^#]*?) *(?:(?:# *)?(?<says>${SAYS}) *|(?<= {2}|\\t)\\s*)(?<becomes>[^#]*?\\brtk [^#]*?)(?<rest>(?:\\s+#|\\s+\\(|\\s{2}|\\s[-–—]\\s).*)?$`,
  "di",
);
const CODE_VERDICT = new RegExp(
  `^(?:\\$ )?(?<typed>[^#]+?)\\s+(?:# *(?:${ARROW} *)?|${ARROW} *)\\(?(?<verdict>.*?)\\)?$`,
  "d",
);

/** The sentence that a line stands for. `above` is the line before, to which a comment such as `# → rtk ls` belongs. */
function codeAsSentence(line: Code, above: Code | undefined): Parts | undefined {
  const match = CODE_LINE.exec(line.text) ?? CODE_VERDICT.exec(line.text);
  const group = (name: string): Code => {
    const [start = 0, end = 0] = match?.indices?.groups?.[name] ?? [];
    return { text: line.text.slice(start, end), start: line.start + start, end: line.start + end };
  };
  const { typed, says = "→", becomes, rest = "", verdict = "" } = match?.groups ?? {};
  const command = typed ? group("typed") : above && commandOfLine(above);
  if (!match || !command) return undefined;
  if (becomes) return [command, ` ${says} `, group("becomes"), rest && ` (${rest})`];
  return VERDICT.test(verdict.toLowerCase()) ? [command, ` is ${verdict}`] : undefined;
}

export function readCodeLine(text: string, passage: Passage, before: MarkdownBlock | undefined): Found[] {
  const { block, lead, isOnRtk, intent } = passage;
  const line = codeOf(text, block);
  if (line.text.length > LONGEST_SENTENCE) return [];
  const said = codeAsSentence(line, before?.kind === "code" ? codeOf(text, before) : undefined);
  const command = commandOfLine(line);
  const isColumns = said && !new RegExp(SAYS, "i").test(line.text);
  const setting = { isOnRtk, followsRtk: false, intent: intent ?? (isColumns ? "unclear" : undefined) };
  const parts = said ?? [command, line.text.slice(command.end - line.start)];
  // A comment may say it in its own words: `RTK_DISABLED=1 git diff  # bypasses RTK`.
  const readings =
    !said && effectsIn(wordsOf(parts).toLowerCase()).length > 0
      ? readFreeWording(parts, setting)
      : readCommands(said ?? underLead(lead, [command]), setting).filter(
          ({ statement }) => said || statement.about === "command",
        );
  return qualify(text, { parts, sentence: line.text, at: line.start }, readings, passage);
}
