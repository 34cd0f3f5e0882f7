import { abridge } from "../base/escape.js";
import { groupBy } from "../base/lists.js";
import { count, withCommas } from "../base/numbers.js";
import { describeLocation } from "../base/paths.js";
import { BY_DESIGN } from "../checks/broken-rewrite/causes.js";
import { REWRITTEN_TWICE } from "../checks/broken-rewrite/index.js";
import { describeCall } from "../checks/call-changed/signs.js";
import type { Check, Need, Remedy } from "../checks/check.js";
import { CHECKS, type Finding, needsAction } from "../checks/index.js";
import { isPrivate } from "../corpus/input.js";
import { displayName } from "../corpus/lines.js";
import { examplesOf, type Group, type Occurrence } from "../engine/groups.js";
import type { Examined } from "../engine/result.js";
import type { FindingCounts } from "../engine/tally.js";
import { STUB_EXITS } from "../probes/run.js";
import type { ListedRemedy } from "../remedies/edits.js";
import { flagsFor } from "../rtk/describe.js";
import type { Rtk } from "../rtk/open.js";
import { isCodexRules } from "../rtk/permissions.js";
import { describeAnswer } from "../rtk/reply.js";
import { fits } from "../rtk/surfaces.js";
import { quote, slice } from "../shell/edit.js";
import { type Entry, type Row, rowsOf, type Section, type TestCase } from "./report.js";

/** A longer command is read from its file rather than quoted. */
const LONGEST_QUOTED = 300;
const OTHER_PLACES = 3;

/** The binaries of a run: the one under test, and any that it was compared with. */
export interface Binaries {
  rtk: Rtk;
  against?: Rtk;
}

export const describePermission = (permission: Examined["permission"]): string =>
  `${permission?.typed} as typed, ${permission?.rewritten} with RTK`;

export function describeRun(run: Examined["run"] | null): string {
  if (!run) return "not rewritten";
  const exits = run.exits.map((exit) => exit ?? "none").join(", ");
  if (run.calls.length === 0) return `calls no tool, and exits ${exits}`;
  return `calls ${run.calls.map((call) => abridge(describeCall(call), 90)).join("; ")}, and exits ${exits} for the tool's ${STUB_EXITS.join(", ")}`;
}

export const describeRemedy = ({ kind, file, text, list }: Remedy): string =>
  isCodexRules(file)
    ? `add ${text} to ${file}`
    : `add ${JSON.stringify(text)} to ${kind === "rule" ? `permissions.${list}` : `${list}, under [hooks]`} in ${file}`;

export function remedyRows({ remedy, respelling }: Finding): Row[] {
  if (remedy) return [["remedy", describeRemedy(remedy), { prose: true }]];
  if (remedy === undefined) return [];
  if (!respelling) return [["remedy", "none was found", { prose: true }]];
  return [
    ["remedy", `${respelling.title}:`, { prose: true }],
    ...respelling.command.split("\n").map((line): Row => ["", line, { pasted: true }]),
  ];
}

/** Each remedy once, with the causes that it mends. */
export function remediesOf(findings: Finding[]): ListedRemedy[] {
  const mendable = findings.filter((finding) => finding.remedy && needsAction(finding));
  return [...groupBy(mendable, ({ remedy }) => JSON.stringify(remedy)).values()].map((members) => ({
    ...(members[0]?.remedy as Remedy),
    causes: [...new Set(members.map(({ cause }) => cause))],
  }));
}

/** How each thing that a check needs is shown beside its findings. */
const EVIDENCE: Partial<Record<Need, (result: Examined) => Row | undefined>> = {
  prediction: ({ predicted }) => ["predicted", describeAnswer(predicted)],
  handbook: ({ handbook }) => ["handbook", describeAnswer(handbook)],
  check: ({ check }) => ["hook check", describeAnswer(check)],
  rulings: ({ permission }) => ["permission", describePermission(permission)],
  baseline: ({ baseline }) => ["against", describeAnswer(baseline?.hook)],
  run: ({ run }) => run && ["its run", describeRun(run)],
};

export const levelOf = (finding: Finding): Entry["level"] => (finding.known ? "known" : finding.severity);

export const titleOf = ({ kind, cause }: Finding): string => `${kind} [${cause}]`;

export const messageOf = ({ message, reason }: Finding): string =>
  reason ? `${message} (accepted: ${reason})` : message;

/** A command line that shows the finding again. */
function reproduce({ result: { command, source, input }, finding }: Occurrence, { rtk, against }: Binaries): string {
  const { needs } = CHECKS[finding.kind] as Check;
  const file = source && source.file !== displayName("-") ? source.file : undefined;
  const probes = needs.includes("run") ? " --run-probes" : "";
  if (input.probe) return `rtk-conform test ${flagsFor(rtk)}${probes} --verbose`;
  const isArgument = fits("check", command) && command !== "-";
  if (source && (needs.includes("cases") || !isArgument || (file && command.length > LONGEST_QUOTED)))
    return `rtk-conform test ${flagsFor(rtk)}${input.builtIn ? "" : ` ${quote(file ?? "-")}`}`;
  const flags = against && needs.includes("baseline") ? flagsFor(against, rtk) : flagsFor(rtk);
  const exact = finding.cause === REWRITTEN_TWICE ? " --exact" : "";
  return `rtk-conform check ${flags}${exact}${probes} ${command.startsWith("-") ? "-- " : ""}${quote(command)}`;
}

