import { askerFor } from "../answers/asker.js";
import { type JudgeOptions, judge } from "../compare/judge.js";
import type { Result } from "../compare/result.js";
import { agree, type Voices, voicesOf, withAskedFrames } from "../compare/voices.js";
import type { Frames } from "../rtk/frames.js";
import type { Rtk } from "../rtk/open.js";
import { textOf, withEvidence } from "../rtk/reply.js";
import { slice } from "../shell/edit.js";
import type { Shape, Span } from "../shell/shape.js";
import { type Advice, advise } from "./advice.js";
import { askUnderHomeConfig, type HomeConfig } from "./home-config.js";
import type { Reason } from "./own-reason.js";
import { type Fate, fatesOf, type Suspicion, suspect } from "./segments.js";

export interface Explanation {
  result: Result;
  /** Why bash would refuse the command. */
  invalid: Shape["error"];
  segments: (Span & { text: string } & Omit<Fate, "command">)[];
  /** Simple commands past the limit, which are not explained. */
  omitted: number;
  advice: Advice[];
  /** The config in the user's home, where it is not in use and would change the answer. */
  homeConfig: HomeConfig | null;
}

const MOST_SEGMENTS = 40;
const DENIED: Reason = { cause: "denied", message: "a rule of RTK's denies this call" };

/** What RTK does with one command and why, with the same result that `test` would give. */
export async function explainCommand(rtk: Rtk, text: string, options: JudgeOptions): Promise<Explanation> {
  const asker = await askerFor(rtk);
  const shape = asker.classify(text);
  const commands = shape.commands.slice(0, MOST_SEGMENTS);
  const hear = (_: Shape, frames: Frames): [Voices, Suspicion[], Frames] => {
    const voices = voicesOf(asker, options.rule, shape, frames);
    return [voices, commands.map((command) => suspect(voices, command, frames, rtk)), frames];
  };
  const [[heard], reply, check, home] = await Promise.all([
    withAskedFrames(asker, [shape], hear, options.exact),
    rtk.hook(text),
    rtk.check(text),
    askUnderHomeConfig(rtk, text),
  ]);
  const [voices, suspicions, frames] = heard as [Voices, Suspicion[], Frames];
  const actual = textOf(reply) ?? text;
  const fates =
    reply.kind === "denied"
      ? commands.map((command) => ({ command, rewrite: null, reasons: [DENIED] }))
      : await fatesOf(rtk, voices, suspicions, asker.classify(actual));
  const [[result], advice] = await Promise.all([
    judge(
      asker,
      [
        {
          source: null,
          cases: [],
          voices,
          actual: withEvidence(reply, "alone"),
          check: check && withEvidence(check, "alone"),
        },
      ],
      options,
    ),
    advise(asker, shape, fates, frames),
  ]);
  return {
    result: result as Result,
    invalid: shape.error,
    segments: fates.map(({ command, ...fate }) => ({
      start: command.start,
      end: command.end,
      text: slice(text, command),
      ...fate,
    })),
    omitted: shape.commands.length - commands.length,
    advice,
    homeConfig: home && !agree(text, home.reply, reply, asker.classify) ? home : null,
  };
}
