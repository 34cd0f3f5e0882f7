// Permission rules that do not reach all who should see them: RTK, the host, or this tool.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { claude } from "../agents/claude.js";
import { claudeHome, settingsIn, startingFolder } from "../agents/claude-places.js";
import { codex } from "../agents/codex.js";
import { unlessFaulty } from "../base/errors.js";
import { valueAt } from "../base/fields.js";
import { count } from "../base/numbers.js";
import { ancestorsOf, isInside, shownPath } from "../base/paths.js";
import type { Environment } from "../rtk/environment.js";
import { isOnRtk, type RuleFile, readRuleFile } from "../rtk/permissions.js";
import { readSettingsFiles } from "./hooks/entries.js";
import { registrationOf } from "./hooks/registrations.js";
import { isUntrustedByCodex, TRUST_PROJECT } from "./hooks/switches.js";
import type { Log, Problem } from "./problem.js";
import { filesOfProject, isSample } from "./project.js";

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
async function hiddenInSubfolders(files: RuleFile[]): Promise<Problem[]> {
  const start = startingFolder();
  const rules = files
    .filter(({ path }) => isInside(join(start, ".claude"), path) && !isInside(claudeHome(), path))
    .flatMap((file) => file.rules)
    // RTK holds rules against the typed command, so one on `rtk …` is no loss. Deny rules are named first.
    .filter((rule) => !rule.isOnFiles && !isOnRtk(rule))
    .sort((a, b) => b.list.localeCompare(a.list));
  const problems = (rules.length > 0 ? await foldersWithClaude(start) : []).map(async (folder): Promise<Problem[]> => {
    const nearer = shownPath(join(folder, ".claude"));
    const own = await Promise.all(settingsIn(nearer).map((path) => unlessFaulty(() => readRuleFile(path))));
    const repeated = own.flatMap((file) => file?.rules ?? []);
    const lost = rules.filter(({ list, text }) => !repeated.some((one) => one.list === list && one.text === text));
    const [first] = lost;
    if (!first) return [];
    const message = `while an agent works in ${shownPath(folder) || "this folder"}, RTK reads ${nearer} and misses ${count(lost.length, "rule")} of the project's, such as ${first.list} ${first.text}; copy the rules into ${nearer}/settings.json, or move that folder's content to the project's .claude`;
    return [{ cause: "rules-hidden", severity: "warning", message, source: first.source }];
  });
  return (await Promise.all(problems)).flat();
}

/** RTK's hook allows what such a file allows, though Claude Code would have prompted. */
const readOnlyByRtk = (files: RuleFile[]): Problem[] =>
  files.flatMap(({ path, rules, hiddenFrom }) => {
    const allowed = rules.find((rule) => hiddenFrom === "host" && rule.list === "allow" && !rule.isOnFiles);
    const message = `Claude Code does not use the rules of ${path} here, but RTK does, so its hook allows ${allowed?.text}; move the rules that you want into the project's settings, and delete the rest`;
    return allowed ? { cause: "rules-stray", severity: "warning", message, source: allowed.source } : [];
  });

async function untrustedByCodex(files: RuleFile[]): Promise<Problem[]> {
  const config = await readSettingsFiles(registrationOf(codex).places());
  return files
    .filter(({ path }) => isUntrustedByCodex(path, config))
    .map(({ path, rules }) => ({
      cause: "rules-untrusted",
      severity: "warning",
      message: `Codex ignores ${path} on this machine; ${TRUST_PROJECT}. The rules were examined all the same`,
      source: rules[0]?.source,
    }));
}

async function unmodelled({ agent }: Environment): Promise<Log> {
  const { places, keys = [] } = registrationOf(agent).ownRules ?? {};
  const files = await readSettingsFiles(places?.() ?? [], true);
  return files
    .filter(({ fields, fault }) => fault || keys.some((key) => fields[key] ?? valueAt(fields, key)))
    .map(({ path }) => ({
      what: `the permission rules in ${path}`,
      why: `the rules of ${agent.name} are not modelled, so a rewrite may get past them`,
    }));
}

export async function rulesOutOfReach(environment: Environment): Promise<Log> {
  const { agent, permissions, found } = environment;
  const files = (found.includes("permissions") && permissions?.files) || [];
  if (agent === claude) return [...(await hiddenInSubfolders(files)), ...readOnlyByRtk(files)];
  return agent === codex ? untrustedByCodex(files) : unmodelled(environment);
}
