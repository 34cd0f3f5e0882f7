import { groupBy } from "../../base/lists.js";
import { describePlaces, isSameFile } from "../../base/paths.js";
import { count, inWords, withCommas } from "../../base/words.js";
import { isError } from "../../checks/check.js";
import { type Finding, isBreak, isGap, needsAction, sourceOf } from "../../checks/index.js";
import type { ProjectSnapshot } from "../../checks/project-snapshot.js";
import type { FindingChange } from "../../checks/release-changed/diff.js";
import type { Upgrade } from "../../checks/release-changed/upgrade.js";
import { type Acceptance, isBetter, isWorse, remains, upgradeFindings } from "../../checks/release-changed/upgrade.js";
import type { HandbookRule } from "../../handbook/rule.js";
import type { ProjectTools } from "../../handbook/verify/question.js";
import { remediesOf } from "../../remedies/index.js";
import { findingEntry, findingsJson } from "../../report/findings.js";
import { changeSection, handbookJson, handbookSteps, mendCommand } from "../../report/handbook.js";
import { allNotChecked, notCheckedRows, unreadStatements } from "../../report/not-checked.js";
import { nextSteps } from "../../report/remedies.js";
import type { Entry, Report } from "../../report/report.js";
import { describeEvidence } from "../../report/tally.js";
import { describeRtk, flagsFor, type RtkFacts } from "../../rtk/describe.js";
import { isOfProbe } from "../../subjects/commands/input.js";
import type { NotChecked } from "../../subjects/project/log.js";
import { behaviourEntries, changeEntries, shippedEntries, subcommandEntries } from "./entries.js";
import { gateJson, probeFaultsJson } from "./gate-json.js";
import { ofRootCauses, summaryOf } from "./summary.js";

interface GateOutcome {
  project: ProjectSnapshot;
  /** The findings of the project. */
  ofProject: Finding[];
  /** Those that `handbook` would report of the same files. */
  ofHandbook: Finding[];
  /** The comparison that decides the exit code. */
  upgrade: Upgrade;
  /** With `--base`: the change since that revision, which the lock has accepted already. */
  accepted?: Upgrade;
  rule: HandbookRule;
  tools?: ProjectTools;
  /** The subagent hooks are installed, with a copy of one of the files. */
  hasCopies: boolean;
  /** The lock that is written. */
  updated: string | null;
  notes: string[];
  /** What to do about a change in the answers. */
  onChange: string;
}

/** What this run did not look at, and could have changed the verdict. */
function notCheckedBy({ project: { rtk, log = [], handbook }, upgrade, accepted }: GateOutcome): NotChecked[] {
  return allNotChecked(log, [
    !rtk.environment.permissions?.host && {
      what: "your permission rules",
      why: "name their file with --permissions, or under `permissions` in rtk-conform.toml",
    },
    !upgrade.probes && {
      what: "what RTK prints on this machine",
      why: (accepted ?? upgrade).shipped
        ? "the wrong outputs above were seen on our sample files, and do not fail the gate; --run-probes measures them here"
        : "--run-probes measures that, with harmless commands",
    },
    !handbook && {
      what: "what your files say about RTK",
      why: `to check AGENTS.md and the like, list them in rtk-conform.toml, or run rtk-conform handbook . ${flagsFor(rtk)}`,
    },
    unreadStatements(handbook, " in your files"),
  ]);
}

/** The edits that only a person can make. They come first, since `handbook --write` then carries them to each copy. */
function editsByHand(findings: Finding[], { settings, unlistedCopies = [] }: ProjectSnapshot): string[] {
  const stale = findings.filter(
    (one) =>
      one.kind === "stale-mention" &&
      !one.known &&
      !isError(one) &&
      one.cause !== "other-version" &&
      one.cause !== "deprecated-subcommand" &&
      !one.remedies?.length,
  );
  const steps = [...groupBy(stale, ({ message }) => message)].map(([message, same]) => {
    const places = same.flatMap((one) => sourceOf(one) ?? []);
    const summed = settings.handbook.files.filter(({ path }) => places.some(({ file }) => isSameFile(file, path)));
    const sums = [...new Set(summed.flatMap(({ checksums }) => checksums ?? []))];
    return `Edit ${describePlaces(places)}: ${message}${sums.length > 0 ? `. Then update ${inWords(sums)}` : ""}.`;
  });
  const unlisted = unlistedCopies.filter(({ file }) =>
    findings.some((one) => one.kind === "set-up" && !one.known && sourceOf(one)?.file === file),
  );
  return [
    ...steps,
    ...unlisted.flatMap(({ mendWith }) => (mendWith ? `Correct a file that is not listed: ${mendWith}` : [])),
    ...(unlisted.length > 0
      ? [`List ${inWords(unlisted.map(({ file }) => file))} under [[handbook.files]] in ${settings.file}.`]
      : []),
  ];
}

