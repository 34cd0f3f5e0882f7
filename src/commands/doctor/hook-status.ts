import type { Agent } from "../../agents/agent.js";
import { SetupError, unlessFaulty } from "../../base/errors.js";
import { count } from "../../base/numbers.js";
import { describeLocation, shownPath } from "../../base/paths.js";
import { latestCalls } from "../../corpus/latest-calls.js";
import type { AgentHooks, RegisteredHook } from "../../project/hooks/installed.js";
import { registrationOf } from "../../project/hooks/registrations.js";
import { doubtOfCodexTrust } from "../../project/hooks/switches.js";
import type { RtkCall } from "../../project/hooks/targets.js";
import { type HookVerdict, NOT_ON_PATH, verdictOn, warningsOn } from "../../project/hooks/verdict.js";
import type { Log, Problem } from "../../project/problem.js";
import { describeNotRun, isInProject, isOfClone, mayRun } from "../../project/trust.js";
import { onPath } from "../../rtk/binary.js";
import type { Rtk } from "../../rtk/open.js";
import { optionsOfHook } from "../../rtk/proofs.js";
import type { CommonFlags, Session } from "../session.js";

export interface HookContext {
  flags: CommonFlags;
  session: Session;
  log: Log;
}

/** Whether one agent's hook works. */
export interface HookStatus {
  agent: Agent;
  /** For the head of the report. */
  line: string;
  /** The binary that a working hook starts, if it was run. */
  rtk?: Rtk;
  /** It names that binary by its path. */
  isByPath?: boolean;
  /** It fails because no `rtk` is on PATH, and a finding says so. */
  lacksRtk?: boolean;
  /** Its own binary cannot serve it. */
  isUnusable?: boolean;
}

/** What one hook adds to that. `state` ends the sentence "the hook at FILE …". */
type HookState = Omit<HookStatus, "agent" | "line"> & { state: string };

/** Opens a binary with none of the user's set-up, only to learn what it is. */
export const openPlain = (session: Session, path: string, agent?: string): Promise<Rtk> =>
  session.open(path, { agent, rtkConfig: undefined, rtkPipeline: undefined, permissions: [], here: false });

const faultAt = (
  { source }: RegisteredHook,
  agent: Agent,
  { state, why }: { state: string; why: string },
): Problem => ({
  cause: `hook-${state}`,
  severity: "error",
  message: `RTK's hook for ${agent.name} ${state === "dead" ? "does not work" : "is an old script"}: ${why}`,
  source,
});

/** RTK exits 2 on an option that it lacks, which blocks the call. An option that it has changes no rewrite. */
async function judgeOptions(hook: RegisteredHook, { args }: RtkCall, rtk: Rtk, log: Log): Promise<void> {
  const options = args.filter((arg) => arg.startsWith("-"));
  const known = options.length > 0 ? await optionsOfHook(rtk.path, rtk.environment) : [];
  const refused = options.find((option) => !known.includes(option));
  if (refused) throw new SetupError(`RTK ${rtk.version} has no option ${refused} there; take it out`);
  const message = `${options.join(" ")} on the hook's command line does not reach the rewritten commands; take it out`;
  if (options.length > 0) log.push({ cause: "hook-option-ignored", severity: "warning", message, source: hook.source });
}

