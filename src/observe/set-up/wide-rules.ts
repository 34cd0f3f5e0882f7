import type { WideRule } from "../../checks/project-snapshot.js";
import type { Rtk } from "../../rtk/open.js";
import { isOnRtk, rulesOf } from "../../rtk/permissions.js";
import { catcherOf, judgeOf } from "../../rtk/rulings.js";
import type { Classify } from "../../shell/classify.js";
import { typedWithPrefix } from "../rule-commands.js";

/** RTK runs a word that it does not know as a program, so a rule that allows this allows anything. */
const ANY_CALL = "rtk any-program a";

/** The allow rules on `rtk` that reach further than a user would think, each with what it lets past. */
export function wideRulesOf({ environment }: Rtk, classify: Classify): WideRule[] {
  const judge = judgeOf(environment, classify);
  const onRtk = rulesOf(environment.permissions, environment.agent).filter(
    (rule) => rule.list === "allow" && isOnRtk(rule),
  );
  if (!judge || onRtk.length === 0) return [];
  const escapes = typedWithPrefix(environment).flatMap(({ rule, typed }) => {
    const { allowedBy = [] } = judge(classify(typed), null);
    return allowedBy.length > 0 ? { rule, typed, allowedBy } : [];
  });
  return onRtk.flatMap((rule) => {
    const allowsAll = catcherOf(environment, classify, [rule])(classify(ANY_CALL));
    const own = escapes.filter(({ allowedBy }) => allowedBy.includes(rule));
    return allowsAll || own.length > 0 ? { rule, allowsAll, escapes: own } : [];
  });
}
