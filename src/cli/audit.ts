import type { Command } from "commander";
import { hearCalls } from "../audit/hear.js";
import { findHistory } from "../audit/history.js";
import { examplesOf, summarize } from "../audit/summary.js";
import { needsAction } from "../compare/result.js";
import { auditJson, auditText } from "../report/audit.js";
import { styleFor } from "../report/style.js";
import { fitMemoryTo } from "./memory.js";
import { addCommonFlags, type CommonFlags, examples, withRtk } from "./options.js";
import { print, printJson } from "./output.js";
import { startProgress } from "./progress.js";
import { handbookVoice } from "./rule.js";

export function define(command: Command): void {
  addCommonFlags(command)
    .description("Tell what RTK rewrites, misses and breaks in the transcripts of Claude Code and Codex.")
    .argument("[paths...]", "transcripts, as files, folders, globs or - for standard input (default: your own)")
    .option("--counts-only", "show no command, since transcripts hold secrets")
    .addHelpText("after", examples("audit", "audit --counts-only --json ~/.claude/projects"))
    .action(audit);
}

async function audit(paths: string[], flags: CommonFlags & { countsOnly?: boolean }): Promise<void> {
  const { exact, countsOnly = false } = flags;
  const history = await findHistory(paths);
  fitMemoryTo(history.calls.length);
  await withRtk(flags, async (rtk, settings) => {
    const { rule, name } = await handbookVoice(settings);
    const progress = startProgress();
    const options = { exact, rule, known: settings.known, confirm: false, onProgress: progress.update };
    const summary = summarize(await hearCalls(rtk, history.calls, options, examplesOf).finally(progress.clear));
    const report = { rtk, rule: name, history, summary, countsOnly };
    if (flags.json) printJson(auditJson(report));
    else print(auditText(report, styleFor(process.stdout)));
    process.exitCode = summary.findings.some(({ finding }) => needsAction(finding)) ? 1 : 0;
  });
}
