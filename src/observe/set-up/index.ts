import { type SetupError, unlessFaulty } from "../../base/errors.js";
import type { InstalledSetUp, ObservedAgent } from "../../checks/project-snapshot.js";
import { AGENTS, agentNamed } from "../../hosts/index.js";
import { onPath } from "../../rtk/binary.js";
import { projectPipelines, trustedOf } from "../../rtk/here.js";
import type { Rtk } from "../../rtk/open.js";
import { DroppedInput } from "../../rtk/proofs.js";
import { findHooks, isRegistered } from "../../subjects/hooks/installed.js";
import type { Log } from "../../subjects/project/log.js";
import { logBadFile } from "../../subjects/project/log.js";
import type { SetUpRequest } from "./hooks.js";
import { observeAgent, openPlain } from "./hooks.js";
import { foundRuleFiles, hidingFolders, unjudgedRules, unmodelledRules } from "./rule-reach.js";

/** The user's real set-up. */
export interface ObservedSetUp {
  /** RTK as each examined agent meets it. The project's commands are put to the first. */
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
    // A file that a later agent's hook drops is fatal only if it holds that agent's rules. The first agent has proved
    // the other files sound.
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
  return first ? [first, ...rest] : [await openFor(flags.agent ?? settings.agent)];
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

async function untrustedPipelines(): Promise<Log> {
  const trusted = (await unlessFaulty(() => trustedOf(projectPipelines()))) ?? [];
  return projectPipelines()
    .filter(({ path }) => !trusted.some((one) => one.path === path))
    .map(({ path }) => ({ what: path, why: "RTK ignores it on this machine until you run `rtk trust`" }));
}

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
  const isUnhooked = (agents.length === 0 || flags.permissions) && !agents.some((one) => one.agent === agent);
  const ruleFiles = (await Promise.all(environments.map(foundRuleFiles))).flat();
  log.push(
    ...(await Promise.all(environments.map(unmodelledRules))).flat(),
    ...(await untrustedPipelines()),
    ...(flags.permissions
      ? []
      : await unjudgedRules(
          environments.map((one) => one.agent),
          settings.permissions,
        )),
  );
  const installed = {
    agents,
    unhooked: isUnhooked ? agent : undefined,
    ...(!flags.rtk && { onPath: await observePath(request), skippedRtk: request.skippedRtk }),
    ruleFiles,
    hidingFolders: await hidingFolders(ruleFiles),
  };
  return { rtks, installed };
}
