import { dirname } from "node:path";
import { memoize } from "../../base/lists.js";
import { isSameFile, shownPath } from "../../base/paths.js";
import { type Row, rowsOf } from "../../base/rows.js";
import { count, percent, withCommas } from "../../base/words.js";
import { logPaths } from "../../hosts/subagents/handler.js";
import { type Installation, inspect, obstacles } from "../../hosts/subagents/inspect.js";
import { readLog } from "../../hosts/subagents/log.js";
import { type TargetFlags, targetsFor } from "../../hosts/subagents/target.js";
import { CALL_COUNTS, type LogTotals, logTotals, type Totals } from "../../hosts/subagents/totals.js";
import { describeCause } from "../../model/reasons/obstacles.js";
import type { Report, Section } from "../../report/report.js";
import { quote } from "../../shell/edit.js";

const ADVICE = new Map([
  ["no-block", "the text for subagents is missing or empty; run hook install"],
  ["block-too-large", "the text for subagents is longer than --max-bytes"],
  ["not-installed", "the audit needs rtk-conform in the project or on PATH; or run hook install"],
  ["bad-setup", "RTK is not in the cache, or a config is faulty; run audit to see which"],
  ["timeout", "the audit ran out of time"],
]);

function installCommand(settings: string): string {
  if (settings === targetsFor({ user: true })[0].settings) return "rtk-conform hook install --user";
  return `rtk-conform hook install${settings === targetsFor({})[0].settings ? "" : ` --settings ${quote(settings)}`}`;
}

function installationSection({ settings, hooks, block, roles, rtk, problems }: Installation): Section {
  const size = block.sha256 ? `, ${count(block.bytes ?? 0, "byte")}, sha256 ${block.sha256.slice(0, 12)}` : "";
  const rows = rowsOf(
    ["hooks", hooks.join(", ")],
    ["block", `${block.intact ? "intact" : "not intact"}${size}`],
    rtk && ["from", `${block.source ? shownPath(block.source) : "rtk-conform itself"}, true of RTK ${rtk}`],
    ...roles.map(({ agentType, source }): Row => ["role", `${agentType} gets ${shownPath(source ?? "")}`]),
    ...problems.map((problem): Row => ["problem", problem, { tone: "bad", prose: true }]),
  );
  return { title: shownPath(settings), rows };
}

function totalsTable(log: LogTotals): string[][] {
  const row = (name: string, sum: Totals): string[] => [
    name,
    ...[sum.started, sum.delivered, sum.audited, ...CALL_COUNTS.map((key) => sum[key])].map(withCommas),
    percent(sum.missed, sum.calls - sum.unknown),
  ];
  const rows = log.byAgentType.map((sum) => row(sum.agentType, sum));
  return [
    ["agent type", "started", "got block", "audited", ...CALL_COUNTS, "miss rate"],
    ...(rows.length > 0
      ? [...rows, row("all with the block", log.withBlock), row("all without it", log.withoutBlock)]
      : []),
  ];
}

/** A row for each text that this project's subagents have had, so that a change of the text can be judged. */
function blocksTable({ byBlock }: LogTotals, installed: Installation[]): string[][] {
  const current = installed.flatMap(({ block, roles }) => [block, ...roles]).map(({ sha256 }) => sha256);
  return [
    ["block", "RTK", "since", "subagents", "calls", "missed", "miss rate"],
    ...byBlock.map(({ block, rtk, since, audited, calls, missed, unknown }) => [
      block ? `${block.slice(0, 12)}${current.includes(block) ? " (installed)" : ""}` : "none logged",
      rtk ?? "unknown",
      since.slice(0, 10),
      ...[audited, calls, missed].map(withCommas),
      percent(missed, calls - unknown),
    ]),
  ];
}

export async function status(_: string[], flags: TargetFlags): Promise<Report> {
  const targets = targetsFor(flags);
  const installed = targets.flatMap((target) => inspect(target) ?? []);
  const problems = installed.length > 0 ? obstacles(targets) : [];
  if (installed.length > 1)
    problems.push("the hooks are in several settings files, so subagents get the text more than once");
  const root = dirname(dirname(targetsFor({})[0].settings));
  const isHere = memoize((project: string) => isSameFile(project, root));
  const { entries, unreadable } = await readLog();
  const log = { path: logPaths()[1], unreadable, ...logTotals(entries, isHere) };
  const each = (
    label: string,
    counts: Record<string, number>,
    explain?: (name: string) => string | undefined,
  ): string[] =>
    Object.entries(counts).map(
      ([name, n]) => `${label} ${n}: ${[...new Set([name, explain?.(name) ?? name])].join(": ")}`,
    );
  const damaged = installed.filter((one) => one.problems.length > 0);
  return {
    heading: installed.length > 0 ? [] : ["The hooks are not installed: run rtk-conform hook install"],
    sections: [
      ...installed.map(installationSection),
      { entries: problems.map((title) => ({ level: "error", title, rows: [] })) },
      { table: totalsTable(log) },
      ...(log.byBlock.length > 0 ? [{ title: "In this project, by block", table: blocksTable(log, installed) }] : []),
      {
        lines: [
          ...each("missed", log.causes, describeCause),
          ...each("skipped", log.skipped),
          ...each("failed", log.failed, (reason) => ADVICE.get(reason)),
        ],
      },
    ],
    next: damaged.map(({ settings }) => `Run ${installCommand(settings)} again.`),
    verdict: `${count(log.firings, "hook run")} in ${shownPath(log.path)}${unreadable > 0 ? `, and ${count(unreadable, "unreadable line")}` : ""}`,
    ok: problems.length + damaged.length === 0,
    json: { installed, problems, log },
  };
}
