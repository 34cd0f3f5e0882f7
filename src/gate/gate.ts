import { type Asker, askerFor, type OnProgress } from "../answers/asker.js";
import { chunks } from "../base/lists.js";
import { distinct, type Entry, howToAsk } from "../compare/distinct.js";
import { type Input, isPrivate } from "../corpus/input.js";
import { builtInCases } from "../corpus/read.js";
import { vocabularyInputs } from "../corpus/vocabulary.js";
import type { Rtk } from "../rtk/open.js";
import type { Answer, Evidence } from "../rtk/reply.js";
import type { Shape } from "../shell/shape.js";
import { type Behaviour, groupChanges } from "./behaviours.js";
import { type Change, changeOf, checkChangeOf } from "./changes.js";
import type { Lock, Recorded } from "./lock.js";

export interface GateOptions {
  exact?: boolean;
  onProgress?: OnProgress;
}

export interface Comparison {
  compared: number;
  /** Of the new binary's answers. */
  evidence: Record<Evidence, number>;
  changes: Change[];
  behaviours: Behaviour[];
  /** Where `hook check` changed other than with the hook. */
  checkChanges: Change[];
}

type Asked = Recorded & { hook: Answer; check: Answer | null };

const CHUNK = 16_384;
/** Enough commands to tell how common each trait is. The built-in ones come first. */
const TRAIT_SAMPLE = 4000;

export const builtInInputs = async (): Promise<Input[]> => [...(await builtInCases()), ...vocabularyInputs()];

async function ask(
  asker: Asker,
  entries: Entry[],
  shapes: Shape[],
  exact: boolean | undefined,
  onAnswered?: (count: number) => void,
): Promise<Asked[]> {
  const commands = entries.map(({ input }) => input.command);
  const routes = asker.routes(shapes);
  // A history shows nothing about `hook check` that the cases do not.
  const checked = [...entries.keys()].filter((index) => !entries[index]?.inferable);
  const [hook, check] = await Promise.all([
    asker.hook(commands, { ...howToAsk(entries, asker.rtk, exact), routes, onAnswered }),
    asker.check(
      checked.map((index) => commands[index] as string),
      { exact, routes: checked.flatMap((index) => routes[index] ?? []) },
    ),
  ]);
  await asker.checkpoint();
  const checks = new Map(checked.map((index, place) => [index, check[place] ?? null]));
  return commands.map((command, index) => ({ command, hook: hook[index] as Answer, check: checks.get(index) ?? null }));
}

/** Compares `asker`'s answers with the old ones, and confirms alone, on each live side, what a report will show. */
async function compare(
  asker: Asker,
  old: Asker | Map<string, Recorded>,
  entries: Entry[],
  options: GateOptions,
): Promise<Comparison & { answers: Recorded[] }> {
  const { classify } = asker;
  const { exact, onProgress } = options;
  const evidence = { alone: 0, batch: 0, inferred: 0 };
  const sides = new Map<Change, [Recorded, Asked]>();
  const changes: Change[] = [];
  const checkChanges: Change[] = [];
  // Only a lock is written from them, and a history is too large to hold for nothing.
  const answers: Recorded[] = [];
  let answered = 0;
  const onAnswered = (count: number): void => {
    answered += count;
    onProgress?.("asking RTK", answered, entries.length);
  };
  for (const chunk of chunks(entries, CHUNK)) {
    const shapes = chunk.map(({ input }) => classify(input.command));
    const [before, after] = await Promise.all([
      old instanceof Map ? chunk.map(({ input }) => old.get(input.command)) : ask(old, chunk, shapes, exact),
      ask(asker, chunk, shapes, exact, onAnswered),
    ]);
    for (const [index, { input }] of chunk.entries()) {
      const [was, is] = [before[index], after[index] as Asked];
      evidence[is.hook.evidence]++;
      if (old instanceof Map) answers.push(is);
      const [change, checkChange] = was
        ? [changeOf(input, was.hook, is.hook, classify), checkChangeOf(input, was, is, classify)]
        : [];
      if (change) changes.push(change);
      if (checkChange) checkChanges.push(checkChange);
      if (was && change) sides.set(change, [was, is]);
    }
  }
  const behaviours = groupChanges(
    changes,
    entries.slice(0, TRAIT_SAMPLE).map(({ input }) => input.command),
    classify,
  );
  const confirm = async ([was, is]: [Recorded, Asked]): Promise<unknown> =>
    Promise.all([
      asker.confirm("hook", is.command, is.hook),
      old instanceof Map || old.confirm("hook", was.command, was.hook as Answer),
    ]);
  await Promise.all(
    behaviours.flatMap(({ examples }) => examples).map((example) => confirm(sides.get(example) as [Recorded, Asked])),
  );
  return { compared: entries.length, evidence, changes, behaviours, checkChanges, answers };
}

/** Compares two binaries on the built-in commands and on `inputs`. */
export async function compareReleases(
  from: Rtk,
  to: Rtk,
  inputs: Input[],
  options: GateOptions = {},
): Promise<Comparison> {
  const [old, asker, builtIn] = await Promise.all([askerFor(from), askerFor(to), builtInInputs()]);
  const entries = distinct([...builtIn, ...inputs]);
  return old.soundly(() => asker.soundly(() => compare(asker, old, entries, options)));
}

/**
 * Asks about the lock's commands and the `added` ones, inferring nothing, and compares with the lock.
 * Private commands are left out, since the answers may be stored.
 */
export async function replayLock(
  lock: Lock | null,
  rtk: Rtk,
  added: Input[],
  options: GateOptions = {},
): Promise<Comparison & { answers: Recorded[] }> {
  const [asker, cases] = await Promise.all([askerFor(rtk), builtInCases()]);
  const isCase = new Set(cases.map(({ command }) => command));
  // A lock that this tool wrote has its first answer on this line.
  const firstLine = 10;
  const locked = (lock?.answers ?? []).map(
    ({ command }, index): Input => ({
      command,
      source: { file: lock?.path ?? "", line: firstLine + index },
      topic: "lock",
      origin: isCase.has(command) ? "case" : "generated",
    }),
  );
  const entries = distinct([...locked, ...added.filter((input) => !isPrivate(input))]).map((entry) => ({
    ...entry,
    inferable: false,
  }));
  const old = new Map(lock?.answers.map((answer) => [answer.command, answer]));
  return asker.soundly(() => compare(asker, old, entries, options));
}
