import { abridge } from "../../base/escape.js";
import { count, percent, withCommas } from "../../base/numbers.js";
import { type FindingKind, isBreak, needsAction } from "../../checks/index.js";
import { findTranscripts } from "../../corpus/read-transcripts.js";
import { type Group, groupByCause, groupFindings, type Occurrence } from "../../engine/groups.js";
import { countFindings, describeEvidence, tally } from "../../engine/tally.js";
import { describeCause } from "../../model/reasons/obstacles.js";
import { addRemedies } from "../../remedies/index.js";
import { findingSections, nextSteps, remediesOf, withheld } from "../../report/findings.js";
import { type Entry, type Report, type Row, type Section, shareableSections } from "../../report/report.js";
import { describeRtk, rtkJson } from "../../rtk/describe.js";
import { describeAnswer, textOf } from "../../rtk/reply.js";
import { realSetUpNote, underRealSetUp } from "../real-set-up.js";
import { type CommonFlags, engineOptions, type Session } from "../session.js";
import { type AuditedCall, auditCalls, byFrequency, type RecordMatch } from "./calls.js";

/** What concerns the team. The faults of the prediction and of `hook check` are for `test`. */
const KINDS: FindingKind[] = ["handbook-wrong", "broken-rewrite", "permission-changed"];
const SHOWN_CAUSES = 4;
const SHOWN_DIFFERENCES = 5;

const MATCHES: Record<RecordMatch, string> = {
  same: "recorded as this RTK answers",
  differs: "recorded with another rewrite",
  absent: "not recorded as rewritten, though this RTK would",
  unknown: "not recorded either way (no result yet, or Codex)",
};

function groupsOf(calls: AuditedCall[]) {
  const isOpen = ({ members: [{ finding }] }: Group<Occurrence>): number => Number(needsAction(finding));
  return {
    causes: byFrequency(groupByCause(calls, ({ missed }) => missed)),
    findings: byFrequency(groupFindings(calls)).sort((a, b) => isOpen(b) - isOpen(a)),
    differences: byFrequency(groupByCause(calls, ({ command, match }) => (match === "differs" ? [command] : []))),
  };
}

function shownCalls(calls: AuditedCall[]): AuditedCall[] {
  const { causes, findings, differences } = groupsOf(calls);
  const examples = [...causes, ...differences.slice(0, SHOWN_DIFFERENCES)].map(({ members }) => members[0]);
  return [...examples, ...findings.map(({ members }) => members[0].result)];
}

function differenceEntry({ members: [call, ...more] }: Group<AuditedCall>): Entry {
  const title = `the recorded rewrite differs, ${count(more.length + 1, "call")}`;
  const rows: Row[] = [
    ["command", call.command],
    ["recorded", call.recorded ?? ""],
    ["this RTK", describeAnswer(call.actual)],
  ];
  return { level: "warning", title, source: call.source, rows, shared: withheld(title) };
}

export async function audit(
  paths: string[],
  flags: CommonFlags & { countsOnly?: boolean },
  session: Session,
): Promise<Report> {
  const { files, skipped, calls: typed } = await findTranscripts(paths);
  const rtk = await session.open();
  const { options, ruleName } = await engineOptions(session, flags, typed.length);
  const calls = await auditCalls(rtk, typed, { ...options, kinds: KINDS }, shownCalls);

  if (!flags.countsOnly) await addRemedies(rtk, [...new Map(calls.map((call) => [call.command, call])).values()]);

  const { causes, findings, differences } = groupsOf(calls);
  const { rewritten, handbook, evidence } = tally(calls);
  const countOf = (holds: (call: AuditedCall) => boolean): number => calls.filter(holds).length;
  const [missed, broken] = [countOf((call) => call.missed.length > 0), countOf((call) => call.findings.some(isBreak))];
  const recorded = Object.keys(MATCHES).map(
    (name) => [name as RecordMatch, countOf(({ match }) => match === name)] as const,
  );
  const share = (name: string, part: number, whole = calls.length): string[] => [
    name,
    withCommas(part),
    percent(part, whole),
  ];
  const causeRows = causes.map(
    ({ cause, members }): Row => [
      withCommas(members.length),
      `${describeCause(cause)} [${cause}]${flags.countsOnly ? "" : `: ${abridge(members[0].command, 60)}`}`,
    ],
  );
  const sections: Section[] = [
    ...findingSections(findings, { rtk }, "call"),
    { entries: differences.slice(0, SHOWN_DIFFERENCES).map(differenceEntry) },
  ];
  const skips = [
    count(skipped.unreadable, "torn or unreadable line"),
    count(skipped.unknown, "unknown record"),
    count(skipped.tooLong, "overlong call"),
  ].filter((part) => !part.startsWith("0"));

  const unlessSecret = <T>(value: T): T | undefined => (flags.countsOnly ? undefined : value);
  const sample = ({ command, source, recorded, actual }: AuditedCall) => ({
    command,
    source,
    recorded,
    actual: textOf(actual),
  });
  const found = findings.map(({ members }) => members[0].finding);
  const { errors } = countFindings(found);
  const mendable = flags.countsOnly
    ? found.map((one) => ({ ...one, remedy: undefined }))
    : calls.flatMap((call) => call.findings);
  const real = await underRealSetUp(rtk, calls);
  const notes = real ? [realSetUpNote(real, `${count(real.changed.length, "command")} would fare otherwise`)] : [];
  return {
    heading: [`${describeRtk(rtk)} against ${ruleName}`],
    sections: [
      ...(flags.countsOnly ? shareableSections(sections) : sections),
      {
        table: [
          ["calls", withCommas(calls.length), ""],
          share("rewritten by this RTK", rewritten),
          share("missed a rewrite", missed),
          share("broken by the rewrite", broken),
          share("handbook line right (compound calls)", handbook.right, handbook.right + handbook.wrong),
          ...recorded.flatMap(([name, part]) => (part > 0 ? [share(MATCHES[name], part)] : [])),
        ],
      },
      { title: "What costs the most rewrites", private: !flags.countsOnly, rows: causeRows.slice(0, SHOWN_CAUSES) },
      { verbose: true, private: !flags.countsOnly, rows: causeRows.slice(SHOWN_CAUSES) },
      {
        verbose: skips.length === 0,
        lines: [`${skips.length > 0 ? `Skipped ${skips.join(", ")}. ` : ""}${describeEvidence(evidence)}`],
      },
      { private: true, rows: notes.map((text): Row => ["note", text, { tone: "hint", prose: true }]) },
    ],
    next: nextSteps(mendable),
    verdict: `${errors > 0 ? "FAIL" : "OK"}: ${count(calls.length, "Bash call")} in ${count(files, "file")}, ${count(errors, "error")}`,
    ok: errors === 0,
    json: {
      ...{ rtk: rtkJson(rtk), files, skipped, calls: calls.length, rewritten, missed, broken, handbook, evidence },
      recorded: Object.fromEntries(recorded),
      remedies: remediesOf(mendable),
      notes: unlessSecret(notes),
      causes: causes.map(({ cause, members }) => ({
        cause,
        reason: describeCause(cause),
        calls: members.length,
        example: unlessSecret(sample(members[0])),
      })),
      findings: findings.map(({ members: [{ finding, result }], members: { length } }) => {
        const { kind, cause, severity, known, message } = finding;
        return {
          kind,
          cause,
          severity,
          known,
          calls: length,
          message: unlessSecret(message),
          example: unlessSecret(sample(result)),
        };
      }),
      differences: unlessSecret(differences.map(({ members }) => ({ ...sample(members[0]), calls: members.length }))),
    },
  };
}
