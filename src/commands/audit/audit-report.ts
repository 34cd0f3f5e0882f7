import { abridge } from "../../base/escape.js";
import { type Group, groupByCause } from "../../base/lists.js";
import { type Row, rowsOf } from "../../base/rows.js";
import { count, inBytes } from "../../base/words.js";
import { commandOf, type FindingGroup, groupFindings } from "../../checks/groups.js";
import { type Finding, needsAction } from "../../checks/index.js";
import { describeCause } from "../../model/reasons/obstacles.js";
import { type AuditedCall, byFrequency } from "../../observe/calls.js";
import { remediesOf } from "../../remedies/index.js";
import { exposureEntries, isExposure } from "../../report/exposure.js";
import { findingSections, withheld } from "../../report/findings.js";
import { type Entry, type Report, type Section, shareableSections } from "../../report/report.js";
import { countFindings, describeEvidence } from "../../report/tally.js";
import { describeRtk, type RtkFacts, rtkJson } from "../../rtk/describe.js";
import { describeAnswer, textOf } from "../../rtk/reply.js";
import type { Transcripts } from "../../subjects/commands/read-transcripts.js";
import { bestChanges, type HookStep } from "./best-changes.js";
import { byBytes, type Cost, causeCosts } from "./costs.js";
import { figuresByAgent, figuresOf, figuresTable } from "./figures.js";

interface AuditFindings extends Pick<Transcripts, "files" | "skipped"> {
  rtk: RtkFacts;
  /** What judged each agent's calls. */
  hooks: Map<string, RtkFacts>;
  ruleName: string;
  calls: AuditedCall[];
  unruled: Cost[];
  hookSteps: HookStep[];
  notes: string[];
  countsOnly: boolean;
}

type CallFinding = Finding<{ command: AuditedCall }>;

const SHOWN_COSTS = 3;
const SHOWN_CALLS = 5;

function groupsOf(calls: AuditedCall[]) {
  // A command has its findings once, and here each of its calls counts.
  const perCall = calls.flatMap((call) =>
    call.findings.map((finding): CallFinding => ({ ...finding, subject: { command: call } })),
  );
  const isOpen = ([first]: FindingGroup): number => Number(needsAction(first));
  const byCommand = (holds: (call: AuditedCall) => boolean) =>
    byFrequency(groupByCause(calls.filter(holds), ({ command }) => [command]));
  return {
    causes: causeCosts(calls),
    findings: groupFindings(perCall).sort(
      (a, b) => isOpen(b) - isOpen(a) || b.length - a.length || commandOf(a[0]).length - commandOf(b[0]).length,
    ),
    differences: byCommand(({ match }) => match === "differs"),
    refusals: byCommand(({ refused }) => refused),
  };
}

export function shownCalls(calls: AuditedCall[]): AuditedCall[] {
  const { causes, findings, differences } = groupsOf(calls);
  const examples = [...causes, ...differences.slice(0, SHOWN_CALLS)].map(({ members }) => members[0]);
  return [...examples, ...findings.map(([first]) => first.subject.command)];
}

const callEntries = (groups: Group<AuditedCall>[], what: string): Entry[] =>
  groups.slice(0, SHOWN_CALLS).map(({ members: [call], members: { length } }) => {
    const title = `${what}, ${count(length, "call")}`;
    const rows = rowsOf(["command", call.command], call.recorded && ["recorded", call.recorded], [
      "this RTK",
      describeAnswer(call.actual),
    ]);
    return { level: "warning", title, source: call.source, rows, shared: withheld(title) };
  });

/** The first few by output, and the first few by count. */
function costSections(causes: Cost[], unruled: Cost[], countsOnly: boolean): Section[] {
  const labelOf = ({ members, bytes }: Cost): string =>
    `${count(members.length, "call")}${bytes > 0 ? `, ${inBytes(bytes)}` : ""}`;
  const rowOf = (cost: Cost): Row => {
    const example = countsOnly
      ? ""
      : `, most often ${abridge(cost.program, 30)}: ${abridge(cost.members[0].command, 50)}`;
    return [labelOf(cost), `${describeCause(cost.cause)} [${cost.cause}]${example}`];
  };
  const ranked = byBytes(causes);
  const isShown = (cost: Cost, index: number): boolean => Math.min(index, causes.indexOf(cost)) < SHOWN_COSTS;
  return [
    {
      title: "What most often kept RTK from rewriting, and how much those calls printed",
      private: !countsOnly,
      rows: ranked.filter(isShown).map(rowOf),
    },
    { verbose: true, private: !countsOnly, rows: ranked.filter((cost, index) => !isShown(cost, index)).map(rowOf) },
    {
      title: "Programs that RTK has no rule for, by how much they printed",
      private: true,
      rows: unruled.slice(0, SHOWN_COSTS).map((cost) => [labelOf(cost), cost.program]),
    },
  ];
}

