import { readFileSync } from "node:fs";
import pMap from "p-map";
import { SetupError } from "../../base/errors.js";
import { chunks, groupBy, memoize } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { DEFAULT_AGENT } from "../../hosts/index.js";
import { measureProfile, type Profile } from "../../model/profile.js";
import type { Silence } from "../../model/silence.js";
import { digestOf, NO_SET_UP } from "../../rtk/environment.js";
import { type Rtk, withVariant } from "../../rtk/open.js";
import { type Answer, type Reply, sameDecision, sameReply, UNCHANGED } from "../../rtk/reply.js";
import { fits, type Surface } from "../../rtk/surfaces.js";
import { type Classify, loadClassifier } from "../../shell/classify.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { type Guards, guardsOf } from "./guards.js";
import {
  type AskOptions,
  askAlone,
  askBatched,
  DISTRUSTED,
  infer,
  type Job,
  type Settled,
  withDecisions,
} from "./job.js";
import { ALONE, type Route, routeOf } from "./route.js";

export type OnProgress = (label: string, done: number, total: number) => void;

/**
 * Gets RTK's answers to many commands in few calls. Which commands are batched, sampled or inferred depends only on the
 * input, and not on which answers are cached.
 */
export class BulkAsker {
  private readonly covered = new Set<string>();
  private readonly byGroup = new Map<string, Route>();

  constructor(
    readonly rtk: Rtk,
    readonly classify: Classify,
    readonly profile: Profile,
    readonly guards: Guards | null,
  ) {}

  get trustsBatches(): boolean {
    return mayBatch(this.rtk);
  }

  /**
   * Saves the answers so far to the cache. A binary that has stopped answering would seem to leave every command
   * unchanged, so an unpinned one must first show that it still rewrites the control.
   */
  async checkpoint(): Promise<void> {
    const { rtk } = this;
    if (!rtk.pinned && (await rtk.call("hook", rtk.control)).kind !== "rewritten") {
      rtk.store.discardUnsaved();
      throw new SetupError(`RTK at ${rtk.path} fell silent: its hook no longer rewrites ${rtk.control}`);
    }
    rtk.store.save();
    this.guards?.unguarded.store.save();
  }

  /** How each call gets its answer: alone, in a batch, or inferred since it is blocked. */
  async routes(calls: ParsedCommand[], mayInfer: (index: number) => boolean = () => true): Promise<Route[]> {
    const isAlone = calls.map((call, index) => !mayInfer(index) && this.guards?.isPlainlyDenied(call));
    const doubtful = calls.filter((_, index) => !isAlone[index]);
    const silences = await this.guards?.silences(doubtful);
    let next = 0;
    const routeFor = (call: ParsedCommand, silence?: Silence): Route => {
      if (silence) return silence.cause === "deny-rule" ? { way: "blocked", group: silence.cause } : ALONE;
      const route = routeOf(call, this.profile);
      if (route.way !== "batch" || !this.guards) return route;
      const likely = this.guards.likelyDecision(call);
      return { ...route, likely, group: likely === "usual" ? route.group : `${route.group} ${likely}` };
    };
    return calls.map((call, index) => {
      const route = isAlone[index] ? ALONE : routeFor(call, silences?.[next++]);
      if (!this.byGroup.has(route.group)) this.byGroup.set(route.group, route);
      return this.byGroup.get(route.group) ?? route;
    });
  }

  /** Routes the commands a chunk at a time, so that few parsed commands are in memory at once. */
  private async routesOfTexts(texts: readonly string[]): Promise<Route[]> {
    const routes = await pMap(chunks(texts, 256), (some) => this.routes(some.map(this.classify)), { concurrency: 1 });
    return routes.flat();
  }

  /** The hook's answers, in order. */
  async hook(commands: readonly string[], options: AskOptions = {}): Promise<Answer[]> {
    return (await this.answer("hook", commands, options)) as Answer[];
  }

  /**
   * The answers of `hook check`, which are never inferred. Null for a command that was not, or cannot be, asked about.
   */
  check(commands: readonly string[], options: AskOptions = {}): Promise<(Answer | null)[]> {
    return this.answer("check", commands, options);
  }

