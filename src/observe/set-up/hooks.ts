import { unlessFaulty } from "../../base/errors.js";
import { describeLocation } from "../../base/paths.js";
import { describeNotRun, isInProject, mayComeFromClone } from "../../base/trust.js";
import type { ObservedAgent, ObservedHook } from "../../checks/project-snapshot.js";
import type { Agent } from "../../hosts/agent.js";
import { claude } from "../../hosts/claude.js";
import { codex } from "../../hosts/codex.js";
import { mayRun, onPath } from "../../rtk/binary.js";
import type { OpenOptions, Rtk } from "../../rtk/open.js";
import { optionsOfHook } from "../../rtk/proofs.js";
import { knownCommands } from "../../rtk/vocabulary.js";
import { loadClassifier } from "../../shell/classify.js";
import { latestCalls } from "../../subjects/commands/latest-calls.js";
import type { Settings } from "../../subjects/config/settings.js";
import { type HookEntry, hookEntriesIn } from "../../subjects/hooks/entries.js";
import type { AgentHooks, RegisteredHook } from "../../subjects/hooks/installed.js";
import { registrationOf } from "../../subjects/hooks/registrations.js";
import { doubtOfCodexTrust, isOn, variablesOf } from "../../subjects/hooks/switches.js";
import type { RtkCall } from "../../subjects/hooks/targets.js";
import { optionsOfCall, verdictOn } from "../../subjects/hooks/verdict.js";
import type { Log } from "../../subjects/project/log.js";
import type { OnProgress } from "../bulk/asker.js";
import { repliesTo } from "../commands.js";

/** What observing the user's set-up needs from the command line. */
export interface SetUpRequest {
  flags: Pick<OpenOptions, "rtk" | "agent" | "permissions"> & { live?: boolean };
  onProgress?: OnProgress;
  settings: Settings;
  open(spec?: string, overrides?: OpenOptions): Promise<Rtk>;
  /** An `rtk` that is first on PATH, lies in the project, and so was passed over. */
  skippedRtk?: string;
  log: Log;
}

/** How many commands are tried for one hook's `if`. */
const MOST_TRIED = 6;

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
  if (path && (isInProject(path) || (call.path && mayComeFromClone(hook.file.path))) && !mayRun(path)) {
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
  const variables = variablesOf(files);
  return {
    ...all,
    hooks,
    bypassed: [],
    variables: {
      disablesRtk: isOn(variables.RTK_DISABLED),
      usesPowerShell: agent === claude && isOn(variables.CLAUDE_CODE_USE_POWERSHELL_TOOL),
    },
    latestCalls: (await unlessFaulty(() => latestCalls(agent))) ?? [],
  };
}

/**
 * Claude Code holds a hook's `if` against the call as it runs. So one with `Bash(git push *)` that runs after the tool
 * no longer fires, once RTK has made the call `rtk git push`.
 */
export async function bypassedHooks({ files }: AgentHooks, rtk: Rtk): Promise<ObservedAgent["bypassed"]> {
  const events = ["PostToolUse", "PostToolUseFailure", "PermissionRequest"].map((name) => `hooks.${name}`);
  const hooks = files
    .flatMap((file) => hookEntriesIn(file, { ...registrationOf(claude), events }))
    .filter(({ fields }) => typeof fields.if === "string");
  if (hooks.length === 0) return [];
  const [host, classify] = await Promise.all([claude.rules.load(), loadClassifier()]);
  const fires = ({ fields, source }: HookEntry, command: string, text = `${fields.if}`): boolean =>
    host.judge([{ list: "deny", text, source }], classify)(classify(command), null).permission === "deny";
  const found = hooks.map(async (hook) => {
    const condition = `${hook.fields.if}`;
    const examples = host.examples({ list: "deny", text: condition, source: hook.source });
    const commands = [...examples, ...knownCommands()].filter((command) => fires(hook, command)).slice(0, MOST_TRIED);
    const pairs = (await repliesTo(rtk, commands)).flatMap((reply, at) =>
      reply.kind === "rewritten" ? { typed: commands[at] as string, rewrite: reply.text } : [],
    );
    // The user may have added a second entry for the rewrite already.
    const twins = hooks.filter(({ command }) => command === hook.command);
    return pairs
      .filter(({ rewrite }) => !twins.some((one) => fires(one, rewrite)))
      .slice(0, 1)
      .map(({ typed, rewrite }) => {
        // Where RTK renames the program, the condition with `rtk` in front would miss the rewrite too.
        const [prefixed] = host.twins({ list: "deny", text: condition }, ["rtk"]);
        const start = rewrite.split(" ", typed.split(" ").length + 1).join(" ");
        const twin = fires(hook, rewrite, prefixed) ? `${prefixed}` : `Bash(${start.replace(/ a$/, "")} *)`;
        return { hook, condition, typed, rewrite, twin };
      });
  });
  return (await Promise.all(found)).flat();
}
