import { existsSync } from "node:fs";
import { type SetupError, unlessFaulty } from "../../base/errors.js";
import { isInProject } from "../../base/trust.js";
import type { InstalledSetUp, ObservedAgent } from "../../checks/project-snapshot.js";
import { claude } from "../../hosts/claude.js";
import { claudeHome } from "../../hosts/claude-places.js";
import { codex, codexHome } from "../../hosts/codex.js";
import { AGENTS, agentNamed } from "../../hosts/index.js";
import { onPath } from "../../rtk/binary.js";
import { filterFiles, projectPipelines, trustedOf } from "../../rtk/here.js";
import type { Rtk } from "../../rtk/open.js";
import { DroppedInput } from "../../rtk/proofs.js";
import { findHooks, isRegistered } from "../../subjects/hooks/installed.js";
import { unmodelledAgents } from "../../subjects/hooks/registrations.js";
import { readLoosely } from "../../subjects/project/documents.js";
import { logBadFile } from "../../subjects/project/log.js";
import { bypassedHooks, observeAgent, openPlain, type SetUpRequest } from "./hooks.js";
import { foundRuleFiles, hidingFolders, unjudgedRules, unmodelledRules, untriedRules } from "./rule-reach.js";

/** The user's real set-up. */
export interface ObservedSetUp {
  /** RTK as each examined agent meets it. The project's commands are put to the first, and only the rules to the others. */
  rtks: [Rtk, ...Rtk[]];
  installed: InstalledSetUp;
}

/** The binary that an agent's working hook names by its path. Without one, the hook starts the `rtk` on PATH. */
const binaryNamedBy = (agent?: ObservedAgent): string | undefined =>
  agent?.hooks.find(
    ({ verdict, binary }) => verdict.state === "sound" && verdict.call.path && binary?.version && !binary.standIn,
  )?.binary?.path;

/** Each agent with its hook's own binary, unless the user names one for all. Without any hook, the named or default agent. */
async function openAgents(
  agents: ObservedAgent[],
  { flags, settings, open, log }: SetUpRequest,
): Promise<ObservedSetUp["rtks"]> {
  const [rtks, spec] = [[] as Rtk[], flags.rtk ?? settings.rtk];
  const onDropped = (fault: SetupError): void => {
    // Once one agent's hook has loaded RTK's files, they are sound. That a later agent's hook ignores one of them then
    // stops nothing.
    const isVital = !(rtks[0] && fault instanceof DroppedInput);
    if (isVital || rtks[0]?.environment.pipeline?.some(({ rules }) => rules.length > 0))
      logBadFile(log, { isDropped: true, isVital })(fault);
  };
  const openFor = (agent?: string, rtk = spec): Promise<Rtk> => open(rtk, { rtk, agent, here: true, onDropped });
  // With `--permissions` and no `--agent`, the kind of file decides which agent is examined.
  if (flags.permissions && !(flags.agent ?? settings.agent))
    return [await openFor(undefined, spec ?? binaryNamedBy(agents[0]))];
  for (const one of agents.filter(({ hooks }) => spec || !hooks[0]?.binary?.fault))
    await unlessFaulty(
      async () => rtks.push(await openFor(one.agent.name, spec ?? binaryNamedBy(one))),
      ({ message }) => log.push({ what: `what RTK does for ${one.agent.name}`, why: message }),
    );
  const [first, ...rest] = rtks;
  return first ? [first, ...rest] : [await openFor(flags.agent ?? settings.agent ?? usedAgent())];
}

/** The `rtk` on PATH. It is asked for its version only if the project pins one. */
async function observePath(request: SetUpRequest): Promise<InstalledSetUp["onPath"]> {
  const path = onPath("rtk");
  if (!path || !request.settings.rtk) return path ? { path } : null;
  const found: InstalledSetUp["onPath"] = { path };
  found.version = (
    await unlessFaulty(
      () => openPlain(request, path),
      ({ message }) => Object.assign(found, { fault: message }),
    )
  )?.version;
  return found;
}

