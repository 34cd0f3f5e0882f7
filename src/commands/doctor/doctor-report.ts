import { existsSync } from "node:fs";
import { abridge } from "../../base/escape.js";
import { uniqueBy } from "../../base/lists.js";
import { describePlaces } from "../../base/paths.js";
import { describeNotWritten, isInProject, leavesProject } from "../../base/trust.js";
import { count, inWords } from "../../base/words.js";
import type { FileChange } from "../../base/write-files.js";
import { isError } from "../../checks/check.js";
import { type FindingGroup, findingsIn, groupFindings } from "../../checks/groups.js";
import { type Finding, isAboutCommand, needsAction, sourceOf } from "../../checks/index.js";
import type { LiveResult } from "../../checks/project-snapshot.js";
import type { Remedy } from "../../checks/remedy.js";
import { type Examined, mergeResults, publicResults } from "../../checks/result.js";
import type { PlacedStatement } from "../../handbook/result.js";
import { claude } from "../../hosts/claude.js";
import { measuredVersion } from "../../hosts/rules/claude-habits.js";
import { RULES_TOPIC } from "../../observe/rule-commands.js";
import type { ListedRemedy } from "../../remedies/index.js";
import { exposureEntries, isExposure } from "../../report/exposure.js";
import { findingsJson, groupEntries, isRoutine } from "../../report/findings.js";
import { changeSection, statementsJson, stepsByHand } from "../../report/handbook.js";
import { allNotChecked, notCheckedRows, unreadStatements } from "../../report/not-checked.js";
import { nextSteps } from "../../report/remedies.js";
import { type Entry, entriesIn, type Report, type Section } from "../../report/report.js";
import { visibleSections } from "../../report/visible.js";
import { describeRtk, rtkJson } from "../../rtk/describe.js";
import { describeMeasured } from "../../rtk/probes/shipped.js";
import { textOf } from "../../rtk/reply.js";
import type { Settings } from "../../subjects/config/settings.js";
import { lockFileOf } from "../../subjects/lock/lock.js";
import type { Log, NotChecked } from "../../subjects/project/log.js";
import type { Diagnosis } from "./diagnose.js";
import { briefEntry, byRemedy } from "./entries.js";
import { isSuperseded, measuredSection } from "./measured.js";

interface DoctorOutcome {
  /** A line for each agent on whether its hook works. */
  lines: string[];
  /** With `--live`: what each real agent did. */
  live?: (LiveResult & { agent: string })[];
  /** How many the project has of each kind of task. */
  counts: [noun: string, count: number][];
  /** The project as it is when this report is read. */
  now: Diagnosis;
  /** What the changes leave for a person. */
  left: Diagnosis;
  remedies: ListedRemedy[];
  /** Those whose file leads out of the project. */
  unwritable: Remedy[];
  changes: FileChange[];

  written: boolean;
  /** There are exclusions that teammates need too, and the project has no file for them. */
  couldShare: boolean;
  /** The changes include the team's file of exclusions. */
  isTeamChanged: boolean;
  probed?: Examined[];
  /** With `--run-probes`: our own commands, as they ran in this project. */
  measured: Examined[];
  log: Log;
  verbose: boolean;
  settings: Settings;
}

/** A longer diff waits for `--verbose`. */
const MOST_DIFF_LINES = 24;
const LONGEST_DIFF_LINE = 600;

/**
 * These wait for `--verbose`: an exclusion that we could not try, more prompts than before, fewer prompts by the user's
 * own rule on `rtk`, and loose talk of "all commands".
 */
const RARELY_ACTED_ON = [
  "exclusion-untried",
  "allow-becomes-ask",
  "ask-becomes-allow",
  "all-rewritten",
  "prefix-always-safe",
];

/** A finding on naming is about an old name, which still works. */
const isMinor = ({ cause, concern }: Finding): boolean => concern === "naming" || RARELY_ACTED_ON.includes(cause);

/** The worst first: a hook that is dead, then open rules, commands and files. An old name still works, so it comes last. */
const urgency = ([first]: FindingGroup): number =>
  first.concern ? { hook: 0, rules: 1, naming: 4 }[first.concern] : isAboutCommand(first) ? 2 : 3;

