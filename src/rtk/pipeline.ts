import { stringify } from "smol-toml";
import { fieldsOf, stringOf, valueAt } from "../base/fields.js";
import { type Location, lineAt } from "../base/paths.js";
import { parseToml } from "../base/toml.js";
import type { CopiedFile, PlacedFile } from "./here.js";
import { compileRustRegex, type Matcher } from "./rust-regex.js";
import { readForRtk } from "./user-file.js";

export interface PipelineFileRule {
  name: string;
  action: string;
  source: Location;
  /** The rule's pattern, which is held against the whole call. Null if it cannot be read, and so may match any. */
  pattern: Matcher | null;
  /** It has no other condition, and its action is known to keep the call from being rewritten. */
  isUnderstood: boolean;
}

/** A `pipeline.toml`, or a file of a `pipelines` folder. */
export interface PipelineFile extends CopiedFile {
  rules: PipelineFileRule[];
  /** It has RTK shorten the output of every call afterwards, rewritten or not. */
  isPosthook: boolean;
}

const RULES = "hook.before_tool.shell";

export function readPipelineFile({ path, place }: PlacedFile): PipelineFile {
  const text = readForRtk(path);
  const headers = [...text.matchAll(/^[ \t]*\[\[\s*hook\.before_tool\.shell\b/gm)];
  const rules = [valueAt(parseToml(text, path), RULES) ?? []].flat().map((rule, index): PipelineFileRule => {
    const { name, action, when } = fieldsOf(rule);
    const source = stringOf(valueAt(when, "command_matches"));
    const pattern = source === undefined ? null : compileRustRegex(source);
    const isUnderstood =
      pattern !== null && Object.keys(fieldsOf(when)).length === 1 && (action === "deny" || action === "passthrough");
    const at = { file: path, line: lineAt(text, headers[index]?.index ?? 0) };
    return { name: String(name), action: String(action), source: at, pattern, isUnderstood };
  });
  const table = parseToml(text, path);
  const isPosthook =
    [valueAt(table, "pipeline.extends")].flat().includes("rtk:posthook") ||
    valueAt(table, "hook.after_tool") !== undefined;
  return { path, place, text, rules, isPosthook };
}

/** The text with a first rule that denies every call. With no text, the least pipeline that does so. */
export function denyingAll(text = 'schema_version = 1\n[pipeline]\nname = "a"\nextends = "rtk:default"'): string {
  const table = parseToml(text, "");
  const sentinel = { name: "rtk-conform-sentinel", when: { command_matches: "." }, action: "deny" };
  const shell = [sentinel, valueAt(table, RULES) ?? []].flat();
  const hook = fieldsOf(table.hook);
  return stringify({ ...table, hook: { ...hook, before_tool: { ...fieldsOf(hook.before_tool), shell } } });
}