async function untrustedFiles(): Promise<string[]> {
  const files = [...projectPipelines(), ...filterFiles()];
  const trusted = (await unlessFaulty(() => trustedOf(files))) ?? [];
  // `rtk init` leaves a filters.toml that holds only comments.
  const hasRules = (path: string): boolean => /^\s*\[/m.test(readLoosely(path));
  return files.flatMap(({ path }) => (trusted.some((one) => one.path === path) || !hasRules(path) ? [] : path));
}

/**
 * Starts each real agent in turn. Claude Code loads no hook of a project that it does not trust, so there a missing
 * rewrite is unchecked, and not dead.
 */
async function addLiveResults(agents: ObservedAgent[], rtks: Rtk[], { log, onProgress }: SetUpRequest): Promise<void> {
  const { runLive } = await import("./live.js");
  for (const [at, one] of agents.entries()) {
    const { name } = one.agent;
    onProgress?.(`starting ${name}`, at, agents.length);
    const live = await runLive(
      one,
      rtks.find(({ environment }) => environment.agent === one.agent) ?? (rtks[0] as Rtk),
    );
    const isUnloaded =
      live.state === "dead" &&
      live.isUntrusted &&
      one.agent === claude &&
      one.hooks.some(({ file }) => isInProject(file.path));
    one.live = isUnloaded
      ? { state: "unchecked", why: "it does not trust this project yet, so the project's hook was not loaded" }
      : live;
    if (one.live.state === "unchecked") log.push({ what: `whether ${name} really rewrites`, why: one.live.why ?? "" });
  }
}

/** The agent to examine where none has a hook: Codex for someone who has only that, and otherwise the default. */
const usedAgent = (): string | undefined =>
  existsSync(codexHome()) && !existsSync(claudeHome()) ? codex.name : undefined;

/** Finds RTK's hooks, and opens RTK in the user's real set-up for each agent that has one. */
export async function observeSetUp(request: SetUpRequest): Promise<ObservedSetUp> {
  const { flags, settings, log } = request;
  const named = flags.agent ?? (flags.permissions && settings.agent);
  const found = await Promise.all((named ? [agentNamed(named)] : AGENTS).map(findHooks));
  const agents: ObservedAgent[] = [];
  for (const hooks of found.filter(isRegistered)) agents.push(await observeAgent(hooks, request));
  const rtks = await openAgents(agents, request);
  const environments = rtks.map(({ environment }) => environment);
  const { agent } = rtks[0].environment;
  const others = named ? [] : unmodelledAgents();
  const isUsed = others.length === 0 || existsSync(agent === codex ? codexHome() : claudeHome());
  const isUnhooked = isUsed && (agents.length === 0 || flags.permissions) && !agents.some((one) => one.agent === agent);
  for (const one of agents.filter((some) => some.agent === claude))
    one.bypassed = await bypassedHooks(one, rtks.find(({ environment }) => environment.agent === claude) ?? rtks[0]);
  // A plugin or a policy may give an agent a hook that reading does not find.
  const unregistered = flags.live && agents.length === 0 ? found.filter((one) => one.agent === agent) : [];
  for (const hooks of unregistered) agents.push(await observeAgent(hooks, request));
  if (flags.live) await addLiveResults(agents, rtks, request);
  const ruleFiles = (await Promise.all(environments.map(foundRuleFiles))).flat();
  log.push(
    ...(await Promise.all([...environments.map(unmodelledRules), untriedRules(rtks[0].environment)])).flat(),
    ...others.map((name) => ({ what: `RTK's plugin for ${name}`, why: "we have no model of that agent" })),
    ...(flags.permissions
      ? []
      : await unjudgedRules(
          environments.map((one) => one.agent),
          settings.permissions,
        )),
  );
  const own = flags.rtk ? undefined : await observePath(request);
  // The project may pin a release that this machine does not have yet. The rules must hold on the installed one too.
  if (own?.version && own.version !== rtks[0].version)
    for (const one of environments.filter(({ permissions }) => permissions?.host))
      await unlessFaulty(
        async () => rtks.push(await request.open(own.path, { agent: one.agent.name, here: true, onDropped() {} })),
        ({ message }) => log.push({ what: `your rules on ${own.path}`, why: message }),
      );
  const installed = {
    agents,
    unhooked: isUnhooked && agents[0]?.live?.state !== "rewritten" ? agent : undefined,
    skippedFiles: found
      .filter((one) => environments.some((each) => each.agent === one.agent))
      .flatMap(({ files }) => files.flatMap(({ skippedFor }) => skippedFor ?? [])),
    untrustedFiles: await untrustedFiles(),
    ...(!flags.rtk && { onPath: own, skippedRtk: request.skippedRtk }),
    ruleFiles,
    hidingFolders: await hidingFolders(ruleFiles),
  };
  return { rtks, installed };
}
