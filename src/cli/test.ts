import type { Command } from "commander";
import { builtInCasesFor } from "../compare/built-in.js";
import { compareCommands } from "../compare/compare.js";
import { findFixed, groupFindings } from "../compare/groups.js";
import { byTopic, tally } from "../compare/summary.js";
import { readCorpus } from "../corpus/read.js";
import { findingAnnotations, publishToGitHub } from "../report/github.js";
import { testJunit } from "../report/junit.js";
import { styleFor } from "../report/style.js";
import { type TestReport, testJson, testMarkdown, testText } from "../report/test.js";
import { fitMemoryTo } from "./memory.js";
import { addCommonFlags, type CommonFlags, examples, formatOption, sameRtkFlags, withRtk } from "./options.js";
import { annotate, print, printJsonRows, printLines } from "./output.js";
import { startProgress } from "./progress.js";
import { handbookVoice } from "./rule.js";

export function define(command: Command): void {
  addCommonFlags(command)
    .description("Compare what RTK does with the prediction and the handbook rule, on FILES or the built-in cases.")
    .argument("[files...]", "case files, JSON Lines or transcripts: as files, folders, globs or - for standard input")
    .addOption(formatOption("markdown", "junit"))
    .option("--verbose", "show every warning in full, however many there are")
    .addHelpText("after", examples("test --rtk 0.50.0", "test --format junit cases/ history.jsonl"))
    .action(test);
}

async function test(files: string[], flags: CommonFlags & { format?: string; verbose?: boolean }): Promise<void> {
  const corpus = files.length > 0 ? await readCorpus(files) : undefined;
  await withRtk(flags, async (rtk, settings) => {
    const { inputs, skipped } = corpus ?? { inputs: await builtInCasesFor(rtk), skipped: 0 };
    fitMemoryTo(inputs.length);
    const { known } = settings;
    const { rule, name } = await handbookVoice(settings);
    const progress = startProgress();
    const results = await compareCommands(rtk, inputs, {
      exact: flags.exact,
      rule,
      known,
      onProgress: progress.update,
    }).finally(progress.clear);
    const report: TestReport = {
      rtk,
      flags: sameRtkFlags(rtk),
      rule: name,
      topics: byTopic(inputs, results),
      total: tally(results),
      groups: groupFindings(results),
      fixed: findFixed(inputs, results, known),
      skipped,
    };
    const annotations = publishToGitHub(
      () => findingAnnotations(report.groups),
      () => testMarkdown(report),
    );
    const format = flags.json ? "json" : flags.format;
    if (format === "json") await printJsonRows(testJson(report), "results", results);
    else if (format === "junit") await printLines(testJunit(report));
    else
      print(format === "markdown" ? testMarkdown(report) : testText(report, styleFor(process.stdout), flags.verbose));
    annotate(annotations);
    process.exitCode = report.total.errors > 0 ? 1 : 0;
  });
}
