import { generatedInput } from "../../corpus/input.js";
import { type ExamineOptions, examine } from "../../engine/examine.js";
import type { Examined } from "../../engine/result.js";
import type { Rtk } from "../../rtk/open.js";
import { agree } from "../../rtk/reply.js";
import { loadClassifier } from "../../shell/classify.js";
import type { ParsedCommand, Span } from "../../shell/parsed-command.js";
import { type Advice, advise } from "./advice.js";
import { type Explainable, type ExplainedCommand, explainCommands } from "./explained-commands.js";
import { askUnderHomeConfig, type HomeConfig } from "./home-config.js";

export interface Explanation {
  result: Examined;
  /** Why bash would refuse the command. */
  invalid: ParsedCommand["error"];
  segments: (Span & { text: string } & Omit<ExplainedCommand, "command">)[];
  /** Simple commands past the limit, which are not explained. */
  omitted: number;
  advice: Advice[];
  /** The config in the user's home, where it is not in use and would change the answer. */
  homeConfig: HomeConfig | null;
}

/** What RTK does with one command and why, with the same result that `test` would give. */
export async function explainCommand(rtk: Rtk, text: string, options: ExamineOptions = {}): Promise<Explanation> {
  const [[result], home, classify] = await Promise.all([
    examine(rtk, [generatedInput(text)], { ...options, also: options.exact ? ["reasons", "again"] : ["reasons"] }),
    askUnderHomeConfig(rtk, text),
    loadClassifier(),
  ]);
  const observation = result?.observation as Explainable;
  const { parsed, actual, reasons } = observation;
  const explained = await explainCommands(rtk, observation, classify);
  return {
    result: result as Examined,
    invalid: parsed.error,
    segments: explained.map(({ command: { start, end }, ...rest }) => ({
      start,
      end,
      text: text.slice(start, end),
      ...rest,
    })),
    omitted: parsed.commands.length - reasons.length,
    advice: await advise(rtk, parsed, explained),
    homeConfig: home && !agree(text, home.reply, actual, classify) ? home : null,
  };
}
