import { type Asker, askerFor, type OnProgress } from "../answers/asker.js";
import { chunks } from "../base/lists.js";
import type { Input } from "../corpus/input.js";
import { REFERENCE_RULE, type Rule } from "../handbook/rule.js";
import { type AskMany, type Frames, withFrames } from "../rtk/frames.js";
import type { Rtk } from "../rtk/open.js";
import { type Answer, type Reply, withEvidence } from "../rtk/reply.js";
import { isLoneCommand } from "../shell/classify.js";
import type { Shape } from "../shell/shape.js";
import { distinct, type Entry, howToAsk } from "./distinct.js";
import { groupFindings } from "./groups.js";
import { judge } from "./judge.js";
import type { Result } from "./result.js";
import { askMany, type Voices, voicesOf } from "./voices.js";

export interface CompareOptions {
  /** Ask RTK about each command alone. */
  exact?: boolean;
  /** The handbook voice. By default the reference rule. */
  rule?: Rule;
  /** Causes accepted everywhere, each with its reason. */
  known?: Map<string, string>;
  /** Set to false to leave each group's example as it was answered, and not ask about it alone. */
  confirm?: boolean;
  onProgress?: OnProgress;
}

/** Shapes and frames are held for this many commands at a time. */
const CHUNK = 16_384;

async function compareChunk(
  asker: Asker,
  entries: Entry[],
  options: CompareOptions,
  onAnswered: (count: number) => void,
): Promise<Result[]> {
  const { exact, known, rule = REFERENCE_RULE } = options;
  const shapes = entries.map(({ input }) => asker.classify(input.command));
  const commands = shapes.map(({ text }) => text);
  const how = { ...howToAsk(entries, asker.rtk, exact), routes: asker.routes(shapes), onAnswered };
  const asked = asker.hook(commands, how);
  // A lone command is its own frame, so it need not be asked twice.
  const lone = new Map(
    shapes.flatMap((shape, index) =>
      isLoneCommand(shape) && how.routes[index]?.way === "batch" ? [[shape.text, index] as const] : [],
    ),
  );
  const hear = ([index, shape]: [number, Shape], frames: Frames): Voices =>
    voicesOf(asker, rule, shape, frames, entries[index]?.input.origin === "transcript");
  const askFrames: AskMany = async (texts) => {
    const [answers, others] = await Promise.all([
      asked,
      askMany(
        asker,
        texts.filter((text) => !lone.has(text)),
        exact,
      ),
    ]);
    let next = 0;
    return texts.map((text) => (answers[lone.get(text) ?? -1] ?? others[next++]) as Reply);
  };
  const [actual, check, voices] = await Promise.all([
    asked,
    asker.check(commands, how),
    withFrames([...shapes.entries()], hear, asker.rtk.control, askFrames),
  ]);
  const hearings = entries.map(({ input, cases }, index) => ({
    source: input.source,
    cases,
    voices: voices[index] as Voices,
    actual: actual[index] as Answer,
    check: check[index] ?? null,
  }));
  return judge(asker, hearings, { exact, known, rule });
}

async function confirmExamples(asker: Asker, results: Result[]): Promise<void> {
  const shown = groupFindings(results).flatMap(({ examples }) => examples);
  await Promise.all(
    shown.map(async ({ result, finding }) => {
      const { command, actual, check } = result;
      if (await asker.confirm("hook", command, actual)) result.actual = withEvidence(actual, "alone");
      if (check && finding.kind === "surface-mismatch" && (await asker.confirm("check", command, check)))
        result.check = withEvidence(check, "alone");
    }),
  );
}

/** Hears the three voices on each distinct command, and returns a result for each, in input order. */
export async function compareCommands(
  rtk: Rtk,
  inputs: readonly Input[],
  options: CompareOptions = {},
): Promise<Result[]> {
  const asker = await askerFor(rtk);
  const entries = distinct(inputs);
  return asker.soundly(async () => {
    let answered = 0;
    const onAnswered = (count: number): void => {
      answered += count;
      options.onProgress?.("asking RTK", answered, entries.length * 2);
    };
    const parts: Result[][] = [];
    for (const chunk of chunks(entries, CHUNK)) {
      parts.push(await compareChunk(asker, chunk, options, onAnswered));
      await asker.checkpoint();
    }
    const results = parts.flat();
    if (options.confirm !== false) await confirmExamples(asker, results);
    return results;
  });
}
