import { SetupError } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { measureProfile, type Profile } from "../model/profile.js";
import type { Rtk } from "../rtk/open.js";
import { type Answer, type Reply, sameReply, UNCHANGED } from "../rtk/reply.js";
import { fits, type Surface } from "../rtk/surfaces.js";
import { type Classify, loadClassifier } from "../shell/classify.js";
import type { ParsedCommand } from "../shell/parsed-command.js";
import { type AskOptions, DISTRUSTED, Job } from "./job.js";
import { type Route, routeOf } from "./route.js";

export type OnProgress = (label: string, done: number, total: number) => void;

/** RTK's answers to many commands. Which are batched, sampled or inferred depends on the input, never on the cache. */
export class BulkAsker {
  private readonly covered = new Set<string>();

  constructor(
    readonly rtk: Rtk,
    readonly classify: Classify,
    readonly profile: Profile,
  ) {}

  /** False once a batched answer has differed from the lone one, in this run or an earlier. */
  get trustsBatches(): boolean {
    return !this.rtk.store.get(DISTRUSTED);
  }

  /** Saves the answers so far. A binary that has fallen silent would seem to decline, so it is tried again first. */
  async checkpoint(): Promise<void> {
    const { rtk } = this;
    if (!rtk.pinned && (await rtk.call("hook", rtk.control)).kind !== "rewritten") {
      rtk.store.discardUnsaved();
      throw new SetupError(`RTK at ${rtk.path} fell silent: its hook no longer rewrites ${rtk.control}`);
    }
    rtk.store.save();
  }

  /** Runs `task`, and once more if it shows that batches cannot be trusted, since its earlier answers may be wrong. */
  async retryUnbatched<T>(task: () => Promise<T>): Promise<T> {
    const trusted = this.trustsBatches;
    const result = await task();
    return trusted && !this.trustsBatches ? task() : result;
  }

  routes(commands: readonly (string | ParsedCommand)[]): Route[] {
    const routes = new Map<string, Route>();
    return commands.map((command) => {
      const route = routeOf(typeof command === "string" ? this.classify(command) : command, this.profile);
      if (!routes.has(route.group)) routes.set(route.group, route);
      return routes.get(route.group) ?? route;
    });
  }

  /** The hook's answers, in order. */
  async hook(commands: readonly string[], options: AskOptions = {}): Promise<Answer[]> {
    return (await this.answer("hook", commands, options)) as Answer[];
  }

  /** The answers of `hook check`, which are never inferred: null where it was not, or cannot be, asked. */
  check(commands: readonly string[], options: AskOptions = {}): Promise<(Answer | null)[]> {
    return this.answer("check", commands, options);
  }

  /** Asks alone. If that contradicts a batched or inferred answer, nothing is batched or inferred from then on. */
  async confirm(surface: Surface, command: string, answer: Answer): Promise<boolean> {
    const reply = answer.evidence === "alone" ? answer : await this.rtk[surface](command);
    const holds = reply === null || sameReply(reply, answer);
    if (!holds) this.rtk.store.set(DISTRUSTED, true);
    return holds;
  }

  private async answer(surface: Surface, commands: readonly string[], options: AskOptions): Promise<(Answer | null)[]> {
    const job = new Job(this, surface, commands, options);
    if (!options.exact && this.trustsBatches) {
      const routes = options.routes ?? this.routes(commands);
      const open = [...commands.keys()].filter((index) => surface === "check" || !options.alone?.(index));
      const groups = [...groupBy(open, (index) => routes[index] as Route)];
      const modes = groupBy(groups, ([route]) => (route.way === "batch" ? route.mode : null));
      await Promise.all(
        [...modes].flatMap(([mode, sharing]) =>
          mode
            ? job.batch(mode, new Map(sharing.map(([{ group }, members]) => [group, members])), this.covered)
            : sharing.map(([route, members]) =>
                route.way === "alone" ? job.askAlone(members) : job.infer(route, members, this.covered),
              ),
        ),
      );
      if (!this.trustsBatches) job.forgetBatches();
    }
    await job.askAlone([...commands.keys()].filter((index) => job.answers[index] === undefined));
    return job.answers as (Answer | null)[];
  }
}

const askers = new WeakMap<Rtk, Promise<BulkAsker>>();

/** Measures the binary's profile on first use. */
export function askerFor(rtk: Rtk): Promise<BulkAsker> {
  const asker =
    askers.get(rtk) ??
    loadClassifier().then(async (classify) => new BulkAsker(rtk, classify, await measureProfile(rtk, classify)));
  askers.set(rtk, asker);
  return asker;
}

/** RTK's answers to frames. A frame that is over the hook's limit counts as unchanged. */
export async function askFrames(asker: BulkAsker, texts: string[], exact?: boolean): Promise<Reply[]> {
  const asked = texts.filter((text) => fits("hook", text));
  const answers = await asker.hook(asked, { exact, frames: true });
  let next = 0;
  return texts.map((text) => (text === asked[next] ? (answers[next++] as Reply) : UNCHANGED));
}
