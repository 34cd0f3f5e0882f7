// Finds permission rules that RTK, the agent or this tool does not load, though the user thinks that they apply.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { valueAt } from "../../base/fields.js";
import { ancestorsOf, isInside, isSameFile, shownPath } from "../../base/paths.js";
import { isInProject, isSharedFile } from "../../base/trust.js";
import type { InstalledSetUp } from "../../checks/project-snapshot.js";
import type { Agent } from "../../hosts/agent.js";
import { claude } from "../../hosts/claude.js";
import { claudeHome, isTrustedByClaude, settingsIn, startingFolder } from "../../hosts/claude-places.js";
import { codex } from "../../hosts/codex.js";
import { AGENTS } from "../../hosts/index.js";
import type { Environment } from "../../rtk/environment.js";
import { distinctFiles } from "../../rtk/load-environment.js";
import { isOnRtk, type RuleFile, readRuleFile, rulesOf } from "../../rtk/permissions.js";
import { catcherOf } from "../../rtk/rulings.js";
import { loadClassifier } from "../../shell/classify.js";
import { readSettingsFiles } from "../../subjects/hooks/entries.js";
import { registrationOf } from "../../subjects/hooks/registrations.js";
import { isUntrustedByCodex } from "../../subjects/hooks/switches.js";
import type { Log } from "../../subjects/project/log.js";
import { filesOfProject, isSample } from "../../subjects/project/project.js";

/** The folders below `start` that have a `.claude` of their own, even one that git ignores. */
async function foldersWithClaude(start: string): Promise<string[]> {
  const parents = new Set((await filesOfProject(start, [/./], [])).map(dirname));
  return [...new Set([...parents].flatMap(ancestorsOf))].filter(
    (folder) =>
      folder !== start &&
      isInside(start, folder) &&
      !isSample(start, join(folder, "a")) &&
      existsSync(join(folder, ".claude")),
  );
}

/** A hook runs in the agent's current folder, and RTK reads only the nearest `.claude` above that. */
export async function hidingFolders(files: RuleFile[]): Promise<InstalledSetUp["hidingFolders"]> {
  const start = startingFolder();
  const rules = files
    .filter(({ path }) => isInside(join(start, ".claude"), path) && !isInside(claudeHome(), path))
    .flatMap((file) => file.rules)
    // RTK matches rules against the typed command, so it loses nothing if a rule on `rtk …` is hidden. Deny rules are
    // named first.
    .filter((rule) => !rule.isOnFiles && !isOnRtk(rule))
    .sort((a, b) => b.list.localeCompare(a.list));
  const folders = (rules.length > 0 ? await foldersWithClaude(start) : []).map(async (folder) => {
    const own = await Promise.all(
      settingsIn(join(folder, ".claude")).map((path) => unlessFaulty(() => readRuleFile(path))),
    );
    const repeated = own.flatMap((file) => file?.rules ?? []);
    const missed = rules.filter(({ list, text }) => !repeated.some((one) => one.list === list && one.text === text));
    return { folder: shownPath(folder), missed };
  });
  return Promise.all(folders);
}

/** The deny and ask rules that catch none of the commands which we make from them, and so cannot be tried. */
export async function untriedRules(environment: Environment): Promise<Log> {
  const [{ permissions, agent }, classify] = [environment, await loadClassifier()];
  return rulesOf(permissions, agent).flatMap((rule) => {
    const examples = (rule.list !== "allow" && rule.isOnFiles && permissions?.host?.examples(rule)) || [];
    const catches = catcherOf(environment, classify, [rule]);
    // A bare `Read` has no brackets. It is about the tool of that name, and does not reach Bash.
    if (examples.length === 0 || !rule.text.includes("(") || examples.some((one) => catches(classify(one)))) return [];
    return { what: `the rule ${rule.text}`, why: "we could not make up a path that it matches" };
  });
}

/** The files with rules of an agent that we have no model of. */
export async function unmodelledRules({ agent }: Environment): Promise<Log> {
  const { places, keys = [] } = registrationOf(agent).ownRules ?? {};
  const files = await readSettingsFiles(places?.() ?? [], true);
  return files
    .filter(({ fields, fault }) => fault || keys.some((key) => fields[key] ?? valueAt(fields, key)))
    .map(({ path }) => ({
      what: `the permission rules in ${path}`,
      why: `the rules of ${agent.name} are not modelled, so a rewrite may get past them`,
    }));
}

/**
 * The agent's own files of rules, each marked if the agent does not trust it. Files that `--permissions` names are left
 * out.
 */
export async function foundRuleFiles({ agent, permissions, found }: Environment): Promise<InstalledSetUp["ruleFiles"]> {
  const files = (found.includes("permissions") && permissions?.host && permissions.files) || [];
  const config = agent === codex && (await readSettingsFiles(registrationOf(codex).places()));
  const isDistrusted = agent === claude && (await unlessFaulty(isTrustedByClaude)) === false;
  return files.map((file) => ({
    ...file,
    isUntrusted: config ? isUntrustedByCodex(file.path, config) : isDistrusted && isSharedFile(file.path),
  }));
}

/** The project's files of rules that were not judged, since their agent has no hook here or does not load them. */
export async function unjudgedRules(examined: Agent[], listed: string[] = []): Promise<Log> {
  const loaded = AGENTS.flatMap((agent) => agent.rules?.places().map((path) => ({ path, agent })) ?? []);
  const paths = distinctFiles([...listed, ...loaded.map(({ path }) => path)]).filter(
    (path) => existsSync(path) && isInProject(path),
  );
  const unjudged = paths.map(async (path): Promise<Log> => {
    const agent = loaded.find((one) => isSameFile(one.path, path))?.agent;
    if ((agent && examined.includes(agent)) || !(await unlessFaulty(() => readRuleFile(path)))?.rules.length) return [];
    const why = agent
      ? `RTK's hook for ${agent.name} was not examined; to judge them for teammates who have it, add --agent ${agent.name}`
      : "no agent loads that file; to judge it all the same, name it with --permissions";
    return [{ what: `the permission rules in ${shownPath(path)}`, why }];
  });
  return (await Promise.all(unjudged)).flat();
}
