import { describeLocation } from "../../base/paths.js";
import { rowsOf } from "../../base/rows.js";
import { describeNotRun } from "../../base/trust.js";
import { claude } from "../../hosts/claude.js";
import { DISABLED } from "../../rtk/controls.js";
import { matchesTool, type SkippedFile } from "../../subjects/hooks/entries.js";
import { registrationOf } from "../../subjects/hooks/registrations.js";
import type { RtkCall } from "../../subjects/hooks/targets.js";
import { type HookVerdict, hookNameOf, NOT_ON_PATH, optionsOfCall } from "../../subjects/hooks/verdict.js";
import type { ObservedAgent, ObservedHook, ProjectSnapshot } from "../project-snapshot.js";
import { type SetUpFault, setUpError, setUpWarning } from "./fault.js";

/** The verdict on a hook, once its binary is known too. RTK exits 2 on an option that it lacks, which blocks the call. */
export function stateOf({ verdict, binary }: ObservedHook): HookVerdict {
  const [option] = binary?.unknownOptions ?? [];
  const why = binary?.fault ?? (option && `RTK ${binary?.version} has no option ${option} there; take it out`);
  return why ? { state: "dead", why } : verdict;
}

/** One hook that works is enough. A team's file may well name a path that only some of its members have. */
export const hasWorkingHook = ({ live, hooks }: ObservedAgent): boolean =>
  live?.state === "rewritten" || hooks.some((hook) => stateOf(hook).state === "sound");

/** What is amiss with a hook that does rewrite calls, as causes and messages. */
function warningsOn(
  hook: ObservedHook,
  call: RtkCall,
  { agent, rivals, files, variables }: ObservedAgent,
): [string, string | false][] {
  const [options, called] = [optionsOfCall(call).join(" "), hookNameOf(call)];
  const seesPowerShell =
    matchesTool(hook.matcher, "PowerShell") || files.some(({ text }) => /"matcher":\s*"PowerShell"/.test(text));
  return [
    [
      "hook-option-ignored",
      options !== "" && `${options} on the hook's command line does not reach the rewritten commands; take it out`,
    ],
    ...rivals.map(({ source }): [string, string] => [
      "hook-rival",
      `the hook at ${describeLocation(source)} also replaces commands, and the last hook to finish wins; keep one, or call both from one script`,
    ]),
    [
      "hook-misses-tool",
      variables.usesPowerShell &&
        !seesPowerShell &&
        `the PowerShell tool is on, and RTK's hook does not see its calls; make the matcher "Bash|PowerShell"`,
    ],
    [
      "hook-option-ignored",
      (call.setsDisabled || variables.disablesRtk) &&
        `RTK_DISABLED is set for the hook, which rewrites all the same; put ${DISABLED} before a command, or take the hook out`,
    ],
    [
      "hook-other-agent",
      called !== agent.name &&
        `${agent.name} calls \`rtk hook ${called}\`, whose answers are meant for another agent; make it \`rtk hook ${agent.name}\``,
    ],
  ];
}

function faultsOfHook(hook: ObservedHook, all: ObservedAgent): SetUpFault[] {
  const verdict = stateOf(hook);
  if (verdict.state === "unjudged") return [];
  if (verdict.state === "sound")
    return warningsOn(hook, verdict.call, all).flatMap(([cause, message]) =>
      message ? setUpWarning(cause, message, hook.source) : [],
    );
  if (verdict.state === "dead" && hasWorkingHook(all)) return [];
  const state = verdict.state === "dead" ? "does not work" : "is an old script";
  return [
    setUpError(`hook-${verdict.state}`, `RTK's hook for ${all.agent.name} ${state}: ${verdict.why}`, hook.source),
  ];
}