export function auditReport({
  rtk,
  hooks,
  hookSteps,
  ruleName,
  files,
  skipped,
  calls,
  unruled,
  notes,
  countsOnly,
}: AuditFindings): Report {
  const { causes, findings, differences, refusals } = groupsOf(calls);
  const [figures, byAgent] = [figuresOf(calls), figuresByAgent(calls)];
  const hookOf = ([first]: FindingGroup<CallFinding>): RtkFacts => hooks.get(first.subject.command.agent) ?? rtk;
  const exposed = findings.filter(([first]) => isExposure(first));
  const sections: Section[] = [
    ...[...new Set(hooks.values())].flatMap((hook) =>
      findingSections(
        findings.filter((group) => hookOf(group) === hook && !exposed.includes(group)),
        { rtk: hook },
        "call",
      ),
    ),
    { full: true, entries: exposureEntries(exposed.flat(), { noun: "call", withFlags: false }) },
    {
      entries: [
        ...callEntries(refusals, "RTK refused the call and printed its usage text"),
        ...callEntries(differences, "the recorded rewrite differs"),
      ],
    },
  ];
  const skips = [
    count(skipped.unreadable, "incomplete or unreadable line"),
    count(skipped.unknown, "unknown record"),
    count(skipped.tooLong, "overlong call"),
  ].filter((part) => !part.startsWith("0"));

  const unlessSecret = <T>(value: T): T | undefined => (countsOnly ? undefined : value);
  const sample = ({ command, source, recorded, actual }: AuditedCall) => ({
    command,
    source,
    recorded,
    actual: textOf(actual),
  });
  const samples = (groups: Group<AuditedCall>[]) =>
    unlessSecret(groups.map(({ members }) => ({ ...sample(members[0]), calls: members.length })));
  const { errors } = countFindings(findings.map(([first]) => first));
  const all = findings.flat();
  const next = bestChanges(all, calls, causes, unruled, hookSteps);
  return {
    heading: [...new Set(hooks.values())].map((hook) => `${describeRtk(hook)} against ${ruleName}`),
    sections: [
      ...(countsOnly ? shareableSections(sections) : sections),
      { table: figuresTable(figures, byAgent) },
      ...costSections(causes, unruled, countsOnly),
      {
        verbose: skips.length === 0,
        lines: [`${skips.length > 0 ? `Skipped ${skips.join(", ")}. ` : ""}${describeEvidence(figures.evidence)}`],
      },
      { private: true, rows: notes.map((text): Row => ["note", text, { tone: "hint", prose: true }]) },
    ],
    next,
    verdict: `${errors > 0 ? "FAIL" : "OK"}: ${count(calls.length, "Bash call")} in ${count(files, "file")}, ${count(errors, "error")}`,
    ok: errors === 0,
    json: {
      ...{ rtk: rtkJson(rtk), files, skipped, ...figures },
      agents: Object.fromEntries(byAgent.map(([agent, { calls }]) => [agent, calls])),
      byAgent: Object.fromEntries(
        byAgent.map(([agent, own]) => [agent, { hook: hooks.get(agent)?.environment.agent.name, ...own }]),
      ),
      remedies: remediesOf(all),
      next,
      notes: unlessSecret(notes),
      causes: causes.map(({ cause, members, bytes, program }) => ({
        cause,
        reason: describeCause(cause),
        calls: members.length,
        bytes,
        program: unlessSecret(program),
        example: unlessSecret(sample(members[0])),
      })),
      programs: unlessSecret(unruled.map(({ program, members, bytes }) => ({ program, calls: members.length, bytes }))),
      // The cause of an exposure, such as `git-log-capped`, tells which command was typed.
      findings: (countsOnly ? findings.filter((group) => !exposed.includes(group)) : findings).map(
        ({ 0: finding, length }) => {
          const { kind, cause, severity, known, message } = finding;
          return {
            kind,
            cause,
            severity,
            known,
            calls: length,
            message: unlessSecret(message),
            example: unlessSecret(sample(finding.subject.command)),
          };
        },
      ),
      differences: samples(differences),
      refusals: samples(refusals),
    },
  };
}
