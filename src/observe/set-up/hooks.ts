import { unlessFaulty } from "../../base/errors.js";
import { describeLocation } from "../../base/paths.js";
import { describeNotRun, isInProject, isOfClone } from "../../base/trust.js";
import type { ObservedAgent, ObservedHook } from "../../checks/project-snapshot.js";
import type { Agent } from "../../hosts/agent.js";
import { claude } from "../../hosts/claude.js";
import { codex } from "../../hosts/codex.js";
import { mayRun, onPath } from "../../rtk/binary.js";
import type { OpenOptions, Rtk } from "../../rtk/open.js";
import { optionsOfHook } from "../../rtk/proofs.js";
import { latestCalls } from "../../subjects/commands/latest-calls.js";
import type { Settings } from "../../subjects/config/settings.js";
import type { AgentHooks, RegisteredHook } from "../../subjects/hooks/installed.js";
import { doubtOfCodexTrust } from "../../subjects/hooks/switches.js";
import type { RtkCall } from "../../subjects/hooks/targets.js";
import { optionsOfCall, variablesOf, verdictOn } from "../../subjects/hooks/verdict.js";
import type { Log } from "../../subjects/project/log.js";

/** What observing the user's set-up needs from the command line. */
export interface SetUpRequest {
  flags: Pick<OpenOptions, "rtk" | "agent" | "permissions">;
  settings: Settings;
  open(spec?: string, overrides?: OpenOptions): Promise<Rtk>;
  /** An `rtk` that is first on PATH, lies in the project, and so was passed over. */
  skippedRtk?: string;
  log: Log;
}

/** Opens a binary with none of the user's set-up, only to learn what it is. */
export const openPlain = ({ open }: SetUpRequest, path: string, agent?: string): Promise<Rtk> =>
  open(path, { agent, rtkConfig: undefined, rtkPipeline: undefined, permissions: [], here: false });

/** Learns the version of a sound hook's binary, if that may be run, and whether it has the hook's options. */
async function observeBinary(
  hook: RegisteredHook,
  call: RtkCall,
  agent: Agent,
  request: SetUpRequest,
): Promise<ObservedHook["binary"]> {
  const { flags, settings, skippedRtk, log } = request;
  const path = call.path ?? skippedRtk ?? onPath("rtk");
  const named = flags.rtk ?? (call.path ? settings.rtk : undefined);
  if (path && (isInProject(path) || (call.path && isOfClone(hook.file.path))) && !mayRun(path)) {
    if (!flags.rtk) log.push({ what: `the binary that the hook of ${agent.name} runs`, why: describeNotRun(path) });
    return { path };
  }
  let fault: string | undefined;
  const rtk = await unlessFaulty(
    () => openPlain(request, (named ?? path) as string, agent.name),
    ({ message }) => (fault = message),
  );
  const options = optionsOfCall(call);
  const known = rtk && options.length > 0 ? await optionsOfHook(rtk.path, rtk.environment) : options;
  const unknownOptions = options.filter((option) => !known.includes(option));
  return named
    ? { path, version: rtk?.version, standIn: rtk?.version ?? named, unknownOptions }
    : { path, version: rtk?.version, unknownOptions, fault };
}

/** Reads each of RTK's hooks that the agent has. Nothing is run but RTK's own help and dry runs. */
export async function observeAgent(all: AgentHooks, request: SetUpRequest): Promise<ObservedAgent> {
  const [{ agent, files }, { flags, skippedRtk, log }] = [all, request];
  // With --rtk, the user asks what that binary would do if it were installed.
  const isOnPath = Boolean(flags.rtk ?? skippedRtk ?? onPath("rtk"));
  const hooks: ObservedHook[] = [];
  for (const hook of all.hooks) {
    const [verdict, place] = [verdictOn(hook, all, isOnPath), `the hook at ${describeLocation(hook.source)}`];
    const doubt = verdict.state === "sound" && agent === codex && doubtOfCodexTrust(hook, files);
    if (verdict.state === "unjudged") log.push({ what: place, why: verdict.why });
    if (doubt) log.push({ what: `whether Codex trusts ${place}`, why: doubt });
    hooks.push({
      ...hook,
      verdict,
      binary: verdict.state === "sound" ? await observeBinary(hook, verdict.call, agent, request) : undefined,
    });
  }
  for (const { fault = "" } of all.broken) log.push({ message: fault, isDropped: true, isVital: true });
  const isOn = (name: string): boolean => /^(1|true)$/.test(String(variablesOf(all)[name]));
  return {
    ...all,
    hooks,
    variables: {
      disablesRtk: isOn("RTK_DISABLED"),
      usesPowerShell: agent === claude && isOn("CLAUDE_CODE_USE_POWERSHELL_TOOL"),
    },
    latestCalls: (await unlessFaulty(() => latestCalls(agent))) ?? [],
  };
}
