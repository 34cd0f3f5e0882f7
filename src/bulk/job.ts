import pMap from "p-map";
import { groupBy } from "../base/lists.js";
import type { Rtk } from "../rtk/open.js";
import { type PackedReply, pack, unpack } from "../rtk/packed-reply.js";
import { type Answer, sameDecision, sameReply, UNCHANGED, withEvidence } from "../rtk/reply.js";
import type { Surface } from "../rtk/surfaces.js";
import type { Classify } from "../shell/classify.js";
import type { BatchMode } from "./batch.js";
import { askInBatches, isCachedWhole } from "./batched.js";
import { allowedAmong, usualDecisions } from "./decisions.js";
import type { Route } from "./route.js";
import { cover, FEATURES, spread } from "./sample.js";

export interface AskOptions {
  /** Ask about each command alone. */
  exact?: boolean;
  /** Which commands, by index, the hook must be asked about alone. */
  alone?: (index: number) => boolean;
  /** Which commands, by index, may have their answer inferred. By default none. */
  mayInfer?: (index: number) => boolean;
  /** The texts are frames, which feed a prediction and are not reported as answers, so a light sample will do. */
  frames?: boolean;
  /** Which part of a long list this is, from 0. Of a pinned release, each part gets a small sample. */
  part?: number;
  /** From `routes`, to spare classifying the commands again. */
  routes?: Route[];
  onAnswered?: (count: number) => void;
}

/** Blocked calls are quick, so nothing is inferred in a list shorter than this. */
const SHORTEST_INFERRED = 500;
const INFERENCE_SAMPLE = 8;
const SAMPLE_OF_A_PART = 2;
const DECISION_SAMPLE = 2;
/** A pinned release has been proved on real commands, so its batches are sampled only from this size. */
const SMALLEST_SAMPLED = 64;
/** Enough to keep the cores busy while this process computes. */
const QUEUED_LONE_CALLS = 64;
const COVER_LIMIT = 200;
export const DISTRUSTED = "batches are distrusted";

/** One list of commands on its way to answers. Members are indexes into it. */
export class Job {
  readonly answers: (Answer | null | undefined)[];

  constructor(
    private readonly asker: { rtk: Rtk; classify: Classify },
    private readonly surface: Surface,
    private readonly commands: readonly string[],
    private readonly options: AskOptions,
  ) {
    this.answers = new Array(commands.length).fill(undefined);
  }

  private text(index: number): string {
    return this.commands[index] as string;
  }

  async askAlone(members: number[]): Promise<void> {
    const ask = async (index: number): Promise<void> => {
      const reply = await this.asker.rtk[this.surface](this.text(index));
      if (this.answers[index] === undefined) this.options.onAnswered?.(1);
      this.answers[index] = reply && withEvidence(reply, "alone");
    };
    await pMap(members, ask, { concurrency: QUEUED_LONE_CALLS });
  }

  forgetBatches(): void {
    for (const [index, answer] of this.answers.entries())
      if (answer?.evidence === "batch") this.answers[index] = undefined;
  }

  /** An unknown binary is also asked alone about each construct and program. */
  private unusual(members: number[], way: string, covered: Set<string>): number[] {
    if (this.asker.rtk.pinned || this.options.frames || this.surface === "check") return [];
    const limit = way === "batch" ? COVER_LIMIT : INFERENCE_SAMPLE;
    const chosen: number[] = [];
    for (const featuresOf of FEATURES) {
      const features = (index: number): string[] =>
        featuresOf(this.asker.classify(this.text(index))).map((name) => `${way} ${name}`);
      chosen.push(...cover(members, features, covered, limit - chosen.length));
    }
    return chosen;
  }

  /** Leaves the group unanswered, so that all of it is asked, if one of its sample is rewritten. */
  async infer(route: Route, all: number[], covered: Set<string>): Promise<void> {
    const members = all.filter((index) => this.options.mayInfer?.(index));
    if (route.way !== "blocked" || this.commands.length < SHORTEST_INFERRED) return;
    const size = this.asker.rtk.pinned && this.options.part !== undefined ? SAMPLE_OF_A_PART : INFERENCE_SAMPLE;
    const sample = [...spread(members, size), ...this.unusual(members, route.group, covered)];
    await this.askAlone(sample);
    if (this.surface === "hook" && sample.some((index) => this.answers[index]?.kind !== "unchanged")) return;
    for (const index of members)
      this.answers[index] ??= this.surface === "hook" ? withEvidence(UNCHANGED, "inferred") : null;
    this.options.onAnswered?.(members.length - sample.length);
  }

