import { logPaths } from "../hooks/handler.js";
import { readLog } from "../hooks/log.js";
import { inspect, obstacles } from "../hooks/status.js";
import { type TargetFlags, targetsFor } from "../hooks/target.js";
import { logTotals } from "../hooks/totals.js";
import { type Status, statusText } from "../report/hook.js";
import { styleFor } from "../report/style.js";
import { print, printJson } from "./output.js";

export async function status(flags: TargetFlags & { json?: boolean }): Promise<void> {
  const targets = targetsFor(flags);
  const installed = targets.flatMap((target) => inspect(target) ?? []);
  const problems = installed.length > 0 ? obstacles(targets) : [];
  if (installed.length > 1)
    problems.push("the hooks are in several settings files, so subagents get the block more than once");
  const { entries, unreadable } = await readLog();
  const report: Status = { installed, problems, log: { path: logPaths()[1], unreadable, ...logTotals(entries) } };
  if (flags.json) printJson({ schema: 1, ...report });
  else
    print([
      ...(installed.length > 0 ? [] : ["The hooks are not installed: run rtk-conform hook install", ""]),
      ...statusText(report, styleFor(process.stdout)),
    ]);
  process.exitCode = [report, ...installed].some(({ problems }) => problems.length > 0) ? 1 : 0;
}
