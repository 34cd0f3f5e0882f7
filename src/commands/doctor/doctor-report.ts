import { existsSync } from "node:fs";
import { count } from "../../base/numbers.js";
import { describeLocation, describePlaces } from "../../base/paths.js";
import type { FileChange } from "../../base/write-files.js";
import { needsAction } from "../../checks/index.js";
import type { Settings } from "../../config/settings.js";
import { type Group, groupFindings, type Occurrence } from "../../engine/groups.js";
import { withProbes } from "../../engine/probes.js";
import { type Examined, publicResults } from "../../engine/result.js";
import { failsCheck, type HandbookResult, type PlacedClaim } from "../../handbook/check-files.js";
import type { ListedRemedy } from "../../remedies/edits.js";
import { diffLines } from "../../report/diff.js";
import { findingSections, nextSteps, remedyRows } from "../../report/findings.js";
import { type Entry, entriesIn, type Report, rowsOf } from "../../report/report.js";
import { describeRtk, rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import { describeAnswer } from "../../rtk/reply.js";
import { lockFileOf } from "../gate/lock.js";
import { claimEntry, claimJson, needsRewording, stepsByHand } from "../handbook/handbook-report.js";
import type { Project } from "./project.js";

interface Diagnosis {
  results: Examined[];
  handbook?: HandbookResult;
}

interface DoctorFindings extends Diagnosis {
  rtk: Rtk;
  project: Project;
  probed?: Examined[];
  setUp: Entry[];
  remedies: ListedRemedy[];
  changes: FileChange[];
  written: boolean;
  /** What the changes leave for a person. */
  left: Diagnosis;
  verbose: boolean;
  settings: Settings;
}

/** An error in two or three lines, since the diff below holds its remedy. */
function briefEntry({ members }: Group<Occurrence>): Entry {
  const [{ command, result, finding }] = members;
  const more = members.length > 1 ? `  (and ${members.length - 1} more)` : "";
  return {
    level: "error",
    title: `${finding.message.replace(`, at ${result.source && describeLocation(result.source)}`, "")} [${finding.cause}]`,
    source: result.source,
    rows: rowsOf(
      ["rewrite", `${command} → ${describeAnswer(result.actual)}${more}`],
      ...(finding.remedy ? [] : remedyRows(finding)),
    ),
  };
}

const isGap = ({ members }: Group<Occurrence>): number => Number(members[0].finding.kind === "permission-changed");

function describeProject({ instructions, scripts, targets }: Project, { environment }: Rtk): string {
  const rules = environment.permissions?.files.flatMap((file) => file.rules) ?? [];
  const parts = [
    count(instructions.length, "instruction file"),
    count(scripts.length, "package script"),
    count(targets.length, "make target"),
    count(rules.length, "permission rule"),
  ];
  return parts.filter((part) => !part.startsWith("0")).join(", ");
}

/** An exclusion can make a statement false that the report shows as true, or as mendable. */
function rewordingSteps(shown: PlacedClaim[], left: PlacedClaim[]): string[] {
  const listed = new Set(shown.filter(needsRewording).map(({ text }) => text));
  const unlisted = left.filter((claim) => needsRewording(claim) && !listed.has(claim.text));
  return [
    ...stepsByHand(left.filter((claim) => !unlisted.includes(claim))),
    ...unlisted.map(
      ({ places, text, write }) =>
        `After --write, reword ${describePlaces(places, Infinity)}: ${write ?? `"${text}" will be false`}`,
    ),
  ];
}

export function doctorReport(found: DoctorFindings): Report {
  const { rtk, results, handbook, setUp, remedies, changes, written, left } = found;
  const groups = groupFindings(results).sort((a, b) => isGap(b) - isGap(a));
  const open = groups.filter(({ members }) => needsAction(members[0].finding));
  const entriesFor = (some: Group<Occurrence>[]): Entry[] => entriesIn(findingSections(some, { rtk }));
  const claims = handbook?.claims ?? [];
  const faults = [
    ...(found.verbose ? entriesFor(open) : open.map(briefEntry)),
    ...claims
      .filter(({ severity }) => severity)
      .sort((a, b) => +failsCheck(b) - +failsCheck(a))
      .map((claim) => claimEntry(claim, rtk.version)),
    ...setUp,
  ];
  const [errors, warnings] = ["error", "warning"].map((level) => faults.filter((entry) => entry.level === level)) as [
    Entry[],
    Entry[],
  ];
  const examined = describeProject(found.project, rtk);
  const configChanged = written && remedies.some(({ kind }) => kind === "exclude");
  const isLocked =
    configChanged && (found.settings.here || found.settings.rtkConfig) && existsSync(lockFileOf(found.settings));
  return {
    heading: [describeRtk(rtk)],
    sections: [
      { entries: [...errors, ...warnings] },
      {
        verbose: true,
        entries: [
          ...entriesFor(groups.filter((group) => !open.includes(group))),
          ...faults.filter(({ level }) => level === "known"),
        ],
      },
      { title: written ? "Changed:" : "--write would change:", diff: changes.flatMap((change) => diffLines(change)) },
    ],
    next: [
      ...(changes.length > 0 && !written ? ["Run this again with --write to apply the remedies."] : []),
      ...(isLocked ? ["The lock was made with the old config: rtk-conform gate --update"] : []),
      ...rewordingSteps(claims, left.handbook?.claims ?? []),
      ...(left.handbook?.refusal ? [`No statement is mended for you: ${left.handbook.refusal}.`] : []),
      ...nextSteps(left.results.flatMap(({ findings }) => findings)),
    ],
    verdict: `${errors.length > 0 ? "FAIL" : "OK"}: ${count(errors.length, "error")}, ${count(warnings.length, "warning")}${
      examined ? ` in ${examined}` : "; found no instruction file, package script, Makefile or permission rule here"
    }`,
    ok: errors.length === 0,
    json: {
      rtk: rtkJson(rtk),
      setUp: setUp.map(({ level, title, source = null }) => ({ severity: level, message: title, source })),
      remedies,
      written: written ? changes.map(({ path }) => path) : [],
      claims: claims.map(claimJson),
      results: publicResults(withProbes(results, found.probed)),
    },
  };
}
