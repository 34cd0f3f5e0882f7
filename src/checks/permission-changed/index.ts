import { sha256 } from "../../base/digest.js";
import { groupBy } from "../../base/lists.js";
import { describeLocation } from "../../base/paths.js";
import { type Row, rowsOf } from "../../base/rows.js";
import { type Decision, isLooser, type Permission, type Rule, strictestOf } from "../../hosts/rules/host.js";
import { rulesOf } from "../../rtk/permissions.js";
import type { Rulings } from "../../rtk/rulings.js";
import type { CommandCheck, Fault } from "../check.js";
import type { CommandRecord } from "../snapshot.js";

const OUTCOMES: Record<Decision, string> = { allow: "runs with no prompt", ask: "prompts", deny: "is denied" };

const wordsOfRule = (text: string): string =>
  (
    text
      .replace(/^Bash\(|^prefix_rule\(pattern|decision = .*/g, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? ["all"]
  )
    .slice(0, 6)
    .join("-");

/**
 * Each rule has a cause of its own, such as `past-ask-git-push`, so that accepting one gap accepts no other. Where two
 * rules have the same words, as `git branch -d *` and `git branch -D *` do, the later or upper-case one gets a digest.
 */
function causeNamer(rules: Rule[]): (rule: Rule) => string {
  const plainName = ({ list, text }: Rule): string => `past-${list}-${wordsOfRule(text)}`;
  const hasCapitals = ({ text }: Rule): number => Number(/.[A-Z]/.test(text));
  const byName = groupBy(
    rules.toSorted((a, b) => hasCapitals(a) - hasCapitals(b)),
    plainName,
  );
  return (rule) => {
    const name = plainName(rule);
    return byName.get(name)?.[0]?.text === rule.text ? name : `${name}-${sha256(rule.text).slice(0, 4)}`;
  };
}

export const RUNNER_CAUSE = "past-rules-by-runner";
const IN_AUTO = "in auto mode (Claude Code starts in that mode)";

/** A runner is a fault only where the call runs unasked. Where it prompts, the user sees the command that it carries. */
function runnerFault(
  { carried, rewritten, isUnaskedInAuto }: Rulings,
  causeOf: (rule: Rule) => string,
): Fault | undefined {
  const isUnasked = strictestOf(rewritten) === "allow";
  if (!carried || !(isUnasked || isUnaskedInAuto)) return undefined;
  const { runner, rule } = carried;
  const [allowing] = rewritten.allowedBy ?? [];
  const when = !isUnasked ? ` ${IN_AUTO}` : allowing ? `, since you allow ${allowing.text}` : "";
  const way = runner
    ? `\`rtk ${runner}\` runs any command, so the agent can type it`
    : "the agent can type `rtk` before a command";
  const message = `${way} to get past the ${rule.list} rule ${rule.text}. There is no prompt${when}`;
  return { cause: runner ? RUNNER_CAUSE : causeOf(rule), severity: "error", message };
}

function faultOf(rulings: Rulings, causeOf: (rule: Rule) => string): Fault | undefined {
  const { permission: typed, rule } = rulings.typed;
  const { rewritten, isByHook, isUnaskedInAuto } = rulings;
  const isPast = rule && typed !== "unsure" && isLooser(strictestOf(rewritten), typed);
  if (rule && (isPast || isUnaskedInAuto)) {
    const outcomes = {
      allow: `, and ${OUTCOMES.allow}`,
      ask: `, so it is no longer blocked: it only prompts${isUnaskedInAuto ? `, and not even that ${IN_AUTO}` : ""}`,
    } as Record<Permission, string | undefined>;
    const now = isPast ? (outcomes[rewritten.permission] ?? "") : `, and loses its prompt ${IN_AUTO}`;
    const message = `the rewrite gets past the ${rule.list} rule ${rule.text}${now}`;
    return { cause: causeOf(rule), severity: "error", message };
  }
  if (typed === "unsure" || typed === rewritten.permission || rewritten.permission === "unsure") return undefined;
  if (isByHook)
    return {
      cause: "allowed-by-rtk",
      severity: "error",
      message: `RTK's hook skips a prompt that you would get without RTK: ${rulings.typed.why}`,
    };
  const because = rewritten.rule ?? rewritten.allowedBy?.[0];
  const by = because ? `, by the rule ${because.text}` : "";
  const message = `without RTK the call ${OUTCOMES[typed]}; with RTK it ${OUTCOMES[rewritten.permission]}${by}`;
  return { cause: `${typed}-becomes-${rewritten.permission}`, severity: "warning", message };
}

/** The deny or ask rule that a call gets past. */
export const ruleEscaped = ({ typed, carried }: Rulings): Rule | undefined => carried?.rule ?? typed.rule;

export const describePermission = (permission: CommandRecord["permission"]): string =>
  `${permission?.typed} as typed, ${permission?.rewritten} with RTK`;

/** What the agent does with the call, and why. */
export function permissionRows(permission: CommandRecord["permission"]): Row[] {
  if (!permission) return [];
  const { typed, rewritten, why } = permission;
  const row = (label: string, outcome: Permission, reason: string): Row => [
    label,
    `${outcome}: ${reason}`,
    { prose: true },
  ];
  if (typed === rewritten && why.typed === why.rewritten) return [row("permission", typed, why.typed)];
  return [row("without RTK", typed, why.typed), row("with RTK", rewritten, why.rewritten)];
}

export const permissionChanged: CommandCheck<"rulings", Rulings> = {
  needs: ["rulings"],
  judge({ rtk: { environment } }) {
    const causeOf = causeNamer(rulesOf(environment.permissions, environment.agent));
    return ({ rulings, input }) => {
      const fault = rulings && (runnerFault(rulings, causeOf) ?? faultOf(rulings, causeOf));
      if (!fault) return [];
      // The built-in cases seek out RTK's corners. So a gap is an error only on a team's own command, or on one made
      // from its rules.
      const isNotTheirs = input.builtIn || ((input.isIllustration || input.isExample) && !ruleEscaped(rulings));
      return [{ ...fault, severity: isNotTheirs ? "warning" : fault.severity, concern: "rules", details: rulings }];
    };
  },
  usedBy: ["test", "check", "fuzz", "audit", "doctor", "gate"],
  evidence({ subject: { command }, details }) {
    const rule = details && (ruleEscaped(details) ?? details.rewritten.rule);
    return rowsOf(...permissionRows(command.permission), rule && ["the rule", describeLocation(rule.source)]);
  },
  causes: /^past-|^allowed-by-rtk$|-becomes-(allow|ask|deny)$/,
  isMendable: true,
  nextStep: "If no remedy is shown for a rule that RTK gets past, try a newer RTK, or narrow your allow rules.",
};
