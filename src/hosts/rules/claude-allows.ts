import type { AnalysedCall } from "./claude-call.js";
import { measured } from "./claude-habits.js";
import { type Objection, objection, possibleObjection } from "./claude-objection.js";
import { behindWrappers, type Part, splitName } from "./claude-parts.js";
import { indexCommandRules } from "./claude-patterns.js";
import { isReadOnly } from "./claude-read-only.js";
import type { HostSetting, Rule } from "./host.js";

/** Why one command may run unasked: a rule, or its name, such as `git status`. Or else why it may not. */
export interface PartCoverage {
  rule?: Rule;
  /** It needs no rule. */
  readOnly?: string;
  /** `acceptEdits` lets it run with no rule. */
  edit?: string;
  objection?: Objection;
}

const DECLARATION = /^(export|declare|typeset|local|readonly|unset)$/;

/** Why an allow rule for a command does not, or may not, match it behind `NAME=value`. */
export function assignmentObjection({ assignments }: Part): Objection | undefined {
  const found = assignments.flatMap((assignment) => {
    const name = assignment.slice(0, assignment.indexOf("="));
    const isSafe = /=[\w./:-]+$/.test(assignment) && measured("variables", name);
    if (isSafe === undefined) return possibleObjection(`an allow rule may not match past the variable ${name}`);
    return isSafe ? [] : objection(`an allow rule does not match past ${assignment}`);
  });
  return found.find(({ isSure }) => isSure) ?? found[0];
}

export function coverageUnder(rules: Rule[], { mode }: HostSetting): (call: AnalysedCall) => PartCoverage[] {
  const candidates = indexCommandRules(rules.filter(({ list }) => list === "allow"));
  const ruleFor = (words: string[], { isSingleSpaced }: Part): Rule | undefined => {
    const command = words.join(" ");
    return candidates(command).find(({ matches, isExact }) => (isSingleSpaced || !isExact) && matches(command))?.rule;
  };

  function byRule(part: Part): PartCoverage | undefined {
    const layers = behindWrappers(part.words.with(0, part.unquoted[0] ?? ""), "allow");
    const covering = layers.map((layer) => ruleFor(layer, part));
    const rule = covering.find(Boolean);
    // Whether xargs is looked past depends on its options, on the program behind it, and on the Read rules.
    const xargs = layers.findIndex(([name]) => name === "xargs");
    const isBehindXargs = xargs >= 0 && !covering.slice(0, xargs + 1).some(Boolean);
    if (isBehindXargs && (!rule || measured("guards", layers[xargs + 1]?.[0] ?? "")))
      return { objection: possibleObjection("Claude Code allows only some commands behind xargs") };
    return rule && { rule };
  }

  function withoutRule({ words, argv, isTimed }: Part, declaresVariables: boolean): PartCoverage {
    const [name] = splitName(argv);
    const reads = !isTimed && isReadOnly(words);
    if (mode === "acceptEdits" && reads !== true && measured("guards", name)?.writes) {
      if (!isTimed && /^(mkdir|touch|rm|rmdir|mv|cp)$/.test(words[0] ?? "")) return { edit: name };
      return { objection: possibleObjection(`acceptEdits covers only some uses of ${name}`) };
    }
    if (reads === false) return { objection: objection(`no allow rule matches this ${name} command`) };
    // `export A=1 && pwd` was seen to prompt even with a rule for export, so such a call is unsure.
    if (reads === true && !declaresVariables) return { readOnly: name };
    return { objection: possibleObjection(`no allow rule matches, and this use of ${name} may count as read-only`) };
  }

  return ({ parts }) => {
    if (parts.length === 0) return [{ objection: possibleObjection("the call holds no command") }];
    // The `cat` of a commit message in `"$(cat <<'EOF' …)"` is no command to Claude Code.
    const hasMessage = parts.some(({ words }) => words.some((word) => word.startsWith(`"$(cat <<'`)));
    const declaresVariables = parts.some(({ words }) => DECLARATION.test(words[0] ?? ""));
    return parts.map((part): PartCoverage => {
      const { assignments, words } = part;
      if (words.length === 0) return { objection: possibleObjection("a command has no program") };
      if (hasMessage && words.join() === "cat") return {};
      if (words[0] === "timeout" && !/^[\d.]+[smhd]?$/.test(words[1] ?? "") && !ruleFor(words, part))
        return { objection: possibleObjection("Claude Code looks past only some forms of timeout") };
      if (assignments.length === 0) return byRule(part) ?? withoutRule(part, declaresVariables);
      if (part.isTimed)
        return { objection: objection("Claude Code cannot check an assignment after `time`", "shell-syntax") };
      const whole = ruleFor([...assignments, ...words], part);
      if (whole) return { rule: whole };
      const covered = byRule(part) ?? withoutRule(part, declaresVariables);
      return covered.objection?.isSure
        ? covered
        : { ...covered, objection: assignmentObjection(part) ?? covered.objection };
    });
  };
}
