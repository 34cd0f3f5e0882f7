import { unlessFaulty } from "../../base/errors.js";
import { groupBy, uniqueBy } from "../../base/lists.js";
import { note } from "../../base/notes.js";
import { count } from "../../base/words.js";
import { findingsIn } from "../../checks/groups.js";
import { kindsFor } from "../../checks/index.js";
import { type AuditedCall, auditCalls } from "../../observe/calls.js";
import { realSetUpNote, underRealSetUp } from "../../observe/real-set-up.js";
import { addRemedies } from "../../remedies/index.js";
import { exposureExamples } from "../../report/exposure.js";
import type { Report } from "../../report/report.js";
import type { Rtk } from "../../rtk/open.js";
import { findTranscripts } from "../../subjects/commands/read-transcripts.js";
import { type CommonFlags, engineOptions, type Session } from "../session.js";
import { auditReport, shownCalls } from "./audit-report.js";
import { stepsForHooks } from "./best-changes.js";
import { unruledCosts } from "./costs.js";

export async function audit(
  paths: string[],
  flags: CommonFlags & { countsOnly?: boolean; since?: Date },
  session: Session,
): Promise<Report> {
  const { countsOnly = false } = flags;
  const { files, skipped, calls: typed } = await findTranscripts(paths, flags.since);
  const rtk = await session.open();
  const { options, ruleFile } = await engineOptions(session, flags, typed.length);
  const hookOf = async (agent: string): Promise<Rtk> => {
    if (flags.agent || agent === rtk.environment.agent.name) return rtk;
    const instead = ({ message }: Error): void =>
      note(`${message}; its calls are checked with the hook for ${rtk.environment.agent.name}`);
    return (await unlessFaulty(() => session.open(undefined, { agent }), instead)) ?? rtk;
  };
  const [hooks, audited, notes] = [new Map<string, Rtk>(), [] as AuditedCall[][], new Set<string>()];
  for (const [agent, own] of groupBy(typed, ({ agent }) => agent)) {
    const hook = await hookOf(agent);
    const calls = await auditCalls(hook, own, { ...options, kinds: kindsFor("audit") }, shownCalls);
    if (!countsOnly) {
      const findings = findingsIn(uniqueBy(calls, ({ command }) => command));
      await addRemedies(hook, findings, options);
      await addRemedies(hook, exposureExamples(findingsIn(calls)), { ...options, thorough: true });
    }
    const real = await underRealSetUp(hook, calls);
    if (real) notes.add(realSetUpNote(real, `${count(real.changed.length, "command")} would get a different result`));
    hooks.set(agent, hook);
    audited.push(calls);
  }
  const calls = audited.flat();
  const unruled = countsOnly ? [] : await unruledCosts(rtk, calls);
  const hookSteps = await stepsForHooks(calls);
  return auditReport({
    rtk,
    hooks,
    hookSteps,
    ruleName: ruleFile ? `the RTK paragraph in ${ruleFile}` : "the built-in RTK paragraph",
    files,
    skipped,
    calls,
    unruled,
    notes: [...notes],
    countsOnly,
  });
}
