import { abridge } from "../../base/escape.js";
import { kindsFor, needsAction } from "../../checks/index.js";
import type { Examined } from "../../checks/result.js";
import { type ExamineOptions, examine, probesOfTools } from "../../observe/examine.js";
import { realSetUpNote, underRealSetUp } from "../../observe/real-set-up.js";
import { addExactSpellings } from "../../remedies/exact-spelling.js";
import { addRemedies } from "../../remedies/index.js";
import { type Rtk, withVariant } from "../../rtk/open.js";
import type { Reply } from "../../rtk/reply.js";
import { loadClassifier } from "../../shell/classify.js";
import type { ParsedCommand, Span } from "../../shell/parsed-command.js";
import { generatedInput } from "../../subjects/commands/input.js";
import { type Advice, advise } from "./advice.js";
import { type Explainable, type ExplainedCommand, explainCommands } from "./explained-commands.js";

export interface Explanation {
  result: Examined;
  /** With `--run-probes`: the probes of its tools. */
  probed?: Examined[];
  /** Why bash would refuse the command. */
  invalid: ParsedCommand["error"];
  segments: (Span & { text: string } & Omit<ExplainedCommand, "command">)[];
  /** Simple commands past the limit, which are not explained. */
  omitted: number;
  advice: Advice[];
  /** The config in the user's home, where it is not in use and would change the answer. */
  homeConfig: { path: string; reply: Reply } | null;
  /** Says so, if the user's own set-up would change the answer. */
  note: string | null;
}

function describeOutcome({ actual, findings }: Examined): string {
  const answer = actual.kind === "rewritten" ? `rewritten to \`${abridge(actual.text, 140)}\`` : actual.kind;
  if (findings.some(needsAction)) return `is ${answer}, which gets past your permission rules`;
  return `is ${answer}${actual.kind === "rewritten" && actual.decision ? `, and the hook says ${actual.decision}` : ""}`;
}

/**
 * If RTK leaves a chain alone, the likeliest advice is to run its first command by itself. This asks about that early,
 * to save time. An error here is ignored, since the real question meets it again.
 */
async function askAhead(rtk: Rtk, text: string): Promise<void> {
  const [first, second] = (await loadClassifier())(text).commands;
  if (first && second && (await rtk.hook(text)).kind === "unchanged") await rtk.hook(text.slice(0, first.end));
}

/** What RTK does with one command and why, with the same result that `test` would give. */
export async function explainCommand(rtk: Rtk, text: string, options: ExamineOptions = {}): Promise<Explanation> {
  askAhead(rtk, text).catch(() => {});
  const [[result], classify] = await Promise.all([
    examine(rtk, [generatedInput(text)], {
      ...options,
      kinds: kindsFor("check"),
      also: options.exact ? ["reasons", "again"] : ["reasons"],
    }),
    loadClassifier(),
  ]);
  await addRemedies(rtk, (result as Examined).findings, options);
  await addExactSpellings(rtk, [result as Examined]);
  const observation = result?.observation as Explainable;
  const { parsed, reasons, silence } = observation;
  const explained = await explainCommands(rtk, observation, classify);
  const real = await underRealSetUp(rtk, [result as Examined]);
  const [there] = real?.changed ?? [];
  const config = rtk.environment.config ? null : real?.environment.config;
  return {
    result: result as Examined,
    probed: options.runProbes ? await probesOfTools(rtk, [text], options) : undefined,
    invalid: parsed.error,
    segments: explained.map(({ command: { start, end }, ...rest }) => ({
      start,
      end,
      text: text.slice(start, end),
      ...rest,
    })),
    omitted: parsed.commands.length - reasons.length,
    // Another spelling must not be offered as a way round a rule.
    advice: silence ? [] : await advise(rtk, parsed, explained),
    homeConfig:
      config && there
        ? { path: config.path, reply: await withVariant(rtk, { config }, ({ hook }) => hook(text)) }
        : null,
    note: real && there ? realSetUpNote(real, `this command ${describeOutcome(there)}`) : null,
  };
}
