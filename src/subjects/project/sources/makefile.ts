import { readLoosely } from "../documents.js";
import { type CommandSource, LONGEST_HEAD, type Task, taskAt } from "./source.js";

/** Names ahead of a colon that starts no assignment. Patterns, variables and special targets are left out. */
const RULE = /^(\w[\w./+ \t-]*):(?!:*=)/;

const OPENS_DEFINE = /^ *(?:(?:override|export|private) +)*define\s+[^\s:=]/;
const CLOSES_DEFINE = /^\s*endef\b/;
const DIRECTIVE = /^(?:if(?:n?eq|n?def)|else|include|export|unexport|override|vpath)\s+[^\s:]/;

function readTargets(file: string): Task[] {
  // A line that ends in a backslash goes on in the next, so `A = x \` ⏎ `y: z` names no target.
  const lines = readLoosely(file).split(/(?<!\\)\n|(?<=\\\\)\n/);
  let [line, openDefines] = [1, 0];
  return lines.flatMap((whole) => {
    const [source, parts] = [{ file, line }, whole.split("\\\n")];
    const text = parts.join(" ").slice(0, LONGEST_HEAD);
    line += parts.length;
    openDefines = Math.max(0, openDefines + Number(OPENS_DEFINE.test(text)) - Number(CLOSES_DEFINE.test(text)));
    const names = openDefines > 0 || DIRECTIVE.test(text) ? undefined : RULE.exec(text)?.[1];
    return names?.match(/\S+/g)?.map((target) => taskAt(source, `make ${target}`)) ?? [];
  });
}

export const makefiles: CommandSource = {
  noun: "make target",
  pattern: /(^|\/)(GNUm|[Mm])akefile$/,
  read: readTargets,
};
