import { abridge } from "../base/escape.js";
import { displayName } from "../base/lines.js";
import { uniqueBy } from "../base/lists.js";
import { describePlaces } from "../base/paths.js";
import { type Row, rowsOf } from "../base/rows.js";
import { count, withCommas } from "../base/words.js";
import { BY_DESIGN } from "../checks/broken-rewrite/causes.js";
import { REWRITTEN_TWICE } from "../checks/broken-rewrite/index.js";
import { type CommandCheck, isError } from "../checks/check.js";
import { causeKey, commandOf, examplesOf, type FindingGroup, groupFindings } from "../checks/groups.js";
import { type CommandFinding, checkOf, type Finding, isAboutCommand, needsAction, sourceOf } from "../checks/index.js";
import { RUNNER_CAUSE } from "../checks/permission-changed/index.js";
import type { Examined } from "../checks/result.js";
import { flagsFor, type RtkFacts } from "../rtk/describe.js";
import { describeAnswer } from "../rtk/reply.js";
import { fits } from "../rtk/surfaces.js";
import { quote, slice } from "../shell/edit.js";
import { isOfProbe, isPrivate } from "../subjects/commands/input.js";
import { remedyRows } from "./remedies.js";
import type { Entry, Section, TestCase } from "./report.js";
import type { FindingCounts } from "./tally.js";

/** A longer command is read from its file rather than quoted. */
const LONGEST_QUOTED = 300;
const OTHER_PLACES = 3;

/** The binaries of a run: the one under test, and any that it was compared with. */
export interface Binaries {
  rtk: RtkFacts;
  against?: RtkFacts;
}

export const levelOf = (finding: Finding): Entry["level"] => (finding.known ? "known" : finding.severity);

export const titleOf = ({ kind, cause }: Finding): string => `${kind} [${cause}]`;

export const messageOf = ({ message, reason }: Finding): string =>
  reason ? `${message} (accepted: ${reason})` : message;

/** A command line that shows the finding again. */
function reproduce(finding: CommandFinding, { rtk, against }: Binaries): string {
  const { command, source, input } = finding.subject.command;
  const { needs } = checkOf(finding.kind) as CommandCheck;
  const file = source && source.file !== displayName("-") ? source.file : undefined;
  const probes = isOfProbe(input) || (needs.includes("calls") && isError(finding)) ? " --run-probes" : "";
  if (isOfProbe(input)) return `rtk-conform test ${flagsFor(rtk)}${probes} --verbose`;
  const isArgument = fits("check", command) && command !== "-";
  if (source && (needs.includes("cases") || !isArgument || (file && command.length > LONGEST_QUOTED)))
    return `rtk-conform test ${flagsFor(rtk)}${input.builtIn ? "" : ` ${quote(file ?? "-")}`}`;
  const flags = against && needs.includes("baseline") ? flagsFor(against, rtk) : flagsFor(rtk);
  const exact = finding.cause === REWRITTEN_TWICE ? " --exact" : "";
  return `rtk-conform check ${flags}${exact}${probes} ${command.startsWith("-") ? "-- " : ""}${quote(command)}`;
}

export const evidenceOf = (finding: Finding): Row[] => checkOf(finding.kind).evidence(finding as never);

/** The one way in which a finding is shown. */
export function findingEntry(finding: Finding, binaries: Binaries, ...more: Row[]): Entry {
  const title = titleOf(finding);
  const entry = {
    level: levelOf(finding),
    kind: finding.kind,
    title,
    message: messageOf(finding),
    source: sourceOf(finding),
  };
  if (!isAboutCommand(finding)) return { ...entry, rows: [...evidenceOf(finding), ...remedyRows(finding), ...more] };
  const { command, actual, input } = finding.subject.command;
  const part = finding.span && slice(command, finding.span);
  return {
    ...entry,
    brief: abridge(command, 60),
    builtIn: input.builtIn,
    rows: rowsOf(
      ["command", command],
      part && part !== command && ["at", abridge(part, 80)],
      ...evidenceOf(finding),
      !isOfProbe(input) && ["actual", describeAnswer(actual)],
      ...remedyRows(finding),
      ...more,
      ["reproduce", reproduce(finding, binaries), { pasted: true }],
    ),
    shared: isPrivate(input) ? withheld(title, more) : undefined,
  };
}

