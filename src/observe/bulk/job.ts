import pMap from "p-map";
import { groupBy } from "../../base/lists.js";
import type { Rtk } from "../../rtk/open.js";
import { type PackedReply, pack, unpack } from "../../rtk/packed-reply.js";
import { type Answer, sameDecision, sameReply, UNCHANGED, withEvidence } from "../../rtk/reply.js";
import type { Surface } from "../../rtk/surfaces.js";
import type { Classify } from "../../shell/classify.js";
import type { BatchMode } from "./batch.js";
import { askInBatches, isCachedWhole } from "./batched.js";
import { allowedAmong, usualDecisions } from "./decisions.js";
import type { Route } from "./route.js";
import { cover, FEATURES, spread } from "./sample.js";

// The stages that answer a list of commands: asking alone, inferring, batching, and adding the hook's decisions.

export interface AskOptions {
  /** Ask about each command alone. */
  exact?: boolean;
  /** Which commands, by index, the hook must be asked about alone. */
  alone?: (index: number) => boolean;
  /** Which commands, by index, may have their answer inferred. By default none. */
  mayInfer?: (index: number) => boolean;
  /** The texts are frames, which feed a prediction and are not reported as answers, so a light sample will do. */
  frames?: boolean;
  /** Which part of a long list this is, from 0. On a pinned release a part is sampled less than a whole list. */
  part?: number;
  /** The commands' routes, if the caller already has them from `routes`. They save parsing the commands again. */
  routes?: Route[];
  onAnswered?: (count: number) => void;
}

/** RTK answers a blocked call quickly, so in a list shorter than this, inference would save little and is not used. */
const SHORTEST_INFERRED = 500;
const INFERENCE_SAMPLE = 8;
const SAMPLE_OF_A_PART = 2;
const DECISION_SAMPLE = 2;
/** A pinned release has been tested on real commands, so its batched answers are sampled only in groups this large. */
const SMALLEST_SAMPLED = 64;
/** Enough to keep the cores busy while this process computes. */
const QUEUED_LONE_CALLS = 64;
const COVER_LIMIT = 200;
export const DISTRUSTED = "batches are distrusted";

/** One list of commands on its way to answers. Each stage takes `members`, which are indexes into the list. */
export interface Job {
  rtk: Rtk;
  classify: Classify;
  surface: Surface;
  commands: readonly string[];
  options: AskOptions;
  /** The constructs and programs that an unpinned binary has been asked about alone, in this list or an earlier. */
  covered: Set<string>;
}

/** What a stage has settled, by index. A member that is missing is left to a later stage; null is "not asked". */
export type Settled = Map<number, Answer | null>;

const textsOf = ({ commands }: Job, members: number[]): string[] => members.map((index) => commands[index] as string);

/** Asks about each member in a call of its own. Omit `onAnswered` if the members already count as progress. */
export async function askAlone(job: Job, members: number[], onAnswered?: AskOptions["onAnswered"]): Promise<Settled> {
  const ask = async (index: number): Promise<[number, Answer | null]> => {
    const reply = await job.rtk[job.surface](job.commands[index] as string);
    onAnswered?.(1);
    return [index, reply && withEvidence(reply, "alone")];
  };
  return new Map(await pMap(members, ask, { concurrency: QUEUED_LONE_CALLS }));
}

/** Extra members to sample on an unpinned binary: one for each construct and program not yet asked about alone. */
function coverageSample(
  { rtk, classify, surface, commands, options, covered }: Job,
  members: number[],
  way: string,
): number[] {
  if (rtk.pinned || options.frames || surface === "check") return [];
  const limit = way === "batch" ? COVER_LIMIT : INFERENCE_SAMPLE;
  const chosen: number[] = [];
  for (const featuresOf of FEATURES) {
    const features = (index: number): string[] =>
      featuresOf(classify(commands[index] as string)).map((name) => `${way} ${name}`);
    chosen.push(...cover(members, features, covered, limit - chosen.length));
  }
  return chosen;
}

/**
 * Infers that commands which the profile says are blocked are unchanged, after asking about a sample of them. If RTK
 * rewrites or denies any in the sample, nothing is inferred, and only the sample's answers are returned.
 */
export async function infer(job: Job, route: Route, all: number[]): Promise<Settled> {
  const { rtk, surface, commands, options } = job;
  if (commands.length < SHORTEST_INFERRED) return new Map();
  const members = all.filter((index) => options.mayInfer?.(index));
  const size = rtk.pinned && options.part !== undefined ? SAMPLE_OF_A_PART : INFERENCE_SAMPLE;
  const sample = await askAlone(
    job,
    [...spread(members, size), ...coverageSample(job, members, route.group)],
    options.onAnswered,
  );
  if (surface === "hook" && [...sample.values()].some((answer) => answer?.kind !== "unchanged")) return sample;
  options.onAnswered?.(members.length - sample.size);
  const inferred = surface === "hook" ? withEvidence(UNCHANGED, "inferred") : null;
  return new Map(members.map((index) => [index, sample.get(index) ?? inferred]));
}

