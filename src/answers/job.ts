import { groupBy } from "../base/lists.js";
import type { Rtk } from "../rtk/open.js";
import {
  type Answer,
  type Evidence,
  type PackedReply,
  pack,
  type Reply,
  sameReply,
  UNCHANGED,
  unpack,
} from "../rtk/reply.js";
import type { Surface } from "../rtk/surfaces.js";
import type { Classify } from "../shell/classify.js";
import type { Mode } from "./batch.js";
import { askInBatches, mapLimited } from "./batched.js";
import type { Route } from "./route.js";
import { cover, featuresOf, spread } from "./sample.js";

export interface AskOptions {
  /** Ask about each command alone. */
  exact?: boolean;
  /** Which commands, by index, must be asked alone. */
  alone?: (index: number) => boolean;
  /** Which commands, by index, may have their answer inferred. By default none. */
  mayInfer?: (index: number) => boolean;
  /** The texts are frames, which feed a prediction and are not reported as answers, so a light sample will do. */
  frames?: boolean;
  /** From `routes`, to spare classifying the commands again. */
  routes?: Route[];
  onAnswered?: (count: number) => void;
}

/** Blocked calls are quick, so a group is inferred only if it is larger than this. */
const LARGEST_ASKED_GROUP = 64;
const INFERENCE_SAMPLE = 16;
/** A pinned release has been proved on real commands, so its batches are sampled only from this size. */
const SMALLEST_SAMPLED = 64;
const COVER_LIMIT = 200;
export const DISTRUSTED = "batches are distrusted";

const NO_REWRITE = {
  alone: { kind: "unchanged", evidence: "alone" },
  batch: { kind: "unchanged", evidence: "batch" },
  inferred: { kind: "unchanged", evidence: "inferred" },
} as const;

const withEvidence = (reply: Reply, evidence: Evidence): Answer =>
  reply.kind === "unchanged" ? NO_REWRITE[evidence] : { ...reply, evidence };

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
    await mapLimited(members, async (index) => {
      const reply = await this.asker.rtk[this.surface](this.text(index));
      if (this.answers[index] === undefined) this.options.onAnswered?.(1);
      this.answers[index] = reply && withEvidence(reply, "alone");
    });
  }

  forgetBatches(): void {
    for (const [index, answer] of this.answers.entries())
      if (answer?.evidence === "batch") this.answers[index] = undefined;
  }

  /** An unknown binary is also asked alone about each construct and program. */
  private unusual(members: number[], way: string, covered: Set<string>): number[] {
    if (this.asker.rtk.pinned || this.options.frames || this.surface === "check") return [];
    const features = (index: number): string[] =>
      featuresOf(this.asker.classify(this.text(index))).map((name) => `${way} ${name}`);
    return cover(members, features, covered, way === "batch" ? COVER_LIMIT : INFERENCE_SAMPLE);
  }

  /** Leaves the group unanswered, so that all of it is asked, if it is small or one of its sample is rewritten. */
  async infer(route: Route, all: number[], covered: Set<string>): Promise<void> {
    const members = all.filter((index) => this.options.mayInfer?.(index));
    if (route.way !== "blocked" || members.length <= LARGEST_ASKED_GROUP) return;
    const sample = [...spread(members, INFERENCE_SAMPLE), ...this.unusual(members, route.group, covered)];
    await this.askAlone(sample);
    if (this.surface === "hook" && sample.some((index) => this.answers[index]?.kind !== "unchanged")) return;
    for (const index of members)
      this.answers[index] ??= this.surface === "hook" ? withEvidence(UNCHANGED, "inferred") : null;
    this.options.onAnswered?.(members.length - sample.length);
  }

  async batch({ mode, group }: { mode: Mode; group: string }, members: number[], covered: Set<string>): Promise<void> {
    const { rtk } = this.asker;
    if (members.length < 2) return;
    const keyOf = (index: number): string => `batch ${this.surface} ${this.text(index)}`;
    const fresh = members.filter((index) => {
      const packed = rtk.store.get<PackedReply>(keyOf(index));
      if (packed) this.answers[index] = withEvidence(unpack(this.text(index), packed), "batch");
      return !packed;
    });
    const onAnswered = this.options.onAnswered ?? (() => {});
    onAnswered(members.length - fresh.length);
    const replies =
      fresh.length > 0
        ? await askInBatches(
            rtk,
            this.surface,
            mode,
            fresh.map((index) => this.text(index)),
            onAnswered,
          )
        : [];
    for (const [place, index] of fresh.entries())
      this.answers[index] = replies[place] && withEvidence(replies[place], "batch");

    const answered = members.filter((index) => this.answers[index]);
    if (await this.sampleAgrees(answered, covered)) {
      for (const index of fresh) {
        const answer = this.answers[index];
        if (answer) rtk.store.set(keyOf(index), pack(this.text(index), answer));
      }
    } else if (group === mode) rtk.store.set(DISTRUSTED, true);
    else for (const index of members) this.answers[index] = undefined;
  }

  private async sampleAgrees(members: number[], covered: Set<string>): Promise<boolean> {
    if (this.asker.rtk.pinned && members.length < SMALLEST_SAMPLED) return true;
    // From each kind of answer, more as the group grows.
    const size = Math.ceil(Math.log10(members.length + 1) * (this.asker.rtk.pinned || this.options.frames ? 0.4 : 2));
    const kinds = [...groupBy(members, (index) => this.answers[index]?.kind).values()];
    const sample = [...kinds.flatMap((kind) => spread(kind, size)), ...this.unusual(members, "batch", covered)];
    const batched = sample.map((index) => this.answers[index] as Answer);
    await this.askAlone(sample);
    return sample.every((index, place) => sameReply(this.answers[index] as Answer, batched[place] as Answer));
  }
}