export const resultTest = ({ command, source, findings }: Examined, binaries: Binaries): TestCase => ({
  name: command,
  source,
  entries: findings.map((finding) => findingEntry(finding, binaries)),
});

/** Whether a finding is about a command of a transcript or a history, which may hold a secret. */
export const isSecret = (finding: Finding): boolean =>
  isAboutCommand(finding) && isPrivate(finding.subject.command.input);

/** What GitHub gets in place of an entry whose command may hold a secret. */
export const withheld = (title: string, rows: Row[] = []): NonNullable<Entry["shared"]> => ({
  title,
  message: "in commands of a transcript or a history, which are not shown here",
  source: null,
  rows: rows.filter(([, , style]) => style?.isPublic),
  isWithheld: true,
});

/** The others of a group: their places, or the commands themselves where they share the example's place. */
export function alsoRows(example: Finding, rest: Finding[], noun = "command"): Row[] {
  const placeOf = (finding: Finding): string => describePlaces([sourceOf(finding) ?? []].flat());
  const shown = rest.slice(0, OTHER_PLACES).filter((one) => isAboutCommand(one) && sourceOf(one) && !isSecret(one));
  // A line of the lock, or of our own cases, tells a reader nothing, so there the command is named.
  const isNamed = (one: Finding): boolean =>
    placeOf(one) === placeOf(example) ||
    /\.lock\.json:\d+$/.test(placeOf(one)) ||
    (isAboutCommand(one) && one.subject.command.input.builtIn === true);
  const names = shown.map((one) => (isNamed(one) ? abridge(commandOf(one), 40) : placeOf(one)));
  const listed = names.length > 0 ? `: ${names.join(", ")}${rest.length > names.length ? ", …" : ""}` : "";
  return rowsOf(
    rest.length > 0 && ["also", `${count(rest.length, `more ${noun}`)}${listed}`, { prose: true, isPublic: true }],
  );
}

export function groupEntries(group: FindingGroup, binaries: Binaries, noun = "command"): Entry[] {
  const examples = examplesOf(group);
  const rest = group.slice(examples.length);
  return examples.map((example) =>
    findingEntry(example, binaries, ...alsoRows(example, example === examples.at(-1) ? rest : [], noun)),
  );
}

/** RTK's well-known habits, and warnings about our own cases, ask nothing of a user. */
export const isRoutine = ([first]: FindingGroup): boolean =>
  first.cause === BY_DESIGN ||
  (!needsAction(first) && isAboutCommand(first) && first.subject.command.input.builtIn === true);

/** The findings by cause. The routine ones are left to `--verbose`. */
export const findingSections = (groups: FindingGroup[], binaries: Binaries, noun?: string): Section[] =>
  [false, true].map((verbose) => ({
    verbose,
    entries: groups
      .filter((group) => isRoutine(group) === verbose)
      .flatMap((group) => groupEntries(group, binaries, noun)),
  }));

/** Findings that differ only in their command count as one, as a rule's gap does in its many spellings. */
export function distinctFindings<F extends Finding>(findings: readonly F[]): F[] {
  // A command that we made up adds nothing to a cause that has a place in the user's files.
  const placed = new Set(findings.filter(sourceOf).map(causeKey));
  return uniqueBy(
    findings.filter((one) => !isAboutCommand(one) || sourceOf(one) || !placed.has(causeKey(one))),
    (one) =>
      // The runners are one fault, however many rules they get past.
      one.cause === RUNNER_CAUSE
        ? causeKey(one)
        : JSON.stringify([causeKey(one), sourceOf(one), isAboutCommand(one) && !one.source ? "" : one.message]),
  );
}

/** The `findings` of a JSON report. */
export const findingsJson = (findings: readonly Finding[]): object[] =>
  distinctFindings(groupFindings(findings).flat()).map((finding) => {
    const { kind, cause, severity, harm, message, known } = finding;
    return {
      kind,
      cause,
      severity,
      harm,
      message,
      source: sourceOf(finding),
      known,
      command: commandOf(finding) || undefined,
    };
  });

export const verdictOf = (commands: number, { errors, warnings, known }: FindingCounts): string =>
  `${errors > 0 ? "FAIL" : "OK"}: ${count(commands, "command")}, ${count(errors, "error")}, ${count(warnings, "warning")}, ${withCommas(known)} known`;
