import picomatch from "picomatch";
import { type Folders, isWithin, tidyFolder, UNKNOWN_FOLDERS } from "./claude-paths.js";
import { specifierOf } from "./claude-patterns.js";
import type { Rule } from "./host.js";

/** A pattern in gitignore's syntax, and the folder in which it applies. */
interface FilePattern {
  rule: Rule;
  root: string;
  /** It starts with none of `/`, `//` and `~/`. */
  isRelative: boolean;
  /** Tests a path relative to the root. */
  glob: RegExp;
  /** Tests whether the pattern could match a path or a folder above it, wherever the root is. */
  anywhere: RegExp;
  /** Text that each matching path holds, in lower case. Looking for it is far quicker than the globs. */
  literal: string;
  /** It ends in `/`, so it matches only what lies in a folder of that name. */
  isFolder: boolean;
}

/** No system opens a longer path, and matching each folder of one would be slow. */
const LONGEST_PATH = 4096;

const globToRegExp = (glob: string): RegExp =>
  picomatch.makeRe(glob, { dot: true, nocase: true, noextglob: true, nobrace: true, nonegate: true });

function compilePattern(rule: Rule, specifier: string, { project, home }: Folders): FilePattern {
  const [start = ""] = /^(\/\/|~\/|\/|\.\/)?/.exec(specifier) ?? [];
  const roots: Record<string, string> = { "//": "/", "~/": home, "/": rule.anchor ? tidyFolder(rule.anchor) : project };
  // Claude Code drops a final `/**` first, so `secrets/**` matches a folder of that name at any depth.
  const pattern = specifier.slice(start.length).replace(/\/(\*\*)?$/, "") || "**";
  const isRelative = !(start in roots);
  return {
    rule,
    root: roots[start] ?? project,
    isRelative,
    glob: globToRegExp(isRelative && !pattern.includes("/") ? `**/${pattern}` : pattern),
    anywhere: globToRegExp(`**/${pattern}/**`),
    literal: /^[*/]*([\w.-]*)/.exec(pattern.toLowerCase())?.[1] ?? "",
    isFolder: specifier.endsWith("/"),
  };
}

/** The rule that matches an absolute path. `isSure` is false where that depends on a folder that is not known. */
export type FileMatcher = (path: string) => { rule: Rule; isSure: boolean } | undefined;

/** `rules` are those of one list. `Read(!x)` carves a path out of the relative patterns before it in its own file. */
export function fileMatcher(rules: Rule[], tool: "Read" | "Edit", folders: Folders): FileMatcher {
  const all = rules.flatMap((rule) => {
    const specifier = specifierOf(rule, tool);
    // A bare `Read` or `Edit` is about the tool of that name, and does not reach Bash.
    if (specifier === undefined || rule.text === tool) return [];
    return { ...compilePattern(rule, specifier.replace(/^!/, ""), folders), isCarveOut: specifier.startsWith("!") };
  });
  const patterns = all.flatMap((pattern, index) => {
    const carves = (later: (typeof all)[number]): boolean =>
      later.isCarveOut && later.isRelative && pattern.isRelative && later.rule.source.file === pattern.rule.source.file;
    return pattern.isCarveOut ? [] : { ...pattern, carveOuts: all.slice(index + 1).filter(carves) };
  });
  const unknown = Object.values(UNKNOWN_FOLDERS);
  if (patterns.length === 0) return () => undefined;
  return (path) => {
    const lowerCase = path.toLowerCase();
    let possible: Rule | undefined;
    for (const { rule, root, glob, anywhere, literal, isFolder, carveOuts } of patterns) {
      if (path.length > LONGEST_PATH) return { rule, isSure: false };
      if (!lowerCase.includes(literal) || !anywhere.test(`${path.slice(1)}/_`)) continue;
      if (!isWithin(path, root)) {
        if (!path.startsWith(`${UNKNOWN_FOLDERS.project}/`) && (unknown.includes(root) || path[1] === "<"))
          possible ??= rule;
        continue;
      }
      // As in gitignore, a match on a folder covers all that is in it, and no carve-out reaches into that folder.
      const names = path.slice(root.length).split("/").filter(Boolean);
      const steps = names.map((_, index) => names.slice(0, index + 1).join("/")).slice(0, isFolder ? -1 : undefined);
      if (steps.some((step) => glob.test(step) && !carveOuts.some((carveOut) => carveOut.glob.test(step))))
        return { rule, isSure: true };
    }
    return possible && { rule: possible, isSure: false };
  };
}
