import { existsSync } from "node:fs";
import type { Agent } from "../../agents/agent.js";
import { AGENTS, agentNamed } from "../../agents/index.js";
import { type SetupError, unlessFaulty } from "../../base/errors.js";
import { isSameFile, shownPath } from "../../base/paths.js";
import type { Settings } from "../../config/settings.js";
import { findHooks, isRegistered } from "../../project/hooks/installed.js";
import { type Log, logUnreadable } from "../../project/problem.js";
import { rulesOutOfReach } from "../../project/rule-reach.js";
import { describeNotRun, isInProject } from "../../project/trust.js";
import { onPath } from "../../rtk/binary.js";
import { projectPipelines, trustedOf } from "../../rtk/here.js";
import { distinctFiles } from "../../rtk/load-environment.js";
import type { Rtk } from "../../rtk/open.js";
import { readRuleFile } from "../../rtk/permissions.js";
import { DroppedInput } from "../../rtk/proofs.js";
import type { CommonFlags, Session } from "../session.js";
import { examineHooks, type HookContext, type HookStatus, missingHook, openPlain } from "./hook-status.js";

/** The user's real set-up, opened. */
export interface RealSetUps {
  /** RTK as each examined agent meets it. The project's commands are put to the first. */
  rtks: [Rtk, ...Rtk[]];
  /** A line for each agent, on whether its hook works. */
  lines: string[];
}

const warning = (cause: string, message: string): Log[number] => ({ cause, severity: "warning", message });

/** Each agent with its hook's own binary, unless `spec` names one for all. Without any, the `named` or default agent. */
async function openAgents(
  statuses: HookStatus[],
  spec: string | undefined,
  named: string | undefined,
  { flags, session, log }: HookContext,
): Promise<RealSetUps["rtks"]> {
  const rtks: Rtk[] = [];
  const onDropped = (fault: SetupError): void => {
    const [first] = rtks;
    if (!(first && fault instanceof DroppedInput)) logUnreadable(log, "error", "dropped-file")(fault);
    // The first agent's hook has shown which files are sound. That another ignores them matters only for their rules.
    else if (first.environment.pipeline?.some(({ rules }) => rules.length > 0))
      logUnreadable(log, "warning", "dropped-file")(fault);
  };
  const open = (agent?: string, rtk = spec): Promise<Rtk> => session.open(rtk, { rtk, agent, here: true, onDropped });
  // Rules that are named say whose they are.
  if (!named && flags.permissions) {
    const own = statuses[0]?.isByPath ? statuses[0].rtk?.path : undefined;
    return [await open(undefined, spec ?? own)];
  }
  for (const { agent, rtk, isByPath } of statuses.filter(({ isUnusable }) => spec || !isUnusable))
    await unlessFaulty(
      async () => rtks.push(await open(agent.name, spec ?? (isByPath ? rtk?.path : undefined))),
      ({ message }) => log.push({ what: `what RTK does for ${agent.name}`, why: message }),
    );
  const [first, ...rest] = rtks;
  return first ? [first, ...rest] : [await open(named ?? session.settings.agent)];
}

/** Logs where the RTK that was examined is not the one that the user has. */
async function compareWithInstalled(rtk: Rtk, statuses: HookStatus[], { session, log }: HookContext): Promise<void> {
  const [{ settings }, installed] = [session, onPath("rtk")];
  const byPath = statuses.find(({ isByPath }) => isByPath);
  if (!installed && !statuses.some(({ lacksRtk }) => lacksRtk)) {
    const effect = byPath
      ? "so a rewritten command fails unless your agent has it on its own PATH; add RTK's folder to PATH"
      : `so this tells what RTK ${rtk.version} would do`;
    log.push(warning("rtk-not-on-path", `no rtk is on PATH, ${effect}`));
  }
  if (!installed || !settings.rtk) return;
  const other = await unlessFaulty(() => openPlain(session, installed), logUnreadable(log, "warning", "rtk-unusable"));
  const pin = settings.pin?.file ?? settings.file;
  if (other && other.version !== rtk.version)
    log.push(
      warning("version-differs", `${installed}, on PATH, is RTK ${other.version}, and ${pin} pins ${rtk.version}`),
    );
}

/** The project's rule files that were not judged, since their agent has no hook here or does not load them. */
async function unjudgedRules(rtks: Rtk[], { permissions: listed = [] }: Settings): Promise<Log> {
  const loaded = AGENTS.flatMap((agent) => agent.rules?.places().map((path) => ({ path, agent })) ?? []);
  const isJudged = (path: string, agent?: Agent): boolean =>
    rtks.some(({ environment }) => environment.agent === agent) || !existsSync(path) || !isInProject(path);
  const unjudged = distinctFiles([...listed, ...loaded.map(({ path }) => path)]).map(async (path): Promise<Log> => {
    const agent = loaded.find((one) => isSameFile(one.path, path))?.agent;
    if (isJudged(path, agent) || !(await unlessFaulty(() => readRuleFile(path)))?.rules.length) return [];
    const why = agent
      ? `RTK's hook for ${agent.name} was not examined; to judge them for teammates who have it, add --agent ${agent.name}`
      : "no agent loads that file; to judge it all the same, name it with --permissions";
    return [{ what: `the permission rules in ${shownPath(path)}`, why }];
  });
  return (await Promise.all(unjudged)).flat();
}

async function untrustedPipelines(): Promise<Log> {
  const trusted = (await unlessFaulty(() => trustedOf(projectPipelines()))) ?? [];
  return projectPipelines()
    .filter(({ path }) => !trusted.some((one) => one.path === path))
    .map(({ path }) => ({ what: path, why: "RTK ignores it on this machine until you run `rtk trust`" }));
}

/** Opens RTK in the user's real set-up, and logs what is amiss there. */
export async function openForDoctor(flags: CommonFlags, session: Session, log: Log): Promise<RealSetUps> {
  const { settings, skippedRtk } = session;
  if (skippedRtk && !flags.rtk) log.push(warning("rtk-not-run", describeNotRun(skippedRtk)));
  const context = { flags, log, session };

  const named = flags.agent ?? (flags.permissions && settings.agent);
  const found = await Promise.all((named ? [agentNamed(named)] : AGENTS).map(findHooks));
  const statuses: HookStatus[] = [];
  for (const hooks of found.filter(isRegistered)) statuses.push(await examineHooks(hooks, context));
  const rtks = await openAgents(statuses, flags.rtk ?? settings.rtk, named, context);

  if (!flags.rtk) await compareWithInstalled(rtks[0], statuses, context);
  const { agent } = rtks[0].environment;
  const isAskedFor = statuses.length === 0 || flags.permissions;
  if (isAskedFor && !statuses.some((status) => status.agent === agent)) log.push(missingHook(agent));
  for (const { environment } of rtks) log.push(...(await rulesOutOfReach(environment)));
  log.push(...(await untrustedPipelines()), ...(flags.permissions ? [] : await unjudgedRules(rtks, settings)));
  return { rtks, lines: statuses.map(({ line }) => line) };
}
