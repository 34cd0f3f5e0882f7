import { dirname, join } from "node:path";
import { appendValue, findNode, insertAfter } from "../../base/json-edit.js";
import { quote } from "../../shell/edit.js";
import { literalsOf, pathPatternOf, specifierOf } from "./claude-patterns.js";
import { type Host, patternAnywhere, type Rule } from "./host.js";

/** The usual ways to read the file `%`. */
const READERS = ["cat %", "head -5 %", "tail -5 %", "grep a %", "rg a %", "wc -l %", "jq . %", "diff % a"];

export function examples(rule: Rule): string[] {
  const [command, file] = [specifierOf(rule, "Bash"), specifierOf(rule, "Read")];
  if (command !== undefined) {
    const literals = literalsOf(command);
    // `npm install*` gets `npm install a`, which someone might type, and not `npm installa`.
    const filled = literalsOf(command.replace(/(?<=\w)\*$/, " *")).join("a");
    return [literals.join("").trim().replace(/ +/g, " "), filled];
  }
  if (file === undefined || file.startsWith("!")) return [];
  const path = (rule.anchor && /^\/(?!\/)/.test(file) ? join(rule.anchor, file) : pathPatternOf(file))
    .replace(/\[([!^]?)(.).*?\]/g, (_, negation, first) => (negation ? "_" : first))
    .replace(/\*\*\//g, "")
    .replace(/\/$/, "/a")
    .replace(/\*+|\?/g, "a");
  const fill = (reader: string, operand: string): string =>
    reader.replace("%", () => operand.replace(/[^~].*/s, quote));
  const searches = /\/(\*\*)?$/.test(file) ? ["grep -r a %", "rg a %"] : [];
  return [...READERS.map((reader) => fill(reader, path)), ...searches.map((search) => fill(search, dirname(path)))];
}

export const twins: Host["twins"] = (rule, prefixes) => {
  const command = specifierOf(rule, "Bash");
  return command === undefined ? [] : prefixes.map((prefix) => `Bash(${prefix} ${command})`);
};

/**
 * The end of a path that a command has to spell out, wherever it runs. That is `id_rsa` for `~/.ssh/id_rsa`, `.ssh` for
 * `~/.ssh/**`, and `certs/*.pem` for `app/certs/*.pem`.
 */
function tellingEnd(path: string): string {
  const names = path.split("/").filter((name) => !/^~?$/.test(name));
  const end = names.findLastIndex((name) => !/^\*+$/.test(name)) + 1;
  const start = names.slice(0, end).findLastIndex((name) => !/[*?[]/.test(name));
  return names.slice(Math.max(0, start), end).join("/");
}

export const exclusionFor: Host["exclusionFor"] = (rule) => {
  const command = specifierOf(rule, "Bash");
  if (command !== undefined) return patternAnywhere(literalsOf(command));
  const path = tellingEnd(pathPatternOf(specifierOf(rule, "Read") ?? specifierOf(rule, "Edit") ?? ""));
  // Claude Code matches paths in any case, so `[pP]` is a plain `p`. A space may be typed in quotes or behind a
  // backslash, so it counts as a gap.
  const literals = path.replace(/\[(\w)\1\]/gi, "$1").split(/\*\*\/|[*? ]+|\[.*?\]/);
  return patternAnywhere(literals)?.replace("^", "^(?i)");
};

/** It makes the list, and the file, if they are missing. */
export const withTwin: Host["withTwin"] = (original, { list, text: beside }, twin) => {
  const text = original.trim() === "" ? "{}\n" : original;
  if (!findNode(text, ["permissions"])) return appendValue(text, [], { [list]: [twin] }, "permissions");
  const rules = findNode(text, ["permissions", list]);
  if (!rules) return appendValue(text, ["permissions"], [twin], list);
  return rules.children?.length
    ? insertAfter(text, ["permissions", list], beside, twin)
    : appendValue(text, ["permissions", list], twin);
};