  /** A group whose sample disagrees is left unanswered; if it is the plainest, batches are distrusted altogether. */
  async batch(mode: BatchMode, groups: Map<string, number[]>, covered: Set<string>): Promise<void> {
    const { rtk } = this.asker;
    const members = [...groups.values()].flat();
    if (members.length < 2) return;
    const fresh = new Map<number, string | null>();
    for (const index of members) {
      const slot = isCachedWhole(members) ? null : rtk.store.slot(`batch ${this.surface} ${this.text(index)}`);
      const packed = slot && rtk.store.read<PackedReply>(slot);
      if (packed) this.answers[index] = withEvidence(unpack(this.text(index), packed), "batch");
      else fresh.set(index, slot);
    }
    const onAnswered = this.options.onAnswered ?? (() => {});
    onAnswered(members.length - fresh.size);
    const asked = [...fresh.keys()];
    const replies = await askInBatches(
      rtk,
      this.surface,
      mode,
      asked.map((index) => this.text(index)),
      onAnswered,
    );
    for (const [place, index] of asked.entries())
      this.answers[index] = replies[place] && withEvidence(replies[place], "batch");

    await Promise.all(
      [...groups].map(async ([group, all]) => {
        const answered = all.filter((index) => this.answers[index]);
        const agrees = await this.sampleAgrees(answered, covered);
        if (!agrees && group === mode) rtk.store.set(DISTRUSTED, true);
        for (const index of answered) {
          const slot = fresh.get(index);
          if (!agrees) this.answers[index] = undefined;
          else if (slot) rtk.store.write(slot, pack(this.text(index), this.answers[index] as Answer));
        }
      }),
    );
  }

  /** Gives the hook's decision to each answer that was not asked alone, or takes the answer back. */
  async decide(route: Route, all: number[]): Promise<void> {
    const { rtk } = this.asker;
    const members = all.filter((index) => this.answers[index] && this.answers[index].evidence !== "alone");
    if (members.length === 0) return;
    const usual = await usualDecisions(rtk);
    const lean = route.way === "batch" ? route.lean : undefined;
    const rewritten = members.filter((index) => this.answers[index]?.kind === "rewritten");
    const texts = rewritten.map((index) => this.text(index));
    const allowed =
      route.way === "batch" && lean === "allowed" ? await allowedAmong(rtk, route.mode, texts) : undefined;
    for (const index of members) {
      const answer = this.answers[index] as Answer;
      const isOpen = answer.kind === "rewritten" && allowed !== undefined;
      const decision = isOpen
        ? "allow"
        : lean === "asked" && usual[answer.kind] === "allow"
          ? null
          : usual[answer.kind];
      if (isOpen && !allowed.has(this.text(index))) this.answers[index] = undefined;
      else if (decision) this.answers[index] = { ...answer, decision };
    }
    if (!lean || allowed) return;
    const sample = spread(rewritten, DECISION_SAMPLE).map((index) => [index, this.answers[index] as Answer] as const);
    await this.askAlone(sample.map(([index]) => index));
    if (!sample.every(([index, answer]) => sameDecision(answer, this.answers[index] as Answer)))
      for (const index of rewritten) this.answers[index] = undefined;
  }

  private async sampleAgrees(members: number[], covered: Set<string>): Promise<boolean> {
    const { pinned } = this.asker.rtk;
    if (pinned && (members.length < SMALLEST_SAMPLED || this.options.frames || this.options.part)) return true;
    // From each kind of answer, and for an unknown binary more as the group grows.
    const size = pinned || this.options.frames ? 1 : Math.ceil(Math.log10(members.length + 1) * 2);
    const kinds = [...groupBy(members, (index) => this.answers[index]?.kind).values()];
    const sample = [...kinds.flatMap((kind) => spread(kind, size)), ...this.unusual(members, "batch", covered)];
    const batched = sample.map((index) => this.answers[index] as Answer);
    await this.askAlone(sample);
    return sample.every((index, place) => sameReply(this.answers[index] as Answer, batched[place] as Answer));
  }
}
