import { spell, withoutRunners } from "../../rtk/equivalents.js";
import type { Exclusion } from "../../rtk/rtk-config.js";
import type { Token } from "../../shell/parsed-command.js";
import { programName, unquote } from "../../shell/word.js";

/** Past a program's own options, as in `git -C . show`, so many words are skipped at most. */
const MOST_OPTION_WORDS = 6;

/** Whether one of RTK's `exclude_commands` names these words, or the tool that they run: `mypy` in `python3 -m mypy`. */
export function isExcluded(words: Token[], exclusions: readonly Exclusion[]): boolean {
  if (exclusions.length === 0) return false;
  const ofTool = words.slice(-withoutRunners(spell(words)).split(" ").length);
  return [words, ofTool].some((some) => isPlainlyExcluded(some, exclusions));
}

/** The same for just these words, once they are spelled plainly. */
function isPlainlyExcluded([first, ...rest]: Token[], exclusions: readonly Exclusion[]): boolean {
  const words = rest.map(({ text }) => unquote(text));
  const isOption = (at: number): boolean => words[at]?.[0] === "-";
  const spellings = [words];
  for (let at = 0; at < MOST_OPTION_WORDS && (isOption(at) || isOption(at - 1)); at++)
    spellings.push(words.slice(at + 1));
  const program = programName(first?.text ?? "");
  return spellings.some((spelling) => exclusions.some(({ matches }) => matches([program, ...spelling].join(" "))));
}
