// Judges whether a registered hook will work, by reading its command line and its script. Nothing is run.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { valueAt } from "../../base/fields.js";
import { isProgramFile, shownPath } from "../../base/paths.js";
import { claude } from "../../hosts/claude.js";
import { AGENTS } from "../../hosts/index.js";
import type { AgentHooks, RegisteredHook } from "./installed.js";
import { registrationOf } from "./registrations.js";
import { allowsEveryRewrite, treatsExit3AsFailure } from "./scripts.js";
import { whySwitchedOff } from "./switches.js";
import type { RtkCall } from "./targets.js";

/** What reading a hook tells. Each `why` is a clause that ends with what to do. */
export type HookVerdict =
  { state: "sound"; call: RtkCall } | { state: "dead" | "old-script" | "unjudged"; why: string };

export const NOT_ON_PATH = "no rtk is on PATH; install RTK, or put its folder on PATH";

/** The subcommand of `rtk hook`, which names an agent. */
export const hookNameOf = ({ args }: RtkCall): string | undefined => {
  const [first, second] = args.filter((arg) => !arg.startsWith("-"));
  return first === "hook" ? second : undefined;
};

function whyCallFails(call: RtkCall, { agent, files }: AgentHooks, isOnPath: boolean): string | undefined {
  const { path, args, isDiscarded } = call;
  const right = `\`rtk hook ${agent.name}\``;
  if (path === null && !isOnPath) return NOT_ON_PATH;
  const ownPath = agent === claude && files.findLast(({ fields }) => valueAt(fields, "env.PATH"));
  const folders = ownPath ? `${valueAt(ownPath.fields, "env.PATH")}`.split(delimiter) : [];
  if (path === null && ownPath && !folders.some((folder) => isProgramFile(join(folder, "rtk"))))
    return `the PATH that ${ownPath.path} sets has no rtk, and a $PATH in it is not expanded; add RTK's folder there`;
  if (path !== null && !isProgramFile(path))
    return `${shownPath(path)} ${existsSync(path) ? "is not executable" : "does not exist"}; make the command ${right}`;
  if (isDiscarded) return "its output is redirected, so the agent gets no answer; take the redirect out";
  const named = AGENTS.find(({ name }) => name === hookNameOf(call));
  if (!named || registrationOf(named).tool !== registrationOf(agent).tool)
    return `\`rtk ${args.join(" ")}\` does not answer this agent; make the command ${right}`;
  return undefined;
}

/** `isOnPath`: a bare `rtk` is taken to start RTK. */
export function verdictOn(hook: RegisteredHook, all: AgentHooks, isOnPath: boolean): HookVerdict {
  const { targets, code, matcher, seesShell, fields } = hook;
  const { tool, command: init } = registrationOf(all.agent);
  const dead = (why: string): HookVerdict => ({ state: "dead", why });
  const off = whySwitchedOff(all.agent.name, hook, all.files);
  if (off) return dead(off);
  if (!seesShell) return dead(`its matcher "${matcher}" misses the shell tool; make the matcher "${tool}"`);

  const script = targets.find((target) => target.kind === "script");
  const subject = script ? shownPath(script.path) : "its command";
  const replace = `replace it with RTK's own hook: \`${init}\`, which can also replace text in CLAUDE.md`;
  if (allowsEveryRewrite(code))
    return {
      state: "old-script",
      why: `${subject} answers \`allow\` to every rewrite, so no rewritten call prompts; ${replace}`,
    };
  if (treatsExit3AsFailure(code))
    return dead(`${subject} takes exit code 3 of \`rtk rewrite\` for a failure, though it marks a rewrite; ${replace}`);
  if (targets.length === 0 || targets.some(({ kind }) => kind === "script" || kind === "unknown"))
    return {
      state: "unjudged",
      why: `${subject} is more than a plain call of \`rtk hook\`, and we run no script to see what it does`,
    };
  if (fields.if !== undefined) return { state: "unjudged", why: 'its "if" keeps it from some calls' };

  // A command may try several places for RTK, so one call that works is enough.
  const calls = targets.filter((target) => target.kind === "rtk");
  const call = calls.find((one) => !whyCallFails(one, all, isOnPath));
  if (call) return { state: "sound", call };
  const lost = targets.find((target) => target.kind === "unrunnable");
  if (lost) return dead(`${shownPath(lost.path)} ${lost.why}; ${replace}`);
  return dead(whyCallFails(calls[0] as RtkCall, all, isOnPath) as string);
}

export const optionsOfCall = ({ args }: RtkCall): string[] => args.filter((arg) => arg.startsWith("-"));
