import { join } from "node:path";
import { SetupError } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { shownPath } from "../base/paths.js";
import { readIfThere } from "../base/text-file.js";
import type { FileChange } from "../base/write-files.js";
import type { Draft } from "../checks/remedy.js";
import { startingFolder } from "../hosts/claude-places.js";
import type { Decision, Host, Rule } from "../hosts/rules/host.js";
import type { Environment } from "../rtk/environment.js";
import { usersConfigFile } from "../rtk/here.js";
import { isCodexRules, isManaged, type Permissions, type RuleFile } from "../rtk/permissions.js";
import { addExclusion, parseRtkConfig } from "../rtk/rtk-config.js";

/** An exclusion goes into the RTK config that is in use, or else into the home's. */
export const exclusionOf = (text: string, { config }: Environment): Draft => ({
  kind: "exclude",
  file: config?.path ?? usersConfigFile("config.toml"),
  text,
  list: "exclude_commands",
});

/** A twin goes beside its rule, in the same list. Only an administrator can edit a managed rule's file. */
export const twinOf = ({ source, list, text: beside }: Rule, text: string): Draft => ({
  kind: "rule",
  file: isManaged(source.file)
    ? shownPath(join(startingFolder(), isCodexRules(source.file) ? ".codex/rules/rtk.rules" : ".claude/settings.json"))
    : source.file,
  text,
  list,
  beside,
});

/** The twins for the rule's commands with `rtk` in front. */
export const prefixTwinsOf = (rule: Rule, host?: Host | null): Draft[] =>
  host?.twins(rule, ["rtk"]).map((text) => twinOf(rule, text)) ?? [];

export const ruleIn = ({ file, list, text }: Draft): Rule => ({
  list: list as Decision,
  text,
  source: { file, line: 1 },
});

function edited(text: string, draft: Draft, host?: Host | null): string {
  const beside = { list: draft.list as Decision, text: draft.beside ?? "" };
  const after = draft.kind === "rule" ? host?.withTwin(text, beside, draft.text) : addExclusion(text, draft.text);
  if (after) return after;
  throw new SetupError(`${draft.file}: found no place in it for ${draft.text}`);
}

function withTwins({ permissions, agent }: Environment, twins: Draft[]): Permissions | null {
  if (!permissions || twins.length === 0) return permissions;
  const added = groupBy(twins.map(ruleIn), ({ source }) => source.file);
  const fresh = [...added.keys()].filter((path) => !permissions.files.some((file) => file.path === path));
  const files = [
    ...permissions.files,
    ...fresh.map((path): RuleFile => ({ path, owner: agent as RuleFile["owner"], rules: [] })),
  ];
  return {
    ...permissions,
    files: files.map((file) => ({ ...file, rules: [...file.rules, ...(added.get(file.path) ?? [])] })),
  };
}

/** The set-up as it will be with these exclusions and twins. */
export function withRemedies(environment: Environment, drafts: Draft[]): Environment {
  const exclusions = drafts.filter(({ kind }) => kind === "exclude");
  const permissions = withTwins(
    environment,
    drafts.filter(({ kind }) => kind === "rule"),
  );
  if (!exclusions[0]) return { ...environment, permissions };
  const text = exclusions.reduce((toml, draft) => edited(toml, draft), environment.config?.text ?? "");
  // A config that was merely `found` is skipped if RTK drops it. This one must load.
  const found = environment.found.filter((input) => input !== "config");
  return { ...environment, permissions, found, config: parseRtkConfig(text, exclusions[0].file) };
}

/** The files as they will be with these exclusions and twins. */
export const changesFor = (drafts: Draft[], host?: Host | null): FileChange[] =>
  [...groupBy(drafts, ({ file }) => file)].map(([path, own]) => {
    const before = readIfThere(path, "config");
    // Each twin is inserted right behind its rule, so they are inserted in reverse to end up in order.
    const ordered = [...own.filter(({ beside }) => beside).reverse(), ...own.filter(({ beside }) => !beside)];
    return { path, before, after: ordered.reduce((text, draft) => edited(text, draft, host), before ?? "") };
  });