/**
 * Asks alone about a sample of batched commands, and returns those answers. Undefined if any differs from its batched
 * answer.
 */
async function checkSample(job: Job, batched: Map<number, Answer>, members: number[]): Promise<Settled | undefined> {
  const {
    rtk: { pinned },
    options,
  } = job;
  if (pinned && (members.length < SMALLEST_SAMPLED || options.frames || options.part)) return new Map();
  // The sample has this many commands for each kind of answer. On an unpinned binary, it grows with the group.
  const size = pinned || options.frames ? 1 : Math.ceil(Math.log10(members.length + 1) * 2);
  const kinds = [...groupBy(members, (index) => batched.get(index)?.kind).values()];
  const sample = await askAlone(job, [
    ...kinds.flatMap((kind) => spread(kind, size)),
    ...coverageSample(job, members, "batch"),
  ]);
  return [...sample].every(([index, alone]) => alone && sameReply(alone, batched.get(index) as Answer))
    ? sample
    : undefined;
}

/**
 * Asks in batches, then checks a sample of each group by asking alone. If a sample disagrees, its group is left
 * unanswered. If that group is the ordinary one (`lines`, say, and not `lines padded`), batching is turned off for this
 * binary.
 */
export async function askBatched(job: Job, mode: BatchMode, groups: Map<string, number[]>): Promise<Settled> {
  const {
    rtk,
    surface,
    commands,
    options: { onAnswered = () => {} },
  } = job;
  const members = [...groups.values()].flat();
  const [batched, settled]: [Map<number, Answer>, Settled] = [new Map(), new Map()];
  if (members.length < 2) return settled;
  const uncached = new Map<number, string | null>();
  for (const index of members) {
    const slot = isCachedWhole(members) ? null : rtk.store.slot(`batch ${surface} ${commands[index]}`);
    const packed = slot && rtk.store.read<PackedReply>(slot);
    if (packed) batched.set(index, withEvidence(unpack(commands[index] as string, packed), "batch"));
    else uncached.set(index, slot);
  }
  onAnswered(batched.size);
  const asked = [...uncached.keys()];
  const replies = await askInBatches(rtk, surface, mode, textsOf(job, asked), onAnswered);
  for (const [place, reply] of replies.entries())
    if (reply) batched.set(asked[place] as number, withEvidence(reply, "batch"));
  const settle = async ([group, all]: [string, number[]]): Promise<void> => {
    const answered = all.filter((index) => batched.has(index));
    const sample = await checkSample(job, batched, answered);
    if (!sample && group === mode) rtk.store.set(DISTRUSTED, true);
    for (const index of sample ? answered : []) {
      const [answer, slot] = [sample?.get(index) ?? (batched.get(index) as Answer), uncached.get(index)];
      settled.set(index, answer);
      if (slot) rtk.store.write(slot, pack(commands[index] as string, answer));
    }
  };
  await Promise.all([...groups].map(settle));
  return settled;
}

/**
 * Adds the hook's decision to each answer in one group, since a batch does not show the decision on each of its
 * commands. An answer whose decision is uncertain is left out, so that its command is then asked about alone.
 */
export async function withDecisions(job: Job, route: Route, members: number[], settled: Settled): Promise<Settled> {
  const decided: Settled = new Map(
    members.flatMap((index) => (settled.has(index) ? [[index, settled.get(index) ?? null]] : [])),
  );
  const open = members.filter((index) => settled.get(index) && settled.get(index)?.evidence !== "alone");
  if (open.length === 0) return decided;
  const usual = await usualDecisions(job.rtk);
  const likely = route.way === "batch" ? route.likely : undefined;
  const rewritten = open.filter((index) => settled.get(index)?.kind === "rewritten");
  const allowed =
    route.way === "batch" && likely === "allowed"
      ? await allowedAmong(job.rtk, route.mode, textsOf(job, rewritten))
      : undefined;
  for (const index of open) {
    const answer = settled.get(index) as Answer;
    const isAllowed = answer.kind === "rewritten" && allowed?.has(job.commands[index] as string);
    const decision = isAllowed
      ? "allow"
      : likely === "asked" && usual[answer.kind] === "allow"
        ? null
        : usual[answer.kind];
    if (allowed && answer.kind === "rewritten" && !isAllowed) decided.delete(index);
    else if (decision) decided.set(index, { ...answer, decision });
  }
  if (!likely || allowed) return decided;
  const sample = await askAlone(job, spread(rewritten, DECISION_SAMPLE));
  if ([...sample].some(([index, alone]) => !sameDecision(alone as Answer, decided.get(index) as Answer)))
    for (const index of rewritten) decided.delete(index);
  return new Map([...decided, ...sample]);
}
