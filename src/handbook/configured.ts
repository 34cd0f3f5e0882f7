import { readExact } from "../base/text-file.js";
import type { Settings } from "../config/settings.js";
import { readCopies } from "./document.js";
import { REFERENCE_RULE, type Rule } from "./rule.js";
import { ruleOf } from "./rule-of.js";

/** What the first copy of the line in the configured files says. With no files, the reference rule. */
export function loadRule({ handbook: { files, label } }: Settings): Rule {
  const path = files[0]?.path;
  return path ? ruleOf(readCopies(path, readExact(path), label)[0].sentences) : REFERENCE_RULE;
}
