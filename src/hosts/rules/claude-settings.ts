import * as v from "valibot";
import { findNode, parseStrictly } from "../../base/json-edit.js";
import { lineAt } from "../../base/paths.js";
import { validate } from "../../base/validate.js";
import { DECISIONS, type FileSetting, PERMISSION_MODES, type Rule } from "./host.js";

const list = v.optional(v.array(v.string()));
const flag = v.optional(v.boolean());
const settings = v.pipe(
  v.unknown(),
  v.check((value) => !Array.isArray(value), "must be an object"),
  v.object({
    permissions: v.optional(
      v.object({
        allow: list,
        ask: list,
        deny: list,
        additionalDirectories: list,
        defaultMode: v.optional(v.string()),
      }),
    ),
    sandbox: v.optional(v.object({ enabled: flag, autoAllowBashIfSandboxed: flag, excludedCommands: list })),
    allowManagedPermissionRulesOnly: flag,
  }),
);

export function readSetting(text: string, file: string): FileSetting {
  const { permissions, sandbox, allowManagedPermissionRulesOnly } = validate(settings, parseStrictly(text, file), file);
  const mode = permissions?.defaultMode;
  return {
    // A name that we do not model, such as `manual`, is taken for the default mode.
    mode: mode === undefined ? undefined : (PERMISSION_MODES.find((known) => known === mode) ?? "default"),
    isSandboxed: sandbox?.enabled,
    autoAllow: sandbox?.autoAllowBashIfSandboxed,
    excludedCommands: sandbox?.excludedCommands,
    additionalDirectories: permissions?.additionalDirectories,
    isOnlyRules: allowManagedPermissionRulesOnly,
  };
}

export function readRules(text: string, file: string): Rule[] {
  validate(settings, parseStrictly(text, file), file);

  return DECISIONS.flatMap((list) =>
    (findNode(text, ["permissions", list])?.children ?? []).map(({ value, offset }) => ({
      list,
      text: value,
      source: { file, line: lineAt(text, offset) },
      isOnFiles: !/^Bash($|\()/.test(value),
    })),
  );
}