function verdictOn({ old, answers, changes }: Upgrade, updated: string | null): string[] {
  const compared = count(answers.results.length, "command");
  const counted = (holds: (one: FindingChange) => boolean, noun: string, rest: string): string | false => {
    const total = changes.filter(holds).length;
    return total > 0 && `${count(total, noun)} ${rest}`;
  };
  return [
    answers.changes.length > 0
      ? `${withCommas(answers.changes.length)} of ${compared} changed`
      : old !== null && `no change in the hook's answers to ${compared}`,
    answers.checkChanges.length > 0 &&
      `RTK's dry run (hook check) changed on ${withCommas(answers.checkChanges.length)}`,
    counted(
      (one) => isWorse(one) && needsAction(one.finding) && isOfProbe(one.after.input),
      "new fault",
      "on the probes",
    ),
    updated !== null && `wrote ${count(answers.results.length, "answer")} to ${updated}`,
    counted((one) => isGap(one.finding) && isWorse(one), "call", "newly past your rules"),
    counted((one) => isGap(one.finding) && remains(one), "call", old ? "still past your rules" : "past your rules"),
    counted((one) => isGap(one.finding) && isBetter(one), "call", "no longer past your rules"),
  ].filter((part) => part !== false);
}

/** What is new, then the changed behaviours. */
const newEntries = (
  { changes, answers }: Upgrade,
  rtk: RtkFacts,
  rule: HandbookRule,
  acceptance: Acceptance,
): Entry[] => [
  ...changeEntries(changes.filter(isWorse), "new", rtk, acceptance),
  ...behaviourEntries(answers, rule, acceptance === "open" ? "error" : "notice"),
];

