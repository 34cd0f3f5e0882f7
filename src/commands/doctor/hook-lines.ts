import { describeLocation, shownPath } from "../../base/paths.js";
import { count } from "../../base/words.js";
import type { ObservedAgent, ObservedHook } from "../../checks/project-snapshot.js";
import { hasWorkingHook, stateOf } from "../../checks/set-up/hooks.js";

const STATES = { dead: "does not work", "old-script": "is an old script", unjudged: "was not checked" };

function describeHook(hook: ObservedHook, all: ObservedAgent): string {
  const [verdict, { path, version, standIn } = {}] = [stateOf(hook), hook.binary];
  // A dead hook beside a sound one is no finding, so its reason is given here.
  if (verdict.state === "dead" && hasWorkingHook(all)) return `${STATES.dead} (${verdict.why})`;
  if (verdict.state !== "sound") return STATES[verdict.state];
  const runs = `is registered, for ${path ? shownPath(path) : "rtk"}`;
  if (standIn) return `${runs}; this report uses RTK ${standIn} instead, as you asked`;
  return version ? `${runs}, RTK ${version}` : `${runs}, which the project chose`;
}

function describeLastRewrite(calls: ObservedAgent["latestCalls"]): string {
  const last = calls.findLast(({ recorded }) => recorded !== null);
  if (!last) return calls.length > 0 ? `; no rewrite in the latest ${count(calls.length, "call")} on record` : "";
  // Swedish writes a local time as 2026-03-31 14:05:00.
  return last.time
    ? `; last rewrote a call on ${new Date(last.time).toLocaleString("sv").slice(0, 16)}`
    : "; has rewritten calls";
}

/** The line at the head of the report on whether an agent's hook works. */
export function hookLine(observed: ObservedAgent): string {
  const { agent, hooks, broken, latestCalls, live } = observed;
  const states = [
    ...hooks.map((hook) => `the hook at ${describeLocation(hook.source)} ${describeHook(hook, observed)}`),
    ...broken.map(({ path }) => `the hook in ${path} ${STATES.dead}`),
  ];
  const canAsk = agent.rules && !live && hooks.some((hook) => stateOf(hook).state !== "dead");
  const alone = live?.isUntrusted ? " (with your own settings alone, since it does not trust this project yet)" : "";
  const asked = {
    rewritten: `; the real agent rewrote our call${alone}`,
    dead: `; the real agent did not run our call through RTK${alone}`,
    unchecked: "",
  };
  return `${agent.name}: ${states.join("; ") || "no hook of RTK's was found"}${live ? asked[live.state] : describeLastRewrite(latestCalls)}${canAsk ? ". --live tests whether it runs" : ""}`;
}
