// What becomes of a call that no deny or ask rule catches, and on which no hook has decided.

import { assignmentObjection, coverageUnder, type PartCoverage } from "./claude-allows.js";
import type { AnalysedCall } from "./claude-call.js";
import { guardsUnder } from "./claude-guards.js";
import type { Objection } from "./claude-objection.js";
import { commandMatcher, literalsOf, specifierOf } from "./claude-patterns.js";
import type { HostGuard, HostSetting, Rule, Ruling } from "./host.js";

/** The items that are there, each once. */
const present = <T>(items: (T | undefined)[]): T[] =>
  items.filter((item, index): item is T => item !== undefined && items.indexOf(item) === index);

const among = (objections: Objection[], ...guards: HostGuard[]): Objection[] =>
  objections.filter(({ guard }) => guard && guards.includes(guard));

/** One sure objection makes a prompt certain, whatever the doubts about the rest of the call. */
function prompt(objections: Objection[]): Ruling | undefined {
  const sure = objections.find(({ isSure }) => isSure);
  if (sure) return { permission: "ask", why: sure.why, ...(sure.guard && { guard: sure.guard }) };
  return objections[0] && { permission: "unsure", strictest: "ask", why: objections[0].why };
}

const perhapsPrompt = ([first]: Objection[], where: string): Ruling | undefined =>
  first && { permission: "unsure", strictest: "ask", why: `${first.why}, which may prompt even ${where}` };

function allowed(covered: PartCoverage[]): Ruling {
  const rules = present(covered.map(({ rule }) => rule));
  const readOnly = present(covered.map((one) => one.readOnly));
  const edits = present(covered.map(({ edit }) => edit));
  const names = (list: string[]): string => list.join(" and ");
  const clauses = [
    rules.length > 0 && `allowed by ${names(rules.map(({ text }) => text))}`,
    readOnly.length > 0 &&
      `${names(readOnly)} only ${readOnly.length > 1 ? "read, so they need" : "reads, so it needs"} no rule`,
    edits.length > 0 && `acceptEdits allows ${names(edits)} in the project`,
  ];
  const why = clauses.filter(Boolean).join("; ");
  return { permission: "allow", why, allowedBy: rules, ...(edits.length > 0 && { unpromptedBy: "mode" }) };
}

export function unrestrictedUnder(rules: Rule[], setting: HostSetting): (call: AnalysedCall) => Ruling {
  const { mode, sandbox } = setting;
  const [guards, coverage] = [guardsUnder(rules, setting), coverageUnder(rules, setting)];
  const allows = rules.filter(({ list }) => list === "allow");
  const blanket = allows.find((rule) => specifierOf(rule, "Bash") === "*");
  const exact = new Map(
    allows.flatMap((rule) => {
      const [text = "", ...more] = literalsOf(specifierOf(rule, "Bash") ?? "*");
      return more.length === 0 ? [[text, rule] as const] : [];
    }),
  );
  const exclusions = sandbox?.excludedCommands.map(commandMatcher) ?? [];

  function byRules(call: AnalysedCall, objections: Objection[]): Ruling {
    const by = (rule: Rule): Ruling => allowed([{ rule }]);
    if (blanket) {
      // Allowing all of `Bash` lifts every guard but the one on protected paths. In `cd sub && touch .git/a`, the guard
      // on `cd` may fire first, so the outcome is unsure.
      const isHidden = among(objections, "shell-syntax", "changed-folder").length > 0;
      const protectedPaths = among(objections, "protected-path").map((one) => ({
        ...one,
        isSure: one.isSure && !isHidden,
      }));
      const remaining = [...objections.filter(({ inEveryMode }) => inEveryMode), ...protectedPaths];
      return (
        prompt(remaining) ?? perhapsPrompt(among(objections, "background"), `under ${blanket.text}`) ?? by(blanket)
      );
    }
    // A rule that spells out the whole call lifts some guards: `Bash(find . -delete)`, but not `Bash(cat /etc/hosts)`.
    const whole = exact.get(call.text);
    if (whole && among(objections, "shell-syntax", "risky-option", "runs-code").length === objections.length)
      return by(whole);
    const guarded = whole ? undefined : prompt(objections);
    if (guarded?.permission === "ask") return guarded;
    const covered = coverage(call);
    const found = objections.concat(present(covered.map(({ objection }) => objection)));
    if (whole && among(objections, "shell-syntax").length > 0)
      return perhapsPrompt(found, `under ${whole.text}`) ?? by(whole);
    return prompt(found) ?? allowed(covered);
  }

  /** Undefined for a call that runs outside the sandbox, because each of its commands is excluded. */
  function bySandbox({ parts, paths, syntax }: AnalysedCall, objections: Objection[]): Ruling | undefined {
    if (parts.every(({ argv }) => exclusions.some((matches) => matches(argv.join(" "))))) {
      // `docker ps > out` stays in the sandbox, although `docker *` is excluded.
      const isSimple = syntax.length === 0 && paths.every(({ program }) => program);
      return isSimple
        ? undefined
        : { permission: "unsure", strictest: "ask", why: "the call may not leave the sandbox" };
    }
    const remaining = [
      ...objections.filter(({ inEveryMode }) => inEveryMode),
      ...among(objections, "risky-option", "runs-code", "changed-folder"),
      ...parts.flatMap((part) => assignmentObjection(part) ?? []),
    ];
    const why = "the call runs in the sandbox, so it needs no rule";
    return perhapsPrompt(remaining, "in the sandbox") ?? { permission: "allow", why, unpromptedBy: "sandbox" };
  }

  return (call) => {
    const objections = guards(call);
    const ruling = byRules(call, objections);
    if (ruling.permission === "allow") return ruling;
    const critical = objections.filter(({ inEveryMode }) => inEveryMode);
    if (mode === "bypassPermissions") {
      const why = "in bypassPermissions mode, only a deny or an ask rule stops a call";
      return prompt(critical) ?? { permission: "allow", why, unpromptedBy: "mode" };
    }
    if (critical[0] && (mode === "auto" || mode === "plan")) return { permission: "unsure", why: critical[0].why };
    if (mode === "plan")
      return {
        permission: "unsure",
        strictest: "ask",
        why: `${ruling.why}; plan mode prompts for that, or asks auto mode's classifier`,
      };
    if (mode !== "auto") return (sandbox?.autoAllow && bySandbox(call, objections)) || ruling;
    const why = "in auto mode, a call that no rule catches goes to a classifier, and you are not asked";
    return { permission: "allow", why, unpromptedBy: "classifier" };
  };
}
