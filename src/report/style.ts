import picocolors from "picocolors";
import type { Rtk } from "../rtk/open.js";
import type { Expectation, Reply } from "../rtk/reply.js";
import { brief, inert } from "./inert.js";

export type Colors = ReturnType<typeof picocolors.createColors>;

export interface Style {
  colors: Colors;
  /** The terminal's columns, or Infinity. */
  width: number;
}

export const PLAIN: Style = { colors: picocolors.createColors(false), width: Number.POSITIVE_INFINITY };

export function styleFor(stream: NodeJS.WriteStream): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colored = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb");
  return { colors: picocolors.createColors(colored), width: (stream.isTTY && stream.columns) || PLAIN.width };
}

export const number = (n: number): string => n.toLocaleString("en-US");

export const count = (n: number, noun: string, plural = `${noun}s`): string =>
  `${number(n)} ${n === 1 ? noun : plural}`;

/** Rounded down, so that 100% means all. */
export const percent = (part: number, whole: number): string =>
  whole === 0 ? "-" : `${Math.floor((part / whole) * 10_000 + 1e-9) / 100}%`;

/** The line with which every report says which binary it used. */
export function describeRtk({ version, origin, sha256, config, agent }: Rtk): string {
  const setting = `${config ? `config ${config.path}` : "default config"}${agent === "claude" ? "" : `, hook ${agent}`}`;
  return inert(`RTK ${version} (${origin}, sha256 ${sha256.slice(0, 12)}, ${setting})`);
}

/** The `rtk` member of every JSON document. */
export const rtkJson = ({ version, sha256, agent, config }: Rtk): object => ({
  version,
  sha256,
  agent,
  configSha256: config?.sha256 ?? null,
});

export function describeAnswer(answer: Reply | Expectation | null, width?: number): string {
  if (!answer) return "not asked";
  if (answer.kind === "rewritten") return brief(answer.text, width);
  return answer.kind === "unsure" ? `unsure: ${inert(answer.reason)}` : answer.kind;
}

/** Indented `label  value` lines, as under a compiler's message. Values must be inert already. */
export function fields(rows: [label: string, value: string][], { colors }: Style): string[] {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, value]) => `  ${colors.dim(label.padEnd(width))}  ${value}`);
}

/** Columns of plain text: the first flush left, the rest flush right. */
export function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i] ?? 0) : cell.padStart(widths[i] ?? 0))).join("  "),
  );
}

export const markdownTable = ([head = [], ...rows]: string[][]): string[] =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