/** The one way in which a finding is shown. */
export function findingEntry(occurrence: Occurrence, binaries: Binaries, ...more: Row[]): Entry {
  const { command, result, finding } = occurrence;
  const part = finding.span && slice(command, finding.span);
  const title = titleOf(finding);
  return {
    level: levelOf(finding),
    title,
    message: messageOf(finding),
    source: result.source,
    builtIn: result.input.builtIn,
    rows: rowsOf(
      ["command", command],
      part && part !== command && ["at", abridge(part, 80)],
      ...CHECKS[finding.kind].needs.map((need) => EVIDENCE[need]?.(result)),
      ["actual", describeAnswer(result.actual)],
      finding.claim && ["the line", finding.claim, { prose: true }],
      ...remedyRows(finding),
      ...more,
      ["reproduce", reproduce(occurrence, binaries), { pasted: true }],
    ),
    shared: isPrivate(result.input) ? withheld(title, more) : undefined,
  };
}

export const resultTest = (result: Examined, binaries: Binaries): TestCase => ({
  name: result.command,
  source: result.source,
  entries: result.findings.map((finding) => findingEntry({ command: result.command, result, finding }, binaries)),
});

export const withheld = (title: string, rows: Row[] = []): NonNullable<Entry["shared"]> => ({
  title,
  message: "in commands of a transcript or a history, which are not shown here",
  source: null,
  rows,
});

/** The others of a group: their places, or the commands themselves where they share the example's place. */
export function alsoRows(example: Occurrence, rest: Occurrence[], noun = "command"): Row[] {
  const placeOf = ({ result: { source } }: Occurrence): string => (source ? describeLocation(source) : "");
  const shown = rest.slice(0, OTHER_PLACES).filter(({ result }) => result.source && !isPrivate(result.input));
  const names = shown.map((one) => (placeOf(one) === placeOf(example) ? abridge(one.command, 40) : placeOf(one)));
  const listed = names.length > 0 ? `: ${names.join(", ")}${rest.length > names.length ? ", …" : ""}` : "";
  return rowsOf(rest.length > 0 && ["also", `${count(rest.length, `more ${noun}`)}${listed}`, { prose: true }]);
}

function groupEntries(group: Group<Occurrence>, binaries: Binaries, noun: string): Entry[] {
  const examples = examplesOf(group);
  const rest = group.members.slice(examples.length);
  return examples.map((example) =>
    findingEntry(example, binaries, ...alsoRows(example, example === examples.at(-1) ? rest : [], noun)),
  );
}

/** The findings by cause. RTK's well-known habits, and warnings about our own cases, are left to `--verbose`. */
export function findingSections(groups: Group<Occurrence>[], binaries: Binaries, noun = "command"): Section[] {
  const isRoutine = ({ members: [{ finding, result }] }: Group<Occurrence>): boolean =>
    finding.cause === BY_DESIGN || (!needsAction(finding) && result.input.builtIn === true);
  return [false, true].map((verbose) => ({
    verbose,
    entries: groups
      .filter((group) => isRoutine(group) === verbose)
      .flatMap((group) => groupEntries(group, binaries, noun)),
  }));
}

/** What to do about the errors among these findings. */
export function mendingSteps(findings: Finding[]): string[] {
  const remedies = remediesOf(findings);
  const mended = new Set(remedies.flatMap(({ causes }) => causes));
  const open = findings.filter((one) => needsAction(one) && !mended.has(one.cause));
  const stepsFor = (members: Finding[]): string => {
    const { kind, cause, respelling, remedy } = members.find((one) => one.remedy === null) ?? (members[0] as Finding);
    if (respelling) return `${respelling.title}: no exclusion mends ${cause}.`;
    return remedy === null
      ? `Avoid this form of command, or try a newer RTK: nothing was found that mends ${cause}.`
      : CHECKS[kind].nextStep;
  };
  return [
    ...remedies.map((remedy) => describeRemedy(remedy).replace("add", "Add")),
    ...new Set([...groupBy(open, titleOf).values()].map(stepsFor)),
  ];
}

export function nextSteps(findings: Finding[]): string[] {
  const steps = mendingSteps(findings);
  return steps.length > 0 ? [...steps, "Or accept a cause, with your reason, under [known] in rtk-conform.toml."] : [];
}

export const verdictOf = (commands: number, { errors, warnings, known }: FindingCounts): string =>
  `${errors > 0 ? "FAIL" : "OK"}: ${count(commands, "command")}, ${count(errors, "error")}, ${count(warnings, "warning")}, ${withCommas(known)} known`;