function findingSectionsOf({
  now: {
    rtks: [rtk],
    findings,
  },
  verbose,
  measured,
}: DoctorOutcome): Section[] {
  const groups = groupFindings(findings).sort((a, b) => urgency(a) - urgency(b));
  const briefly = (some: FindingGroup[]): Entry[] => byRemedy(some).map((same) => briefEntry(same, rtk));
  // Only the brief form tells what an optional remedy costs, and how to choose it.
  const entriesOf = (some: FindingGroup[]): Entry[] =>
    verbose
      ? some.flatMap((group) => (group[0].remedies?.[0]?.optional ? briefly([group]) : groupEntries(group, { rtk })))
      : briefly(some);
  // A command that was made from a deny or ask rule is there to show a gap, and nobody types it.
  const isMadeUp = (one: Finding): boolean =>
    !isError(one) &&
    isAboutCommand(one) &&
    one.subject.command.input.topic === RULES_TOPIC &&
    !one.subject.command.input.isIllustration;
  // The error on a settings file that the agent skips already says that its hook is not in force.
  const isInSkippedFile = ([first]: FindingGroup): boolean =>
    first.cause === "hook-dead" &&
    findings.some(
      (one) => one.cause === "dropped-file" && needsAction(one) && sourceOf(one)?.file === sourceOf(first)?.file,
    );
  const isQuiet = (group: FindingGroup): boolean =>
    group[0].known ||
    isMinor(group[0]) ||
    isInSkippedFile(group) ||
    isRoutine(group) ||
    group.every(isMadeUp) ||
    (isExposure(group[0]) && isSuperseded(group[0], measured));
  const open = groups.filter((group) => !isQuiet(group));
  const exposed = open.filter(([first]) => isExposure(first));
  return [
    { entries: entriesOf(open.filter(([first]) => isError(first))) },
    // A warning on the rules or the hook comes with its advice. Any other gets one line.
    { full: true, entries: entriesOf(open.filter((group) => !isError(group[0]) && urgency(group) <= 1)) },
    { full: true, entries: verbose ? entriesOf(exposed) : exposureEntries(exposed.flat()) },
    {
      entries: entriesOf(open.filter((group) => !isError(group[0]) && urgency(group) > 1 && !exposed.includes(group))),
    },
    { verbose: true, entries: entriesOf(groups.filter(isQuiet)) },
  ];
}

function diffSection({ changes, written, verbose }: DoctorOutcome): Section {
  const section = changeSection(changes, written);
  if (verbose) return section;
  const diff = section.diff.map((line) => abridge(line, LONGEST_DIFF_LINE));
  const rest = `… and more, in ${inWords(changes.map(({ path }) => path))}. --verbose shows it all.`;
  return { ...section, diff: diff.length <= MOST_DIFF_LINES ? diff : [...diff.slice(0, MOST_DIFF_LINES / 2), rest] };
}

/**
 * The statements that a person must reword. Some turn false only with `--write`, since a new exclusion changes what RTK
 * rewrites.
 */
function rewordingSteps({ now, left, verbose }: DoctorOutcome): string[] {
  const byHand = ({ findings }: Diagnosis): PlacedStatement[] =>
    findings.flatMap((one) =>
      needsAction(one) && "statement" in one.subject && one.subject.statement.mendedBy === "hand"
        ? one.subject.statement
        : [],
    );
  const shown = new Set(byHand(now).map(({ text }) => text));
  const later = byHand(left).filter(({ text }) => !shown.has(text));
  const findings = left.findings.filter(
    (one) =>
      one.kind !== "set-up" &&
      (verbose || !isMinor(one)) &&
      !("statement" in one.subject && later.includes(one.subject.statement)),
  );
  return [
    ...(left.handbook ? stepsByHand({ result: left.handbook, findings }) : []),
    ...later.map(
      ({ places, text, write }) =>
        `After --write, reword ${describePlaces(places, Infinity)}: ${write ?? `"${text}" will be false`}`,
    ),
  ];
}

function stepsOf(outcome: DoctorOutcome): string[] {
  const { left, remedies, unwritable, changes, written, settings } = outcome;
  const applied = written ? remedies.filter(({ file }) => changes.some(({ path }) => path === file)) : [];
  const isLocked = applied.some(({ kind }) => kind === "exclude") && settings.here;
  const outside = changes.filter(({ path }) => written && !isInProject(path));
  const documents =
    left.handbook?.files.flatMap(({ path }) =>
      leavesProject(path) && left.findings.some((one) => needsAction(one) && sourceOf(one)?.file === path) ? path : [],
    ) ?? [];
  return [
    ...(changes.length > 0 && !written ? ["Run this again with --write to apply the remedies."] : []),
    ...outside.map(
      ({ path, before }) =>
        `To undo the change outside this project, ${before === null ? "delete" : "take the added entries out of"} ${path}`,
    ),
    ...(outcome.couldShare
      ? [
          "An exclusion goes into your own config, so teammates keep the fault. To share it: rtk-conform doctor --write --share",
        ]
      : []),
    ...((isLocked || (written && outcome.isTeamChanged)) && existsSync(lockFileOf(settings))
      ? ["The lock was made with the old config: rtk-conform gate --update"]
      : []),
    ...[...new Set([...unwritable.map(({ file }) => file), ...documents])].map(
      (file) => `${describeNotWritten(file)}.`,
    ),
    ...rewordingSteps(outcome),
    ...nextSteps(left.findings.filter(isAboutCommand)),
  ];
}

