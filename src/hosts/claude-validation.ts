// Claude Code skips a whole settings file, its hooks and its deny rules too, if one known key has a wrong value.
// scripts/claude-code/settings.js measures which values those are on the real program.

import type { Fields } from "../base/fields.js";
import { fieldsOf } from "../base/fields.js";
import { packageFile } from "../base/package-file.js";
import { readText } from "../base/text-file.js";

type Table = Record<string, { refused: string[]; choices?: unknown[] }>;

const kindOf = (value: unknown): string => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

function wrongKeyIn(object: unknown, table: Table): string | undefined {
  return Object.entries(fieldsOf(object)).find(([key, value]) => {
    const row = Object.hasOwn(table, key) ? table[key] : undefined;
    return (
      row?.refused.includes(kindOf(value)) || (typeof value === "string" && row?.choices?.includes(value) === false)
    );
  })?.[0];
}

/** The first key whose value makes Claude Code skip these settings, as its path: `["permissions", "defaultMode"]`. */
export function keyThatSkips(settings: Fields): (string | number)[] | undefined {
  const measured: Record<"top" | "permissions" | "sandbox" | "hook", Table> = JSON.parse(
    readText(packageFile("reports/claude-settings.json")),
  );
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  // A wrong hook of any other event is dropped by itself.
  const hooks = ["PreToolUse", "PermissionRequest"].flatMap((event) =>
    list(fieldsOf(settings.hooks)[event]).flatMap((group, at) =>
      list(fieldsOf(group).hooks).map((hook, nth): Place => [["hooks", event, at, "hooks", nth], hook, measured.hook]),
    ),
  );
  const places: Place[] = [
    [[], settings, measured.top],
    [["permissions"], settings.permissions, measured.permissions],
    [["sandbox"], settings.sandbox, measured.sandbox],
    ...hooks,
  ];
  return places.flatMap(([path, object, table]) =>
    [wrongKeyIn(object, table) ?? []].flat().map((key) => [...path, key]),
  )[0];
}

type Place = [path: (string | number)[], object: unknown, table: Table];
