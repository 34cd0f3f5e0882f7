import type { AnalysedCall } from "./claude-call.js";
import { fileMatcher } from "./claude-file-rules.js";
import { absolutePath, type Folders } from "./claude-paths.js";
import { indexCommandRules } from "./claude-patterns.js";
import type { Rule, Ruling } from "./host.js";

/** The ruling of a rule that catches the call, or may. Undefined if none can. */
type Restriction = (call: AnalysedCall) => Ruling | undefined;

/** `rules` are those of one list, deny or ask. */
export function commandRestriction(rules: Rule[]): Restriction {
  const candidates = indexCommandRules(rules);
  const ruleFor = (spellings: string[]): Rule | undefined => {
    for (const command of spellings)
      for (const { rule, matches } of candidates(command)) if (matches(command)) return rule;
    return undefined;
  };
  return ({ spellings, possibleSpellings }) => {
    const rule = ruleFor(spellings);
    if (rule) return { permission: rule.list, rule, why: `the ${rule.list} rule ${rule.text} matches` };
    const possible = ruleFor(possibleSpellings);
    if (!possible) return undefined;
    const why = `the ${possible.list} rule ${possible.text} may match the command behind a wrapper`;
    return { permission: "unsure", strictest: possible.list, why };
  };
}

/** Claude Code expands no glob, and checks only the folder before it: `logs/` for `logs/*.json`. */
function beforeGlob(path: string): string {
  const glob = path.search(/[*?[]/);
  return glob < 0 ? path : path.slice(0, path.lastIndexOf("/", glob) + 1);
}

/**
 * A path is tried from each folder that the call may be in, and with each value of its variables. This many of each are
 * tried.
 */
const MOST_TRIED = 8;

/** `rules` are the deny rules: an ask rule on a file does not reach Bash. */
export function fileRestriction(rules: Rule[], folders: Folders): Restriction {
  const [read, edit] = [fileMatcher(rules, "Read", folders), fileMatcher(rules, "Edit", folders)];
  const { project, home } = folders;
  return ({ parts, paths, syntax }) => {
    if (paths.length === 0) return undefined;
    // A path is tried from the project and from each folder that the call enters: `cd /tmp && cat .env` is denied.
    const starts = [project];
    for (const { argv } of parts)
      if (argv[0] === "cd" && starts.length < MOST_TRIED)
        starts.push(absolutePath(argv[1] ?? "~", starts.at(-1) ?? project, home));
    // Where Claude Code cannot parse a call, as with `cat .env $A`, it may not look for paths in it at all.
    const isParsed = !syntax.some(({ guard }) => guard === "shell-syntax");
    const values = isParsed
      ? []
      : parts.flatMap(({ assignments }) => assignments.map((one) => one.replace(/^\w+=|["']/g, "")));
    let possible: Ruling | undefined;
    for (const { path, writes, obeysReadRules, isSure, program } of paths) {
      // In `A=.env; cat $A`, Claude Code puts the variable's value in.
      for (const spelling of path.includes("$") ? [path, ...values.slice(-MOST_TRIED)] : [path])
        for (const start of path[0] === "/" || program === "cd" ? [project] : starts) {
          const absolute = absolutePath(beforeGlob(spelling), start, home);
          const found = (obeysReadRules ? read(absolute) : undefined) ?? (writes ? edit(absolute) : undefined);
          if (!found) continue;
          const { rule } = found;
          if (found.isSure && isSure && isParsed)
            return { permission: "deny", rule, why: `the deny rule ${rule.text} matches the path ${path}` };
          possible ??= { permission: "unsure", strictest: "deny", why: `the deny rule ${rule.text} may match ${path}` };
        }
    }
    return possible;
  };
}
