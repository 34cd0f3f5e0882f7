import type { WideRule } from "../../checks/project-snapshot.js";
import type { Rtk } from "../../rtk/open.js";
import { isOnRtk, rulesOf } from "../../rtk/permissions.js";
import { catcherOf, judgeOf } from "../../rtk/rulings.js";
import type { Classify } from "../../shell/classify.js";

/** RTK runs a word that it does not know as a program, so a rule that allows this allows anything. */
const ANY_CALL = "rtk any-program a";

/** The allow rules on `rtk` that reach further than a user would think, each with what it lets past. */
export function wideRulesOf({ environment }: Rtk, classify: Classify): WideRule[] {
  const [host, rules] = [environment.permissions?.host, rulesOf(environment.permissions, environment.agent)];
  const [judge, onRtk] = [
    judgeOf(environment, classify),
    rules.filter((rule) => rule.list === "allow" && isOnRtk(rule)),
  ];
  if (!host || !judge || onRtk.length === 0) return [];
  // An agent that is told to type the prefix writes `rtk git push`, on which the hook is silent.
  const escapes = rules.flatMap((rule) => {
    const example = rule.list !== "allow" && !rule.isOnFiles && !isOnRtk(rule) && host.examples(rule).at(-1);
    const { allowedBy = [] } = example ? judge(classify(`rtk ${example}`), null) : {};
    return allowedBy.length > 0 ? { rule, typed: `rtk ${example}`, allowedBy } : [];
  });
  return onRtk.flatMap((rule) => {
    const allowsAll = catcherOf(environment, classify, [rule])(classify(ANY_CALL));
    const own = escapes.filter(({ allowedBy }) => allowedBy.includes(rule));
    return allowsAll || own.length > 0 ? { rule, allowsAll, escapes: own } : [];
  });
}
