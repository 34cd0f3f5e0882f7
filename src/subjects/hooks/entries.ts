import { existsSync } from "node:fs";
import { parse as parseWithComments } from "jsonc-parser";
import { unlessFaulty } from "../../base/errors.js";
import { type Fields, fieldsOf, stringOf, valueAt } from "../../base/fields.js";
import { findNode, parseStrictly } from "../../base/json-edit.js";
import { uniqueBy } from "../../base/lists.js";
import { type Location, lineAt, realPath, shownPath } from "../../base/paths.js";
import { readText } from "../../base/text-file.js";
import { parseToml } from "../../base/toml.js";
import type { Agent } from "../../hosts/agent.js";
import { readForRtk } from "../../rtk/user-file.js";
import { quote } from "../../shell/edit.js";
import type { Registration } from "./registrations.js";

/** The key, with its place, that makes an agent skip a whole file. Without `wanted`, no value of that key is right. */
export type SkippedFile = Location & { agent: Agent; key: string; wanted?: string };

/** A file of an agent's settings. */
export interface SettingsFile {
  path: string;
  text: string;
  fields: Fields;
  /** Why it could not be read, in which case it has no fields. */
  fault?: string;
  skippedFor?: SkippedFile;
  /** The folder of the plugin that it belongs to. */
  plugin?: string;
}

/** One hook that runs before a tool, whether or not it is RTK's. */
export interface HookEntry {
  /** As a line of shell. */
  command: string;
  matcher: string;
  /** The whole object that describes the hook. */
  fields: Fields;
  /** The index of its group, and its index in that group's `hooks`, if the group has such a list. */
  position: number[];
  file: SettingsFile;
  source: Location;
}

function parseSettings(text: string, path: string, hasComments: boolean): unknown {
  if (path.endsWith(".toml")) return parseToml(text, path);
  if (path.endsWith(".ts")) return {};
  const errors: [] = [];
  const value = hasComments ? parseWithComments(text, errors, { allowTrailingComma: true }) : undefined;
  return value !== undefined && errors.length === 0 ? value : parseStrictly(text, path);
}

/** Those of the files that exist, each once. */
export function readSettingsFiles(paths: string[], hasComments = false): Promise<SettingsFile[]> {
  const read = async (path: string): Promise<SettingsFile> => {
    const file: SettingsFile = { path, text: "", fields: {} };
    const fill = (): void => {
      file.text = readText(path);
      file.fields = fieldsOf(parseSettings(readForRtk(path), path, hasComments));
    };
    await unlessFaulty(fill, ({ message }) => Object.assign(file, { fault: message }));
    return file;
  };
  return Promise.all(uniqueBy(paths.filter(existsSync), (path) => realPath(path)).map((path) => read(shownPath(path))));
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** With `args`, Claude Code starts the program itself, and no shell splits its words. */
function commandLine({ command, bash, args }: Fields): string {
  const line = stringOf(command) ?? stringOf(bash) ?? "";
  const asWord = (word: unknown): string => (/^[^"`\\]*\$[^"`\\]*$/.test(`${word}`) ? `"${word}"` : quote(`${word}`));
  return Array.isArray(args) ? [line, ...args].map(asWord).join(" ") : line;
}

/** OpenCode's plugin is a program. RTK's own hands each command to `rtk hook opencode`, and older ones do not. */
function pluginEntry(file: SettingsFile): HookEntry {
  const command = /"hook",\s*"opencode"/.test(file.text) ? "rtk hook opencode" : `node ${quote(realPath(file.path))}`;
  return { command, matcher: "", fields: {}, position: [], file, source: { file: file.path, line: 1 } };
}

export function hookEntriesIn(file: SettingsFile, { events }: Registration): HookEntry[] {
  const { path, text } = file;
  if (path.endsWith(".ts")) return [pluginEntry(file)];
  return events.flatMap((event) =>
    listOf(valueAt(file.fields, event)).flatMap((item, index) => {
      const group = fieldsOf(item);
      const entry = (fields: Fields, inner?: number): HookEntry => {
        const keys = [...event.split("."), index, ...(inner === undefined ? [] : ["hooks", inner])];
        const offset = path.endsWith(".toml")
          ? text.indexOf(`${fields.command}`.split(/["\\]/)[0] ?? "")
          : (findNode(text, [...keys, "command"]) ?? findNode(text, keys))?.offset;
        return {
          command: commandLine(fields),
          matcher: stringOf(group.matcher) ?? stringOf(group.match) ?? "",
          fields,
          position: inner === undefined ? [index] : [index, inner],
          file,
          source: { file: path, line: lineAt(text, Math.max(offset ?? 0, 0)) },
        };
      };
      return Array.isArray(group.hooks) ? group.hooks.map((hook, at) => entry(fieldsOf(hook), at)) : [entry(group)];
    }),
  );
}

/** A matcher of plain names is a list of them, as in `Bash|Read`. Any other is a regular expression. */
export function matchesTool(matcher: string, tool: string): boolean {
  if (matcher === "" || matcher === "*") return true;
  if (/^[\w ,|-]+$/.test(matcher)) return matcher.split(/[,|]/).some((name) => name.trim() === tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}
