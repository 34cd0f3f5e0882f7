import type { Decision } from "../agents/rules/host.js";
import { SetupError, unlessFaulty } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { readIfThere } from "../base/text-file.js";
import type { FileChange } from "../base/write-files.js";
import type { Remedy } from "../checks/check.js";
import type { Environment } from "../rtk/environment.js";
import { usersConfigFile } from "../rtk/here.js";
import { type Rtk, withVariant } from "../rtk/open.js";
import type { Reply } from "../rtk/reply.js";
import { addExclusion, parseRtkConfig } from "../rtk/rtk-config.js";

/** It goes into the config in use, or else into the home's. */
export const exclusionOf = (text: string, { config }: Environment): Remedy => ({
  kind: "exclude",
  file: config?.path ?? usersConfigFile("config.toml"),
  text,
  list: "exclude_commands",
});

function edited(text: string, remedy: Remedy, { permissions }: Environment): string {
  const rule = { list: remedy.list as Decision, text: remedy.beside ?? "" };
  const after =
    remedy.kind === "rule" ? permissions?.host?.withTwin(text, rule, remedy.text) : addExclusion(text, remedy.text);
  if (after) return after;
  throw new SetupError(`${remedy.file}: found no place in it for ${remedy.text}`);
}

/** The set-up as it will be with an exclusion or a twin. Neither can loosen a rule. */
export function withRemedy(environment: Environment, remedy: Remedy): Environment {
  const { config, permissions } = environment;
  if (remedy.kind === "exclude") {
    const found = environment.found.filter((input) => input !== "config");
    // Once it is no longer `found`, a config that RTK drops is an error.
    return {
      ...environment,
      found,
      config: parseRtkConfig(edited(config?.text ?? "", remedy, environment), remedy.file),
    };
  }
  const files = permissions?.files.map((file) => ({
    ...file,
    rules: file.rules.flatMap((rule) =>
      file.path === remedy.file && rule.text === remedy.beside && rule.list === remedy.list
        ? [rule, { ...rule, text: remedy.text }]
        : rule,
    ),
  }));
  return { ...environment, permissions: permissions && { ...permissions, files: files ?? [] } };
}

/** What the hook answers once the remedy is in place. Undefined if, say, it stops all of the controls too. */
export const answersWith = (rtk: Rtk, remedy: Remedy, commands: string[]): Promise<Reply[] | undefined> =>
  unlessFaulty(() =>
    withVariant(rtk, withRemedy(rtk.environment, remedy), ({ hook }) => Promise.all(commands.map(hook))),
  );

/** The files as they will be with these exclusions and twins. */
export const changesFor = (remedies: Remedy[], environment: Environment): FileChange[] =>
  [...groupBy(remedies, ({ file }) => file)].map(([path, own]) => {
    const before = readIfThere(path, "config");
    return { path, before, after: own.reduce((text, remedy) => edited(text, remedy, environment), before ?? "") };
  });
