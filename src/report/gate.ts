import type { Behaviour } from "../gate/behaviours.js";
import type { BreakGroup, Change } from "../gate/changes.js";
import type { ExclusionReport } from "../gate/exclusions.js";
import type { Comparison } from "../gate/gate.js";
import type { Rtk } from "../rtk/open.js";
import type { Annotation } from "./github.js";
import { brief, inert, markdownCode, markdownText } from "./inert.js";
import { count, describeRtk, fields, number, rtkJson, type Style } from "./style.js";
import { describeEvidence } from "./test.js";

export interface GateReport extends Comparison {
  rtk: Rtk;
  /** The old side: its words in a report, and its JSON. Null for a first lock. */
  from: { name: string; rtk: object } | null;
  /** The handbook's sentence that a behaviour touches. */
  claimOf(behaviour: Behaviour): string | null;
  breaks: BreakGroup[];
  exclusions: ExclusionReport[];
  handbook: { ok: boolean; text(style: Style): string[]; markdown(): string[]; json: object } | null;
  /** The lock that was written. */
  updated: string | null;
  notes: string[];
  /** What to do about a change. */
  next: string;
}

/** A heading, and rows of inert text under it. */
interface Section {
  tone: "green" | "red" | "yellow";
  word: string;
  title: string;
  rows: [string, string][];
  example?: Change;
}

const TONES = { gained: "green", lost: "red", changed: "yellow" } as const;
const MOST_ESCAPES = 6;

function changeSection(
  tone: Section["tone"],
  word: string,
  title: string,
  changes: Change[],
  more: Section["rows"] = [],
): Section {
  const [example] = changes as [Change];
  const side = (name: "before" | "after"): [string, string] => [
    name,
    example.denied === name ? "denied" : brief(example[name] ?? "unchanged"),
  ];
  return {
    tone,
    word,
    title: `${title} (${count(changes.length, "command")})`,
    rows: [["example", brief(example.command)], side("before"), side("after"), ...more],
    example,
  };
}

function exclusionSection({ pattern, line, witness, escapes }: ExclusionReport, { config }: Rtk): Section[] {
  const name = `"${pattern}" at ${config?.path}:${line}`;
  if (witness === null)
    return [
      {
        tone: "yellow",
        word: "note",
        title: `no command was found that RTK rewrites and ${name} excludes, so it was not tried`,
        rows: [],
      },
    ];
  const rows = escapes.slice(0, MOST_ESCAPES).map(({ command }): [string, string] => ["escapes", brief(command)]);
  return rows.length === 0
    ? []
    : [
        {
          tone: "yellow",
          word: "warning",
          title: `${count(escapes.length, "spelling")} of an excluded command ${escapes.length === 1 ? "escapes" : "escape"} ${name}`,
          rows: [["excluded", brief(witness)], ...rows],
        },
      ];
}

function sectionsOf(report: GateReport): Section[] {
  const { behaviours, checkChanges, breaks, exclusions, rtk } = report;
  return [
    ...behaviours.map((behaviour) => {
      const claim = report.claimOf(behaviour);
      return changeSection(TONES[behaviour.kind], behaviour.kind, behaviour.title, behaviour.changes, [
        ...behaviour.examples.slice(1).map(({ command }): [string, string] => ["also", brief(command, 100)]),
        ...(claim ? [["handbook", brief(claim, 300)] as [string, string]] : []),
      ]);
    }),
    ...(checkChanges.length > 0
      ? [changeSection("yellow", "hook check", "its answers changed, and not just with the hook's", checkChanges)]
      : []),
    ...breaks.map(({ kind, cause, changes }) =>
      changeSection(kind === "mended" ? "green" : "red", kind, cause, changes),
    ),
    ...exclusions.flatMap((exclusion) => exclusionSection(exclusion, rtk)),
  ];
}

export const gatePasses = ({ changes, checkChanges, handbook, updated }: GateReport): boolean =>
  (updated !== null || changes.length + checkChanges.length === 0) && handbook?.ok !== false;

