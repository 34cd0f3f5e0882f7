// Judges a rewrite such as `npm run lint` → `rtk lint` by what the project's script really is.

import { abridge } from "../../base/escape.js";
import { textOf, UNCHANGED } from "../../rtk/reply.js";
import { slice } from "../../shell/edit.js";
import type { Script } from "../../subjects/project/sources/package-scripts.js";
import { type CheckContext, type Fault, isError } from "../check.js";
import type { Observation } from "../snapshot.js";
import { isOfScript } from "./causes.js";
import { findBreaks } from "./find-breaks.js";

/** Matches any call that could run a package script. */
export const PACKAGE_MANAGER = /\b(p?npm|yarn|bun)\b/;

/** A package manager's words up to the script's name, and that name. */
export const SCRIPT_CALL = /^\S+\s+(?:(?:run|run-script|rum|urn)\s+)?(\S+)/;

/** Drops a last ` .`, since `rtk lint` and `rtk lint .` both work on the current folder. */
const withoutDot = (rewrite: string | null): string | undefined => rewrite?.trim().replace(/ \.\/?$/, "");

/**
 * The scripts that the faulty call may run: for `npm run lint`, each `lint` script that it could mean. Undefined if the
 * fault is not about a script.
 */
function scriptsMeant(
  fault: Fault,
  { input, parsed }: Observation,
  scripts?: Script[],
): [string, Script[]] | undefined {
  const [call, name] =
    (isOfScript(fault.cause) && fault.span && SCRIPT_CALL.exec(slice(parsed.text, fault.span))) || [];
  if (!call || input.builtIn || !scripts || (scripts.length === 0 && !input.isExample)) return undefined;
  const named = scripts.filter((script) => script.name === name);
  // A command that was typed here, and changes no folder, runs the script of the nearest package.json.
  const isTypedHere = !input.source && !parsed.commands.some(({ words }) => words[0]?.text === "cd");
  const above = named
    .filter(({ foldersUp }) => isTypedHere && foldersUp >= 0)
    .sort((a, b) => a.foldersUp - b.foldersUp);
  return [call, above.length > 0 ? above.slice(0, 1) : named];
}

export function scriptControls(fault: Fault, seen: Observation, { scripts }: Pick<CheckContext, "scripts">): string[] {
  const meant = scriptsMeant(fault, seen, scripts);
  return meant ? [meant[0], ...meant[1].map(({ body }) => body)] : [];
}

/**
 * Whether the rewrite runs what the script would. `npm run lint` becomes `rtk lint`. That is sound if the script is
 * `eslint .`, since RTK turns that into `rtk lint` too.
 */
function runsTheSame({ body, hasHooks }: Script, call: string, { classify, controls }: CheckContext): boolean {
  const [ofBody = null, ofCall = null] = [body, call].map((command) =>
    textOf(controls.get(command)?.actual ?? UNCHANGED),
  );
  if (hasHooks || ofBody === null || withoutDot(ofBody) !== withoutDot(ofCall)) return false;
  return !findBreaks(classify(body), classify(ofBody), classify).some(isError);
}

/**
 * Judges a fault about a package script by the project's real scripts. It is dropped if RTK runs just what the script
 * would, and is an error if not. Without such a script it is at most a warning.
 */
export function inLightOfScripts(fault: Fault, seen: Observation, context: CheckContext): Fault[] {
  const [call, named = []] = scriptsMeant(fault, seen, context.scripts) ?? [];
  if (call === undefined) return [fault];
  // A document may give `pnpm lint` as an example in a project that has no such script.
  if (named.length === 0) return seen.input.isExample ? [] : [{ ...fault, severity: "warning" }];
  const lost = named.find((script) => !runsTheSame(script, call, context));
  if (!lost) return [];
  const script = `\`${abridge(lost.body, 80)}\`${lost.hasHooks ? " and its pre or post script" : ""}`;
  const rewrite = textOf(context.controls.get(call)?.actual ?? UNCHANGED);
  const [instead] = context.probes?.calls.find((probed) => probed.rewrite === rewrite)?.run?.calls ?? [];
  const message = `RTK skips your script ${script}, and runs its own choice of tool${instead ? `: on our probe, \`${instead.join(" ")}\`` : ""}`;
  return [{ ...fault, severity: "error", message, source: lost.source }];
}