/** The real agent did not rewrite, and reading its hooks has not told why. */
function liveFaults({ agent, live, hooks }: ObservedAgent): SetUpFault[] {
  if (live?.state !== "dead" || (hooks.length > 0 && hooks.every((hook) => stateOf(hook).state === "dead"))) return [];
  const advice = agent === claude ? "`claude doctor` and /hooks in Claude Code" : "/hooks in Codex";
  const message = `RTK's hook for ${agent.name} does not work: the real agent was started, and ${live.why}. See ${advice}`;
  return [setUpError("hook-dead", message, hooks[0]?.source)];
}

const bypassedFaults = ({ bypassed }: ObservedAgent): SetUpFault[] =>
  bypassed.map(({ hook, condition, typed, rewrite, twin }) => {
    const message = `this hook no longer fires for \`${typed}\`: its "if" is ${condition}, and RTK makes the call \`${rewrite}\``;
    const rows = rowsOf(["remedy", `add a copy of this hook with "if": "${twin}"`, { prose: true }]);
    return setUpWarning("hook-bypassed", message, hook.source, { details: { rows } });
  });

/** This comes first in a report, since nothing else that it says of the file's rules holds. */
const skippedFault = ({ agent, key, wanted, ...place }: SkippedFile): SetUpFault =>
  setUpError(
    "dropped-file",
    agent === claude
      ? `Claude Code skips this whole file, so none of its rules or hooks is in force. "${key}" must be ${wanted}`
      : `Codex skips this whole file, since it does not know the key "${key}". None of the file's hooks is in force; take the key out`,
    place,
  );

export function hookFaults({ installed }: ProjectSnapshot): SetUpFault[] {
  const { agents = [], unhooked, skippedFiles = [] } = installed ?? {};
  const missing =
    unhooked &&
    `RTK's hook is not registered for ${unhooked.name}. If you use that agent, \`${registrationOf(unhooked).command}\` registers it${unhooked === claude ? ", and can replace text in CLAUDE.md" : ""}`;
  return [
    ...skippedFiles.map(skippedFault),
    ...agents.flatMap((agent) => agent.hooks.flatMap((hook) => faultsOfHook(hook, agent))),
    ...agents.flatMap((agent) => [...liveFaults(agent), ...bypassedFaults(agent)]),
    ...(missing ? [setUpWarning("hook-missing", missing)] : []),
  ].map((fault) => ({ ...fault, concern: "hook" }));
}

/**
 * Warns if the user's own `rtk` was not the one examined: it was skipped, is missing, does not work, or has another
 * version.
 */
export function binaryFaults({ installed, rtk, settings }: ProjectSnapshot): SetUpFault[] {
  const { agents = [], onPath, skippedRtk } = installed ?? {};
  const hooks = agents.flatMap((agent) => agent.hooks);
  const isByPath = hooks.some(
    ({ verdict, binary }) => verdict.state === "sound" && verdict.call.path && binary?.version && !binary.standIn,
  );
  const effect = isByPath
    ? "so a rewritten command fails unless your agent has it on its own PATH; add RTK's folder to PATH"
    : `so this tells what RTK ${rtk.version} would do`;
  // If a hook is dead because RTK is missing, that finding has said so already.
  const isTold = hooks.some(({ verdict }) => "why" in verdict && verdict.why === NOT_ON_PATH);
  const differs = onPath?.version && onPath.version !== rtk.version;
  return [
    skippedRtk && setUpWarning("rtk-not-run", describeNotRun(skippedRtk)),
    onPath === null && !isTold && setUpWarning("rtk-not-on-path", `no rtk is on PATH, ${effect}`),
    onPath?.fault && setUpWarning("rtk-unusable", onPath.fault),
    differs &&
      setUpWarning(
        "version-differs",
        `${onPath.path}, on PATH, is RTK ${onPath.version}, and ${settings.pin?.file ?? settings.file} pins ${rtk.version}. Permission rules were tried on both, and all else on ${rtk.version}`,
      ),
  ].flatMap((fault) => fault || []);
}