  /**
   * Whether an answer holds when RTK is asked about the command alone. If it does not, nothing is batched or inferred
   * from then on.
   */
  async confirm(surface: Surface, command: string, answer: Answer): Promise<boolean> {
    const reply = answer.evidence === "alone" ? answer : await this.rtk[surface](command);
    const holds = reply === null || (sameReply(reply, answer) && (surface === "check" || sameDecision(reply, answer)));
    if (!holds) this.rtk.store.set(DISTRUSTED, true);
    return holds;
  }

  /** Gets the answers that batches and inference can give. The caller asks about the remaining commands one by one. */
  private async inBulk(job: Job): Promise<Settled> {
    const { surface, commands, options } = job;
    const routes = options.routes ?? (await this.routesOfTexts(commands));
    const open = [...commands.keys()].filter((index) => surface === "check" || !options.alone?.(index));
    const groups = [...groupBy(open, (index) => routes[index] as Route)];
    const stages = [...groupBy(groups, ([route]) => (route.way === "batch" ? route.mode : null))].flatMap(
      ([mode, sharing]) =>
        mode
          ? askBatched(job, mode, new Map(sharing.map(([{ group }, members]) => [group, members])))
          : sharing.map(([route, members]) =>
              route.way === "alone" ? askAlone(job, members, options.onAnswered) : infer(job, route, members),
            ),
    );
    const all = (await Promise.all(stages)).flatMap((some) => [...some]);
    const settled: Settled = new Map(
      this.trustsBatches ? all : all.filter(([, answer]) => answer?.evidence !== "batch"),
    );
    if (surface !== "hook" || options.frames) return settled;
    const decided = await Promise.all(groups.map(([route, members]) => withDecisions(job, route, members, settled)));
    return new Map(decided.flatMap((some) => [...some]));
  }

  private async answer(surface: Surface, commands: readonly string[], options: AskOptions): Promise<(Answer | null)[]> {
    const job: Job = { rtk: this.rtk, classify: this.classify, covered: this.covered, surface, commands, options };
    const settled: Settled = !options.exact && this.trustsBatches ? await this.inBulk(job) : new Map();
    const rest = await askAlone(
      job,
      [...commands.keys()].filter((index) => !settled.has(index)),
      options.onAnswered,
    );
    return commands.map((_, index) => settled.get(index) ?? rest.get(index) ?? null);
  }
}

/** False once a batched answer has differed from the answer to the same command alone, in this or an earlier run. */
export const mayBatch = ({ store }: Rtk): boolean => !store.get(DISTRUSTED);

/** The profile of a pinned release with its defaults, as `npm run reports` measured it. */
function shippedProfile({ version, sha256, environment }: Rtk): Profile | undefined {
  const isDefault =
    digestOf({ ...environment, config: null }) === digestOf({ ...environment, ...NO_SET_UP, agent: DEFAULT_AGENT });
  const file = isDefault ? JSON.parse(readFileSync(packageFile(`reports/${version}.profile.json`), "utf8")) : undefined;
  return file?.rtk.sha256 === sha256 ? file.profile : undefined;
}

/**
 * On a pinned release, the only setting that can change the profile is `transparent_prefixes`. A config without any
 * shares the default profile, so adding an exclusion does not cause a new measurement.
 */
async function profileOf(rtk: Rtk, classify: Classify): Promise<Profile> {
  const measure = (on: Rtk): Promise<Profile> => measureProfile(on, classify);
  if (!rtk.pinned || rtk.environment.config?.prefixes.length) return measure(rtk);
  return shippedProfile(rtk) ?? (rtk.environment.config ? withVariant(rtk, { config: null }, measure) : measure(rtk));
}

/** Measures the binary's profile on first use. */
export const askerFor = memoize(async (rtk: Rtk): Promise<BulkAsker> => {
  const [classify, guards] = await Promise.all([loadClassifier(), guardsOf(rtk)]);
  return new BulkAsker(rtk, classify, await profileOf(guards?.unguarded ?? rtk, classify), guards);
}, new WeakMap());

/**
 * RTK's answers to frames, asked without the rules that silence a call. A frame that is too long for the hook counts as
 * unchanged.
 */
export async function askFrames(asker: BulkAsker, texts: string[], exact?: boolean): Promise<Reply[]> {
  const asked = texts.filter((text) => fits("hook", text));
  const answers = await (await askerFor(asker.guards?.unguarded ?? asker.rtk)).hook(asked, { exact, frames: true });
  let next = 0;
  return texts.map((text) => (text === asked[next] ? (answers[next++] as Reply) : UNCHANGED));
}