function describeExamined({ counts, now: { rtks } }: DoctorOutcome): string {
  const rules = uniqueBy(
    rtks.flatMap(({ environment }) => environment.permissions?.files ?? []),
    ({ path }) => path,
  ).flatMap((file) => file.rules);
  const parts = [...counts, ["permission rule", rules.length] as const].flatMap(([noun, total]) =>
    total > 0 ? count(total, noun) : [],
  );
  return parts.length > 0
    ? ` in ${parts.join(", ")}`
    : "; found no instruction file, package script, Makefile or permission rule here";
}

/** What could have changed the verdict, and was not examined. */
function notCheckedBy({ log, probed, now: { rtks, handbook, results } }: DoctorOutcome): NotChecked[] {
  const unsure = results.filter(
    ({ permission, actual }) =>
      textOf(actual) && permission && (permission.typed === "unsure") !== (permission.rewritten === "unsure"),
  );
  const [doubted] = unsure.filter(({ findings, input }) => findings.length === 0 && input.topic !== RULES_TOPIC);
  const measured = describeMeasured(rtks[0].version);
  return allNotChecked(log, [
    !rtks[0].pinned &&
      !probed && {
        what: "what this build of RTK prints",
        why: `${measured ? `we measured it ${measured}` : "we have not measured this release"}; add --run-probes`,
      },
    unreadStatements(handbook),
    doubted && {
      what: `whether your rules treat some rewrites otherwise, such as that of ${abridge(doubted.command, 40)}`,
      why: "what the agent would do is not known for sure",
    },
  ]);
}

export function doctorReport(outcome: DoctorOutcome): Report {
  const {
    now: {
      rtks: [rtk],
      results,
      handbook,
      findings,
    },
    remedies,
    changes,
    written,
  } = outcome;

  const skipped = notCheckedBy(outcome);
  const hasClaudeRules = outcome.now.rtks.some(
    ({ environment: { agent, permissions } }) => agent === claude && permissions?.host,
  );
  const ok = !findings.some(needsAction);
  const sections = [
    ...findingSectionsOf(outcome),
    measuredSection(outcome.measured),
    diffSection(outcome),
    { rows: notCheckedRows(skipped) },
  ];
  const shown = entriesIn(visibleSections({ sections, ok }, outcome.verbose));
  const [errors = 0, warnings = 0] = ["error", "warning"].map(
    (level) => shown.filter((one) => one.level === level).length,
  );
  const losing = outcome.measured.filter((one) => one.findings.length > 0).length;
  const more = entriesIn(findingSectionsOf({ ...outcome, verbose: true })).length - shown.length;
  return {
    heading: [
      ...outcome.lines,
      describeRtk(rtk),
      ...(hasClaudeRules ? [`Rules are judged as by Claude Code ${measuredVersion}.`] : []),
    ],
    sections,
    countsHidden: true,
    next: stepsOf(outcome),
    verdict: `${ok ? "OK" : "FAIL"}: ${count(errors, "error")}, ${count(warnings + losing, "warning")}${describeExamined(outcome)}${more > 0 ? `. --verbose has ${more} more` : ""}`,
    ok,
    json: {
      rtk: rtkJson(rtk),
      setUp: findings.flatMap((one) =>
        one.kind === "set-up" && !one.known
          ? { severity: one.severity, message: one.message, source: sourceOf(one) }
          : [],
      ),
      findings: findingsJson([...findings, ...findingsIn(outcome.measured)]),
      notChecked: skipped,
      live: outcome.live,
      remedies,
      written: written ? changes.map(({ path }) => path) : [],
      claims: statementsJson(handbook?.statements ?? [], findings),
      results: publicResults(mergeResults(mergeResults(results, outcome.probed), outcome.measured)),
    },
  };
}
