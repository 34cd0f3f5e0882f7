// Claude Code skips a whole settings file, its hooks and its deny rules too, if one known key has a wrong value.
// scripts/claude-code/settings.js measures which values those are on the real program.

import { type Fields, fieldsOf } from "../base/fields.js";
import { packageFile } from "../base/package-file.js";
import { readText } from "../base/text-file.js";
import { inWords } from "../base/words.js";

type Table = Record<string, { refused: string[]; choices?: unknown[] }>;

const kindOf = (value: unknown): string => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

const KINDS = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

/** A key whose value Claude Code refuses. */
interface WrongKey {
  /** As in `["permissions", "defaultMode"]`. */
  path: (string | number)[];
  /** What it accepts there, as in "a number". */
  wanted: string;
}

type Place = [path: WrongKey["path"], object: unknown, table: Table];

const wrongKeysIn = ([path, object, table]: Place): WrongKey[] =>
  Object.entries(fieldsOf(object)).flatMap(([key, value]) => {
    const { refused = [], choices } = (Object.hasOwn(table, key) && table[key]) || {};
    if (!refused.includes(kindOf(value)) && !(typeof value === "string" && choices?.includes(value) === false))
      return [];
    const kinds = Object.entries(KINDS).flatMap(([kind, words]) => (refused.includes(kind) ? [] : words));
    return { path: [...path, key], wanted: inWords(choices?.map((one) => `"${one}"`) ?? kinds, "or") };
  });

/** The first key whose value makes Claude Code skip these settings. */
export function keyThatSkips(settings: Fields): WrongKey | undefined {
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
  return places.flatMap(wrongKeysIn)[0];
}
