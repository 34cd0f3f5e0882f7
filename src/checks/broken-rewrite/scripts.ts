import { abridge } from "../../base/escape.js";
import { describeLocation } from "../../base/paths.js";
import type { Script } from "../../corpus/package-scripts.js";
import { textOf } from "../../rtk/reply.js";
import { slice } from "../../shell/edit.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { type CheckContext, type Fault, isError } from "../check.js";
import { findBreaks } from "./find-breaks.js";

export const SCRIPT_CAUSES = /^(package-script|script-or-tool)$/;

/** A package manager's words up to the script's name, and that name. */
export const SCRIPT_CALL = /^\S+\s+(?:(?:run|run-script|rum|urn)\s+)?(\S+)/;

/** A handler that is given no path works on the current folder. */
const withoutDot = (rewrite: string | null): string | undefined => rewrite?.trim().replace(/ \.\/?$/, "");

/** The handler stands in well for a script that RTK would soundly turn into that same handler. */
async function isStoodInFor({ body, hasHooks }: Script, call: string, context: CheckContext): Promise<boolean> {
  const { classify, rtk } = context;
  const answers = await Promise.all([rtk.hook(body), rtk.hook(call)]);
  const [ofBody = null, ofCall = null] = answers.map(textOf);
  if (hasHooks || ofBody === null || withoutDot(ofBody) !== withoutDot(ofCall)) return false;
  return !findBreaks(classify(body), classify(ofBody), classify).some(isError);
}

async function judged(fault: Fault, { text }: ParsedCommand, context: CheckContext): Promise<Fault[]> {
  const [call, name] =
    (SCRIPT_CAUSES.test(fault.cause) && fault.span && SCRIPT_CALL.exec(slice(text, fault.span))) || [];
  if (!call) return [fault];
  const named = context.scripts?.filter((script) => script.name === name) ?? [];
  if (named.length === 0) return [{ ...fault, severity: "warning" }];
  const areSound = await Promise.all(named.map((script) => isStoodInFor(script, call, context)));
  const lost = named[areSound.indexOf(false)];
  if (!lost) return [];
  const script = `\`${abridge(lost.body, 80)}\`${lost.hasHooks ? " and its pre or post script" : ""}`;
  const message = `RTK's own handler runs in place of ${script}, at ${describeLocation(lost.source)}`;
  return [{ ...fault, severity: "error", message }];
}

/** The faults, with each that is about a package script judged on what that script really is. */
export const inLightOfScripts = async (
  faults: Fault[],
  parsed: ParsedCommand,
  context: CheckContext,
): Promise<Fault[]> => (await Promise.all(faults.map((fault) => judged(fault, parsed, context)))).flat();
