import type { Group } from "../compare/groups.js";
import { needsAction, type Result } from "../compare/result.js";
import type { Input } from "../corpus/input.js";
import { quote } from "../shell/edit.js";
import { brief, inert, markdownCode, markdownText } from "./inert.js";
import { count, describeAnswer, fields, type Style } from "./style.js";

const LONGEST_QUOTED = 300;
const OTHER_PLACES = 3;

export const placeOf = (source: Input["source"]): string => (source ? inert(`${source.file}:${source.line}`) : "");

/** `flags` name the RTK. A long command is read from its file rather than quoted. */
export function reproduce({ command, source }: Pick<Result, "command" | "source">, flags: string): string {
  if (source && (command.length > LONGEST_QUOTED || command.includes("\0"))) {
    return inert(`rtk-conform test ${flags} ${source.file === "<stdin>" ? "-" : quote(source.file)}`);
  }
  return inert(`rtk-conform check ${flags} ${command.startsWith("-") ? "-- " : ""}${quote(command)}`);
}

/** The command, the three answers and the way to see them again, as inert rows. */
export function exampleRows({ result, finding }: Group["members"][number], flags: string): [string, string][] {
  const { command, predicted, handbook, actual, check } = result;
  const part = finding.span && command.slice(finding.span.start, finding.span.end);
  const rows: [string, string | false][] = [
    ["command", brief(command)],
    ["at", !!part && part !== command && brief(part, 80)],
    ["predicted", describeAnswer(predicted)],
    ["handbook", describeAnswer(handbook)],
    ["actual", describeAnswer(actual)],
    ["hook check", finding.kind === "surface-mismatch" && describeAnswer(check)],
    ["the line", finding.claim !== undefined && brief(finding.claim, 300)],
    ["reproduce", reproduce(result, flags)],
  ];
  return rows.filter((row): row is [string, string] => row[1] !== false);
}

function others({ members, examples }: Group): string {
  const rest = members.slice(examples.length);
  const places = rest
    .slice(0, OTHER_PLACES)
    .map(({ result }) => placeOf(result.source))
    .filter(Boolean);
  return rest.length === 0
    ? ""
    : `${count(rest.length, "more command")}${places.length > 0 ? `: ${places.join(", ")}${rest.length > places.length ? ", …" : ""}` : ""}`;
}

const label = ({ finding }: Group): string => `${finding.kind} [${finding.cause}]`;

const knownLine = (group: Group): string =>
  `${label(group)}, ${count(group.members.length, "command")}: ${group.finding.reason}`;

/** More warnings than this would bury the errors and the totals. */
const MOST_WARNINGS_IN_FULL = 5;

function warningLines(groups: Group[], { colors }: Style): string[] {
  const lines = groups.map((group) => {
    const { result } = group.members[0] as Group["members"][number];
    const more = group.members.length > 1 ? colors.dim(` (+${group.members.length - 1})`) : "";
    return `${result.source ? `${placeOf(result.source)}: ` : ""}${colors.yellow("warning")}: ${label(group)}: ${brief(result.command, 50)}${more}`;
  });
  return lines.length > 0 ? [...lines, colors.dim("--verbose shows each warning in full."), ""] : [];
}

/** Each group as a compiler's message. A known one takes a line, as does each of many warnings unless `verbose`. */
export function findingsText(groups: Group[], flags: string, style: Style, verbose = true): string[] {
  const { colors } = style;
  const warnings = groups.filter(({ finding }) => !finding.known && !needsAction(finding));
  const folded = verbose || warnings.length <= MOST_WARNINGS_IN_FULL ? [] : warnings;
  const open = groups
    .filter((group) => !group.finding.known && !folded.includes(group))
    .flatMap((group) => [
      ...group.examples.flatMap((example, index) => {
        const { severity, message } = example.finding;
        const place = placeOf(example.result.source);
        const paint = needsAction(example.finding) ? colors.red : colors.yellow;
        const also: [string, string][] =
          index === group.examples.length - 1 && others(group) ? [["also", others(group)]] : [];
        return [
          `${place && `${colors.bold(place)}: `}${paint(severity)}: ${label(group)}: ${brief(message, 300)}`,
          ...fields([...exampleRows(example, flags), ...also], style),
          "",
        ];
      }),
    ]);
  const known = groups
    .filter(({ finding }) => finding.known)
    .map((group) => `${colors.dim("known")}: ${inert(knownLine(group))}`);
  return [...warningLines(folded, style), ...open, ...known, ...(known.length > 0 ? [""] : [])];
}

export function findingsMarkdown(groups: Group[], flags: string): string[] {
  const open = groups
    .filter(({ finding }) => !finding.known)
    .flatMap((group) => [
      `### ${group.finding.severity}: ${group.finding.kind}, ${markdownCode(group.finding.cause)} (${group.members.length})`,
      "",
      ...group.examples.flatMap((example) => [
        `${example.result.source ? `${markdownCode(placeOf(example.result.source))}: ` : "Finding: "}${markdownText(brief(example.finding.message, 300))}`,
        "",
        ...exampleRows(example, flags).map(([name, value]) => `- ${name}: ${markdownCode(value)}`),
        "",
      ]),
    ]);
  const known = groups.filter(({ finding }) => finding.known).map((group) => `- ${markdownText(knownLine(group))}`);
  return [...open, ...(known.length > 0 ? ["### Known", "", ...known, ""] : [])];
}
