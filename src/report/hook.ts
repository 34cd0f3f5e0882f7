import { relative } from "node:path";
import type { Receipt, RunName } from "../hooks/probe.js";
import type { Installation } from "../hooks/status.js";
import { targetsFor } from "../hooks/target.js";
import type { LogTotals, Totals } from "../hooks/totals.js";
import { describeReason } from "../model/reasons.js";
import { quote } from "../shell/edit.js";
import { brief, inert } from "./inert.js";
import { count, fields, number, percent, type Style, table } from "./style.js";

export interface Status {
  installed: Installation[];
  problems: string[];
  log: LogTotals & { path: string; unreadable: number };
}

const ADVICE: Record<string, string> = {
  "no-block": "the block is missing or empty; run hook install",
  "block-too-large": "the block is over --max-bytes",
  "not-installed": "the audit needs rtk-conform in the project or on PATH; or run hook install",
  "bad-setup": "RTK is not in the cache, or a config is faulty; run audit to see which",
  timeout: "the audit ran out of time",
};

/** Relative, if it is below the current folder. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return inert(near.startsWith("..") ? path : near);
}

function flagsFor(settings: string): string {
  if (settings === targetsFor({ user: true })[0].settings) return " --user";
  return settings === targetsFor({})[0].settings ? "" : ` --settings ${inert(quote(settings))}`;
}

function installation({ settings, hooks, block, rtk, problems }: Installation, style: Style): string[] {
  const size = block.sha256 ? `, ${count(block.bytes ?? 0, "byte")}, sha256 ${block.sha256.slice(0, 12)}` : "";
  const rows: [string, string][] = [
    ["hooks", hooks.join(", ")],
    ["block", `${block.intact ? "intact" : "not intact"}${size}`],
    ...(rtk
      ? [
          ["from", `${block.source ? shownPath(block.source) : "the generated line"}, true of RTK ${inert(rtk)}`] as [
            string,
            string,
          ],
        ]
      : []),
    ...problems.map((problem): [string, string] => ["problem", style.colors.red(problem)]),
    ...(problems.length > 0
      ? [["mend it", `run rtk-conform hook install${flagsFor(settings)} again`] as [string, string]]
      : []),
  ];
  return [style.colors.bold(shownPath(settings)), ...fields(rows, style), ""];
}

function totals(log: LogTotals, { colors }: Style): string[] {
  if (log.byAgentType.length === 0) return [];
  const row = (
    name: string,
    { started, delivered, audited, calls, rewritten, missed, broken, unknown }: Totals,
  ): string[] => [
    brief(name, 40),
    ...[started, delivered, audited, calls, rewritten, missed, broken, unknown].map(number),
    percent(missed, calls - unknown),
  ];
  const [head = "", ...body] = table([
    ["agent type", "started", "got block", "audited", "calls", "rewritten", "missed", "broken", "unknown", "miss rate"],
    ...log.byAgentType.map((sum) => row(sum.agentType, sum)),
    row("all with the block", log.withBlock),
    row("all without it", log.withoutBlock),
  ]);
  return [colors.bold(head), ...body, ""];
}

export function statusText({ installed, problems, log }: Status, style: Style): string[] {
  const each = (
    label: string,
    counts: Record<string, number>,
    explain: (name: string) => string | undefined,
  ): string[] =>
    Object.entries(counts).map(([name, n]) =>
      inert(`${label} ${n}: ${[name, explain(name)].filter(Boolean).join(": ")}`),
    );
  return [
    ...installed.flatMap((one) => installation(one, style)),
    ...problems.flatMap((problem) => [style.colors.red(inert(problem)), ""]),
    ...totals(log, style),
    ...each("missed", log.causes, (cause) => (describeReason(cause) === cause ? undefined : describeReason(cause))),
    ...each("skipped", log.skipped, () => undefined),
    ...each("failed", log.failed, (reason) => (Object.hasOwn(ADVICE, reason) ? ADVICE[reason] : undefined)),
    `${count(log.firings, "firing")} in ${shownPath(log.path)}${log.unreadable > 0 ? `, and ${count(log.unreadable, "unreadable line")}` : ""}`,
  ];
}

const CLAIMS: Record<RunName, string> = {
  "with-hook": "with the hook, the block reaches the subagent and not the parent",
  "without-hook": "without the hook, it does not arrive",
  blind: "a blind- subagent does not get it: the hook runs and skips",
};

export const probeText = ({ claudeCode, block, runs }: Receipt, receiptPath: string, style: Style): string[] => [
  `Claude Code ${claudeCode ?? "of unknown version"}, a block of ${count(block.bytes, "byte")} (sha256 ${block.sha256.slice(0, 12)})`,
  ...runs.flatMap(({ name, passed, subagent, parent, logged }) => {
    if (passed) return [`${style.colors.green("ok")}    ${CLAIMS[name]}`];
    const got = (seen: boolean): string => (seen ? "got the block" : "did not get the block");
    return [
      `${style.colors.red("FAIL")}  ${CLAIMS[name]}`,
      ...fields(
        [
          ["subagent", got(subagent)],
          ["parent", got(parent)],
          ["hook's log", inert(logged ?? "nothing")],
        ],
        style,
      ),
    ];
  }),
  `Receipt: ${shownPath(receiptPath)}`,
];