/** Learns the version of a sound hook's binary, if that may be run. Throws if the binary cannot serve the hook. */
async function inspectBinary(
  hook: RegisteredHook,
  call: RtkCall,
  agent: Agent,
  { flags, session, log }: HookContext,
): Promise<HookState> {
  const path = call.path ?? session.skippedRtk ?? onPath("rtk");
  const named = flags.rtk ?? (call.path && session.settings.rtk);
  if (path && (isInProject(path) || (call.path && isOfClone(hook.file.path))) && !mayRun(path)) {
    if (!flags.rtk) log.push({ what: `the binary that the hook of ${agent.name} runs`, why: describeNotRun(path) });
    return { state: `runs ${shownPath(path)}, which the project chose` };
  }
  if (path && !named) {
    const rtk = await openPlain(session, path, agent.name);
    await judgeOptions(hook, call, rtk, log);
    return { state: `runs ${shownPath(path)}, RTK ${rtk.version}`, rtk, isByPath: call.path !== null };
  }
  const standIn = await unlessFaulty(() => openPlain(session, named as string, agent.name));
  if (standIn) await judgeOptions(hook, call, standIn, log);
  return {
    state: `runs ${path ? shownPath(path) : "rtk"}; this report uses RTK ${standIn?.version ?? named} instead, as you asked`,
  };
}

async function describeLastRewrite(agent: Agent): Promise<string> {
  const calls = (await unlessFaulty(() => latestCalls(agent))) ?? [];
  const last = calls.findLast(({ recorded }) => recorded !== null);
  if (!last) return calls.length > 0 ? `; no rewrite in the latest ${count(calls.length, "call")} on record` : "";
  // Swedish writes a local time as 2026-03-31 14:05:00.
  return last.time
    ? `; last rewrote a call on ${new Date(last.time).toLocaleString("sv").slice(0, 16)}`
    : "; has rewritten calls";
}

const STATES = { dead: "does not work", "old-script": "is an old script", unjudged: "was not checked" };

async function statusOf(
  hook: RegisteredHook,
  verdict: HookVerdict,
  all: AgentHooks,
  context: HookContext,
): Promise<HookState> {
  const [{ agent }, { log }] = [all, context];
  if (verdict.state === "unjudged")
    log.push({ what: `the hook at ${describeLocation(hook.source)}`, why: verdict.why });
  else if (verdict.state !== "sound") log.push(faultAt(hook, agent, verdict));
  if (verdict.state !== "sound") return { state: STATES[verdict.state], lacksRtk: verdict.why === NOT_ON_PATH };
  const status = await unlessFaulty(
    () => inspectBinary(hook, verdict.call, agent, context),
    ({ message }) => log.push(faultAt(hook, agent, { state: "dead", why: message })),
  );
  const doubt = status && agent.name === "codex" && doubtOfCodexTrust(hook, all.files);
  if (doubt) log.push({ what: `whether Codex trusts the hook at ${describeLocation(hook.source)}`, why: doubt });
  if (status) log.push(...warningsOn(hook, verdict.call, all));
  return status ?? { state: STATES.dead, isUnusable: true };
}

/** Judges each of RTK's hooks that the agent has, and logs their faults. The agent must have one. */
export async function examineHooks(all: AgentHooks, context: HookContext): Promise<HookStatus> {
  const [{ agent, hooks, broken }, { flags, session, log }] = [all, context];
  // With --rtk, the user asks what that binary would do if it were installed.
  const isOnPath = Boolean(flags.rtk ?? session.skippedRtk ?? onPath("rtk"));
  const statuses = [];
  for (const hook of hooks) {
    const { state, ...rest } = await statusOf(hook, verdictOn(hook, all, isOnPath), all, context);
    statuses.push({ ...rest, text: `the hook at ${describeLocation(hook.source)} ${state}` });
  }
  for (const { path, fault } of broken) {
    log.push({ cause: "dropped-file", severity: "error", message: fault as string });
    statuses.push({ text: `the hook in ${path} ${STATES.dead}` });
  }
  const line = `${agent.name}: ${statuses.map(({ text }) => text).join("; ")}${await describeLastRewrite(agent)}`;
  return { ...(statuses.find((status) => "rtk" in status) ?? statuses[0]), agent, line };
}

export const missingHook = (agent: Agent): Problem => ({
  cause: "hook-missing",
  severity: "warning",
  message: `RTK's hook is not registered for ${agent.name}; \`${registrationOf(agent).command}\` does that`,
});