export function gateReport(outcome: GateOutcome): Report {
  const { project, ofProject, upgrade, accepted, rule, updated, notes } = outcome;
  const { rtk, settings, handbook: result, leftovers } = project;
  const [shown, acceptance] = [accepted ?? upgrade, updated === null ? "open" : "updated"] as const;
  const deciding = upgradeFindings(upgrade, acceptance);
  const findings = [...deciding, ...(accepted ? upgradeFindings(accepted, "committed") : []), ...ofProject];
  const ok = !findings.some(needsAction);
  const handbook = result && { result, findings: outcome.ofHandbook };
  // With no files in the config file, `handbook` must be told of the installed blocks.
  const mendWith = mendCommand(
    settings.handbook.files.length > 0 ? [] : (result?.files.map(({ path }) => path) ?? []),
    {},
    rtk,
  );
  const skipped = notCheckedBy(outcome);
  const isUpgrade =
    (shown.old !== null && shown.old.rtk.version !== rtk.version) ||
    (shown.old?.isSameRelease === false && !shown.old.lock);
  const entriesOf = (some: Finding[]): Entry[] => some.map((finding) => findingEntry(finding, { rtk }));
  // A gap wants closing even if it is old. A broken rewrite wants a remedy only on a command of the team's.
  const toMend = [
    ...upgrade.changes,
    ...(accepted?.changes.filter((one) => isWorse(one) && isGap(one.finding)) ?? []),
  ].filter((one) =>
    isGap(one.finding)
      ? one.change !== "mended"
      : isWorse(one) && (upgrade.answers.isOwn(one.after.command) || !isBreak(one.finding)) && acceptance === "open",
  );
  const byHand = editsByHand(ofProject, project);
  const hasNewGap = findings.some((one) => isGap(one) && needsAction(one));
  const [first = "", ...details] = verdictOn(shown, updated);
  const isBehind = deciding.some((one) => needsAction(one) && !isGap(one));
  // The verdict is the one thing that matters most. The other facts stand in a line of their own.
  const verdict =
    [
      hasNewGap && "calls get past your permission rules",
      isBehind &&
        (accepted
          ? "the lock is not up to date"
          : `${first.startsWith("no change") ? details[0] : first}${upgrade.old?.lock ? ", which the lock does not accept yet" : ", and any change fails the gate"}`),
      !ok &&
        (handbook?.findings.some(needsAction)
          ? "your files say something false about RTK"
          : "your set-up has an error"),
      updated !== null && `wrote ${count(upgrade.answers.results.length, "answer")} to ${updated}`,
      accepted && `${first}; the lock accepts this`,
    ].find(Boolean) || first;
  const ofFiles = project.unlistedCopies?.some((one) => one.mendWith)
    ? "a file that is not listed says something false about RTK"
    : "no false statement found in your files";
  const facts = [first, ...details, ...(handbook && !handbook.findings.some(needsAction) ? [ofFiles] : [])].filter(
    (fact) => !verdict.includes(fact),
  );
  const ran =
    shown.probes &&
    `Ran ${count(shown.probes.calls.filter(({ run }) => run).length, "probe")} of calls, of which ${shown.probes.changed.length} changed, and ${withCommas(shown.probes.outputs.size)} of output.`;
  return {
    heading: shown.old ? [`from ${shown.old.name}`, `to   ${describeRtk(rtk)}`] : [describeRtk(rtk)],
    summary: isUpgrade ? summaryOf(shown, project, ofProject, skipped, outcome.tools) : undefined,
    sections: [
      { entries: newEntries(upgrade, rtk, rule, acceptance) },
      {
        title: "Since the base",
        full: true,
        entries: accepted ? newEntries(accepted, rtk, rule, "committed") : [],
      },
      {
        title: "New faults, from the results that come with this tool",
        full: true,
        entries: shippedEntries(shown.shipped ?? []),
      },
      { entries: entriesOf(ofProject.filter(needsAction)) },
      ...(result && !ok ? [changeSection(result.changes, false)] : []),
      {
        entries: [
          ...changeEntries(
            shown.changes.filter((one) => remains(one) && isGap(one.finding)),
            "remains",
            rtk,
            acceptance,
          ),
          ...entriesOf(ofProject.filter((one) => !needsAction(one))),
        ],
      },
      {
        full: accepted !== undefined,
        entries: [
          ...changeEntries(ofRootCauses(shown.changes.filter(isBetter), shown), "fixed", rtk, acceptance),
          ...subcommandEntries(leftovers?.subcommands ?? []),
        ],
      },
      { rows: isUpgrade ? [] : notCheckedRows(skipped) },
      { lines: [...notes, ...(ran ? [ran] : []), ...(facts.length > 0 ? [`Also: ${facts.join("; ")}.`] : [])] },
      { verbose: true, lines: [describeEvidence(shown.answers.evidence)] },
    ],
    stepsFirst: true,
    next: [
      ...nextSteps(toMend.map(({ finding }) => finding)),
      ...byHand,
      ...(handbook ? handbookSteps(handbook, mendWith) : []),
      ...(byHand.length > 0 && outcome.hasCopies && !result?.changes.length
        ? [`Then carry your edits to the subagents' copy: ${mendWith}`]
        : []),
      ...(isBehind ? [outcome.onChange] : []),
    ],
    verdict: `${ok ? "OK" : "FAIL"}: ${verdict}`,
    ok,
    json: {
      ...gateJson(shown, project, rule),
      summary: {
        commands: shown.answers.results.length,
        changed: shown.answers.changes.length,
        evidence: shown.answers.evidence,
        updated,
        notes,
      },
      handbook: handbook ? handbookJson(handbook) : null,
      remedies: remediesOf([
        ...shown.changes.flatMap(({ change, finding }) => (change === "mended" ? [] : finding)),
        ...ofProject,
      ]),
      findings: findingsJson(findings),
      notChecked: skipped,
      shipped: shown.shipped && probeFaultsJson(shown.shipped),
    },
  };
}
