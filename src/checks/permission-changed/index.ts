import { type Decision, isLooser, strictestOf } from "../../agents/rules/host.js";
import { describeLocation } from "../../base/paths.js";
import type { Check, Fault } from "../check.js";
import type { Rulings } from "./rulings.js";

const WITHOUT_RTK: Record<Decision, string> = { allow: "runs unasked", ask: "is asked about", deny: "is denied" };

/** Each rule has a cause of its own, so that accepting one gap accepts no other. */
const nameOf = (ruleText: string): string =>
  (
    ruleText
      .replace(/^Bash\(|^prefix_rule\(pattern|decision = .*/g, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? ["all"]
  )
    .slice(0, 6)
    .join("-");

function faultOf({ typed: { permission: typed, rule }, rewritten, isByHook }: Rulings): Fault | undefined {
  if (typed === "unsure" || typed === rewritten.permission) return undefined;
  if (rule && isLooser(strictestOf(rewritten), typed)) {
    const now = rewritten.permission === "unsure" ? "" : `, and ${WITHOUT_RTK[rewritten.permission]}`;
    const message = `the rewrite gets past the ${typed} rule ${rule.text}, at ${describeLocation(rule.source)}${now}`;
    return { cause: `past-${typed}-${nameOf(rule.text)}`, severity: "error", message };
  }
  if (rewritten.permission === "unsure") return undefined;
  if (isByHook)
    return { cause: "allowed-by-rtk", severity: "error", message: "RTK's hook allows a call that your rules do not" };
  const by = rewritten.rule
    ? `, by the rule ${rewritten.rule.text}, at ${describeLocation(rewritten.rule.source)}`
    : "";
  const message = `without RTK the call ${WITHOUT_RTK[typed]}; with RTK it ${WITHOUT_RTK[rewritten.permission]}${by}`;
  return { cause: `${typed}-becomes-${rewritten.permission}`, severity: "warning", message };
}

export const permissionChanged: Check<"rulings"> = {
  needs: ["rulings"],
  run: (observations) =>
    observations.map(({ rulings, input }) => {
      const fault = rulings && faultOf(rulings);
      // The built-in cases seek out RTK's corners. What fails a team is its own commands, and its rules' witnesses.
      return !fault ? [] : [input.builtIn ? { ...fault, severity: "warning" } : fault];
    }),
  nextStep: "Where a gap has no remedy, none was found on this release: try a newer one, or narrow your allow rules.",
};