function verdict(report: GateReport): string {
  const { changes, checkChanges, behaviours, compared, handbook, updated, from } = report;
  const parts = [
    changes.length > 0 &&
      `${number(changes.length)} of ${count(compared, "command")} changed, in ${count(behaviours.length, "behaviour")}`,
    changes.length === 0 && from && `no change in the hook's answers to ${count(compared, "command")}`,
    checkChanges.length > 0 && `hook check changed on ${number(checkChanges.length)}`,
    updated && `wrote ${count(compared, "answer")} to ${updated}`,
    handbook && (handbook.ok ? "the handbook holds" : "the handbook does not hold"),
  ];
  return `${gatePasses(report) ? "OK" : "FAIL"}: ${parts.filter(Boolean).join("; ")}`;
}

const footnotes = (report: GateReport): string[] => [
  ...report.notes,
  `Answers: ${describeEvidence(report.evidence)}.`,
  ...(report.updated === null && report.changes.length + report.checkChanges.length > 0 ? [report.next] : []),
];

export function gateText(report: GateReport, style: Style): string[] {
  const { colors } = style;
  return [
    ...(report.from
      ? [`from ${inert(report.from.name)}`, `to   ${describeRtk(report.rtk)}`]
      : [describeRtk(report.rtk)]),
    "",
    ...sectionsOf(report).flatMap(({ tone, word, title, rows }) => [
      `${colors[tone](word)}: ${colors.bold(inert(title))}`,
      ...fields(rows, style),
      "",
    ]),
    ...(report.handbook?.ok === false ? [...report.handbook.text(style), ""] : []),
    ...footnotes(report).map(inert),
    colors[gatePasses(report) ? "green" : "red"](inert(verdict(report))),
  ];
}

export const gateMarkdown = (report: GateReport): string[] => [
  `## rtk-conform gate: ${markdownText(verdict(report))}`,
  "",
  markdownText(`${report.from ? `From ${report.from.name} to ` : ""}${describeRtk(report.rtk)}.`),
  "",
  ...sectionsOf(report).flatMap(({ word, title, rows }) => [
    `### ${word}: ${markdownText(title)}`,
    "",
    ...rows.map(([name, value]) => `- ${name}: ${markdownCode(value)}`),
    "",
  ]),
  ...(report.handbook?.ok === false ? [...report.handbook.markdown(), ""] : []),
  ...footnotes(report).flatMap((note) => [markdownText(note), ""]),
];

export const gateAnnotations = (report: GateReport): Annotation[] => [
  ...(report.handbook?.ok === false
    ? [{ level: "error" as const, title: "handbook", message: "The RTK line does not hold for this release." }]
    : []),
  ...sectionsOf(report).map(
    ({ word, title, rows, example }): Annotation => ({
      level: example ? (report.updated === null && word !== "mended" ? "error" : "notice") : "warning",
      title: `${word}: ${brief(title)}`,
      message: rows.map(([name, value]) => `${name}: ${value}`).join("; ") || title,
      source: example?.source,
    }),
  ),
];

/** The JSON document, less its `changes`. */
export function gateJson(report: GateReport): object {
  const { rtk, from, compared, evidence, behaviours, checkChanges, breaks, exclusions, handbook, updated, notes } =
    report;
  return {
    schema: 1,
    rtk: rtkJson(rtk),
    from: from?.rtk ?? null,
    summary: { commands: compared, changed: report.changes.length, evidence, updated, notes },
    results: [],
    behaviours: behaviours.map((behaviour) => {
      const { cause, kind, title, changes } = behaviour;
      return { cause, kind, title, count: changes.length, example: changes[0], claim: report.claimOf(behaviour) };
    }),
    breaks: breaks.map(({ kind, cause, changes }) => ({ kind, cause, count: changes.length, example: changes[0] })),
    checkChanges,
    exclusions,
    handbook: handbook?.json ?? null,
  };
}
