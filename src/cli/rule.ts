import type { Settings } from "../config/settings.js";
import { REFERENCE_RULE, type Rule } from "../handbook/rule.js";

/** The handbook voice and its name. The line's reader is loaded only for a user who has a line. */
export async function handbookVoice(settings: Settings): Promise<{ rule: Rule; name: string }> {
  const [first] = settings.handbook.files;
  if (!first) return { rule: REFERENCE_RULE, name: "the reference rule" };
  const { loadRule } = await import("../handbook/configured.js");
  return { rule: await loadRule(settings), name: `the line in ${first.path}` };
}
