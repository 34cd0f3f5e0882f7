import { groupBy } from "../../base/lists.js";
import { count, inBytes } from "../../base/words.js";
import type { Finding } from "../../checks/index.js";
import { agentNamed } from "../../hosts/index.js";
import { describeCause } from "../../model/reasons/obstacles.js";
import { type AuditedCall, bytesOf } from "../../observe/calls.js";
import { mendingSteps } from "../../report/remedies.js";
import { formsOf } from "../../rtk/vocabulary.js";
import { findHooks, isRegistered } from "../../subjects/hooks/installed.js";
import { registrationOf } from "../../subjects/hooks/registrations.js";
import type { Cost } from "./costs.js";

const MOST_CHANGES = 3;

/** What to do about the calls of one agent that ran as typed, though this RTK rewrites them. */
export interface HookStep {
  members: AuditedCall[];
  step: string;
}

export function stepsForHooks(calls: AuditedCall[]): Promise<HookStep[]> {
  const steps = [...groupBy(calls, ({ agent }) => agent)].map(async ([name, own]): Promise<HookStep[]> => {
    const [agent, members] = [agentNamed(name), own.filter(({ match }) => match === "absent")];
    if (members.length === 0) return [];
    // A recorded rewrite shows a hook too, and the transcripts may be another machine's.
    const hasHook = own.some(({ recorded }) => recorded !== null) || isRegistered(await findHooks(agent));
    const step = hasHook
      ? `${name} has RTK's hook, so check it with \`rtk-conform doctor\`, or leave out older calls with --since. These calls were not rewritten`
      : `Make sure that ${name} calls this RTK's hook (\`${registrationOf(agent).command}\`), since these calls were not rewritten`;
    return [{ members, step }];
  });
  return Promise.all(steps).then((all) => all.flat());
}

/** What is broken comes first. Then come the changes whose calls printed the most. None shows a word that could be secret. */
export function bestChanges(
  findings: Finding[],
  calls: AuditedCall[],
  causes: Cost[],
  unruled: Cost[],
  hookSteps: HookStep[],
): string[] {
  const change = (members: AuditedCall[], step: string) => ({ step, calls: members.length, bytes: bytesOf(members) });
  const refused = calls.filter((call) => call.refused).length;
  const gains = [
    ...hookSteps.map(({ members, step }) => change(members, step)),
    ...causes.map(({ cause, members }) =>
      change(members, `Tell agents to keep ${describeCause(cause)} out of calls that RTK could rewrite`),
    ),
    ...unruled.slice(0, 1).map(({ program, members }) => {
      const name = formsOf(program).length > 0 ? program : "the first of the programs with no rule";
      return change(members, `Write a filter in .rtk/filters.toml, or ask RTK for a rule, for ${name}`);
    }),
  ].sort((a, b) => b.bytes - a.bytes || b.calls - a.calls);
  return [
    ...mendingSteps(findings),
    ...(refused > 0
      ? [`Exclude the commands that RTK itself refused, or write them another way: ${count(refused, "call")}.`]
      : []),
    ...gains.map(
      ({ step, calls, bytes }) =>
        `${step}: ${count(calls, "call")}${bytes > 0 ? `, ${inBytes(bytes)} of output` : ""}.`,
    ),
  ].slice(0, MOST_CHANGES);
}
