import type { Asker } from "../answers/asker.js";
import type { Rule } from "../handbook/rule.js";
import { expectByRule } from "../handbook/voice.js";
import { type Prediction, predict } from "../model/predict.js";
import { missedCauses } from "../model/reasons.js";
import { type Frames, withFrames } from "../rtk/frames.js";
import { type Expectation, type Reply, textOf, UNCHANGED } from "../rtk/reply.js";
import { fits } from "../rtk/surfaces.js";
import type { Classify } from "../shell/classify.js";
import { sameReading } from "../shell/reading.js";
import type { Shape } from "../shell/shape.js";

/** What is expected of one command before RTK's answer to it is heard. */
export interface Voices {
  shape: Shape;
  prediction: Prediction;
  handbook: Expectation;
  missed: string[];
}

/** RTK's answers to frames. One that a long command pushes over the hook's limit counts as unchanged. */
export async function askMany(asker: Asker, texts: string[], exact?: boolean): Promise<Reply[]> {
  const asked = texts.filter((text) => fits("hook", text));
  const answers = await asker.hook(asked, { exact, frames: true });
  let next = 0;
  return texts.map((text) => (text === asked[next] ? (answers[next++] as Reply) : UNCHANGED));
}

/** Runs a pure function of RTK's frames over the items. */
export function withAskedFrames<T, R>(
  asker: Asker,
  items: readonly T[],
  voice: (item: T, frames: Frames) => R,
  exact?: boolean,
): Promise<R[]> {
  return withFrames(items, voice, asker.rtk.control, (texts) => askMany(asker, texts, exact));
}

export function voicesOf(
  { profile, rtk }: Asker,
  rule: Rule,
  shape: Shape,
  frames: Frames,
  countMisses = false,
): Voices {
  const prediction = predict(shape, profile, frames);
  const missed = countMisses ? missedCauses(shape, prediction, frames, rtk.control) : [];
  return { shape, prediction, handbook: expectByRule(rule, shape, frames), missed };
}

/** The two would run the same thing, spacing aside. An unsure voice disagrees with nothing. */
export function agree(command: string, a: Reply | Expectation, b: Reply | Expectation, classify: Classify): boolean {
  if (a.kind === "unsure" || b.kind === "unsure") return true;
  const [left, right] = [textOf(a) ?? command, textOf(b) ?? command];
  return left === right || sameReading(classify(left), classify(right));
}
