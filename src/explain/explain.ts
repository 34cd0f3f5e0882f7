import { askerFor } from "../answers/asker.js";
import { type JudgeOptions, judge } from "../compare/judge.js";
import type { Result } from "../compare/result.js";
import { agree, type Voices, voicesOf, withAskedFrames } from "../compare/voices.js";
import { obstaclesTo, onItsOwn } from "../model/reasons.js";
import type { Rtk } from "../rtk/open.js";
import { textOf } from "../rtk/reply.js";
import { slice } from "../shell/edit.js";
import type { Shape, SimpleCommand, Span } from "../shell/shape.js";
import { type Advice, advise } from "./advice.js";
import { exclusionReasons } from "./exclusion.js";
import { askUnderHomeConfig, type HomeConfig } from "./home-config.js";
import { obstacleReason } from "./obstacle-reason.js";
import { ownReason, type Reason } from "./own-reason.js";

/** One simple command: what it becomes, or why it stays. */
export interface Segment extends Span {
  text: string;
  rewrite: string | null;
  /** The first is enough by itself. */
  reasons: Reason[];
}

export interface Explanation {
  result: Result;
  /** Why bash would refuse the command. */
  invalid: Shape["error"];
  segments: Segment[];
  /** Simple commands past the limit, which are not explained. */
  omitted: number;
  advice: Advice[];
  /** The config in the user's home, where it is not in use and would change the answer. */
  homeConfig: HomeConfig | null;
}

const MOST_SEGMENTS = 40;

/** The command's text in the rewrite, if RTK changed its words. */
function rewriteOf(shape: Shape, after: Shape, index: number): string | null {
  const [was, is] = [shape.commands[index], after.commands[index]];
  const words = (command: SimpleCommand): string =>
    [...command.assignments, ...command.words].map(({ text }) => text).join(" ");
  return was && is && words(was) !== words(is) ? slice(after.text, is) : null;
}

function unexplained({ shape, prediction: { expectation } }: Voices, command: SimpleCommand): Reason {
  const [redirect] = command.redirects;
  if (redirect?.start === command.start) {
    return {
      cause: "leading-redirect",
      message: "a redirect ahead of the program hides it",
      blame: { start: redirect.start, end: redirect.end, label: "this hides the command from RTK" },
    };
  }
  const timed = shape.constructs.find(
    ({ kind, end }) =>
      kind === "timed" && /^\s*(-p\s+)?$/.test(shape.text.slice(end, command.start)) && end < command.start,
  );
  if (timed) {
    return {
      cause: "behind-wrapper",
      message: "RTK does not look behind the wrapper `time`",
      blame: { start: timed.start, end: timed.end, label: "this hides the command from RTK" },
    };
  }
  if (shape.text[command.end] === ")")
    return { cause: "closing-bracket", message: "RTK takes the `)` for part of the last word" };
  const doubt = expectation.kind === "unsure" ? `; it may be misled by ${expectation.reason}` : "";
  return { cause: "unexplained", message: `RTK rewrites this on its own, but not as it is written here${doubt}` };
}

/** What RTK does with one command and why, with the same result that `test` would give. */
export async function explainCommand(rtk: Rtk, command: string, options: JudgeOptions): Promise<Explanation> {
  const asker = await askerFor(rtk);
  const shape = asker.classify(command);
  const commands = shape.commands.slice(0, MOST_SEGMENTS);
  const framed = withAskedFrames(
    asker,
    [shape],
    (_, frames) => {
      const voices = voicesOf(asker, options.rule, shape, frames);
      const causes = commands.map((one) => ({
        own: ownReason(shape, one, frames, rtk.config?.prefixes ?? []),
        obstacles: obstaclesTo(shape, one, voices.prediction, frames, rtk.control).map((obstacle) =>
          obstacleReason(shape, obstacle),
        ),
      }));
      return { voices, causes };
    },
    options.exact,
  );
  const [reply, checked, [heard], home] = await Promise.all([
    rtk.hook(command),
    rtk.check(command),
    framed,
    askUnderHomeConfig(rtk, command),
  ]);
  const { voices, causes } = heard as NonNullable<typeof heard>;
  const actual = textOf(reply) ?? command;
  const after = asker.classify(actual);
  const aligned = after.commands.length === shape.commands.length;

  const suspects = commands.filter((one, index) =>
    one === one.pipeline.stages[0] || one === one.pipeline.stages.at(-1)
      ? /^(no-rule|option|behind|spelling|inside)/.test(causes[index]?.own?.cause ?? "")
      : false,
  );
  const excluded = await exclusionReasons(rtk, [...new Set(suspects.map((one) => onItsOwn(shape, one)))]);
  const explained = commands.map((one, index) => {
    const { own = null, obstacles = [] } = causes[index] ?? {};
    const rewrite = aligned ? rewriteOf(shape, after, index) : null;
    const mine = excluded.get(onItsOwn(shape, one)) ?? own;
    // A later stage is seldom rewritten whatever it is, so its place is the reason that tells most.
    const place = obstacles.find(({ cause }) => cause.endsWith("-stage"));
    const blockers = obstacles.filter(({ blame }) => blame && blame.start >= one.start && blame.start < one.end);
    const all =
      place && !/^(excluded|already)/.test(mine?.cause ?? "")
        ? [place, ...blockers]
        : mine
          ? [mine, ...blockers]
          : obstacles;
    const denial: Reason = { cause: "denied", message: "a rule of RTK's denies this call" };
    return {
      command: one,
      rewrite,
      reasons: rewrite ? [] : reply.kind === "denied" ? [denial] : all.length > 0 ? all : [unexplained(voices, one)],
    };
  });

  const hearing = {
    source: null,
    cases: [],
    voices,
    actual: { ...reply, evidence: "alone" as const },
    check: checked && { ...checked, evidence: "alone" as const },
  };
  const [[result], advice] = await Promise.all([
    judge(asker, [hearing], options),
    advise(
      asker,
      shape,
      explained.filter(({ rewrite }) => rewrite === null),
      actual,
    ),
  ]);
  return {
    result: result as Result,
    invalid: shape.error,
    // Where the rewrite is so broken that its commands no longer line up, only the whole can be shown.
    segments: aligned
      ? explained.map(({ command: one, ...rest }) => ({
          start: one.start,
          end: one.end,
          text: slice(command, one),
          ...rest,
        }))
      : [],
    omitted: shape.commands.length - commands.length,
    advice: aligned ? advice : [],
    homeConfig: home && !agree(command, home.reply, reply, asker.classify) ? home : null,
  };
}
