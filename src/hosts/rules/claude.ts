import type { ParsedCommand } from "../../shell/parsed-command.js";
import { type AnalysedCall, analyseCall } from "./claude-call.js";
import { unrestrictedUnder } from "./claude-modes.js";
import { knownFolders } from "./claude-paths.js";
import { specifierOf } from "./claude-patterns.js";
import { commandRestriction, fileRestriction } from "./claude-restrictions.js";
import { readRules } from "./claude-settings.js";
import { examples, exclusionFor, twins, withTwin } from "./claude-twins.js";
import type { Decision, Host, Judge, Ruling } from "./host.js";

/**
 * A call's analysis depends on no rule. It is kept where one call is held against many rules, one at a time. Where all
 * rules judge 30,000 calls, keeping each analysis would cost more than it saves.
 */
const analyses = new WeakMap<ParsedCommand, AnalysedCall>();

const BY_HOOK: Record<Decision, Ruling> = {
  allow: { permission: "allow", why: "a hook allows the call, which skips the prompt", unpromptedBy: "hook" },
  ask: { permission: "ask", why: "a hook asks for a prompt" },
  deny: { permission: "deny", why: "a hook denies the call" },
};

/** In `dontAsk` mode, whatever would have prompted is denied. */
function withoutPrompt(ruling: Ruling): Ruling {
  if (ruling.permission === "unsure") return { ...ruling, strictest: "deny" };
  if (ruling.permission !== "ask") return ruling;
  return { ...ruling, permission: "deny", why: `${ruling.why}, and dontAsk mode denies what would prompt` };
}

/** Deny rules come first, then ask rules, then a hook's decision, and then the allow rules, the guards and the mode. */
const judge: Host["judge"] = (rules, classify, setting = { mode: "default" }) => {
  const listed = (name: Decision) => rules.filter(({ list }) => list === name);
  const [denied, asked] = [commandRestriction(listed("deny")), commandRestriction(listed("ask"))];
  const deniedFile = fileRestriction(listed("deny"), knownFolders(setting));
  const unrestricted = unrestrictedUnder(rules, setting);
  const rule: Judge = (parsed, decision) => {
    if (parsed.error) return { permission: "unsure", why: `the call is not valid bash: ${parsed.error.message}` };
    const call = analyses.get(parsed) ?? analyseCall(parsed, classify);
    if (rules.length === 1) analyses.set(parsed, call);
    const denials = [denied(call), deniedFile(call), decision === "deny" ? BY_HOOK.deny : undefined];
    const restriction = denials.find((one) => one?.permission === "deny") ?? denials.find(Boolean) ?? asked(call);
    if (
      setting.sandbox?.autoAllow &&
      restriction?.rule?.list === "ask" &&
      specifierOf(restriction.rule, "Bash") === "*"
    )
      return {
        permission: "unsure",
        strictest: "ask",
        why: "an ask rule for all of Bash does not reach a call in the sandbox",
      };
    if (restriction && !(decision === "ask" && restriction.strictest === "ask")) return restriction;
    if (decision === "allow" && (setting.mode === "plan" || call.syntax.some(({ guard }) => guard === "background")))
      return {
        permission: "unsure",
        strictest: "ask",
        why: "in plan mode, or with `&`, a hook's allow may not skip the prompt",
      };
    return decision ? BY_HOOK[decision] : unrestricted(call);
  };
  return setting.mode === "dontAsk" ? (call, decision) => withoutPrompt(rule(call, decision)) : rule;
};

export const claudeCode: Host = { read: readRules, judge, examples, twins, everything: "Bash", exclusionFor, withTwin };
