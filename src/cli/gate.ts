import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Command, Option } from "commander";
import { isVersion, type Settings } from "../config/settings.js";
import { type Input, isPrivate } from "../corpus/input.js";
import { readCorpus } from "../corpus/read.js";
import { groupBreaks } from "../gate/changes.js";
import { tryExclusions } from "../gate/exclusions.js";
import { builtInInputs, type Comparison, compareReleases, type GateOptions, replayLock } from "../gate/gate.js";
import { formatLock, LOCK_NAME, type Lock, readLock, requireSameSetting, writeLock } from "../gate/lock.js";
import { claimAbout } from "../handbook/rule.js";
import { type GateReport, gateAnnotations, gateJson, gateMarkdown, gatePasses, gateText } from "../report/gate.js";
import { publishToGitHub } from "../report/github.js";
import { count, describeRtk, rtkJson, styleFor } from "../report/style.js";
import { openRtk, type Rtk } from "../rtk/open.js";
import { loadClassifier } from "../shell/classify.js";
import { quote } from "../shell/edit.js";
import { fitMemoryTo } from "./memory.js";
import {
  addCommonFlags,
  type CommonFlags,
  examples,
  formatOption,
  mendCommand,
  rtkOptions,
  sameRtkFlags,
  withRtk,
} from "./options.js";
import { annotate, print, printJsonRows } from "./output.js";
import { startProgress } from "./progress.js";
import { handbookVoice } from "./rule.js";

interface Flags extends CommonFlags {
  from?: string;
  lock?: string;
  update?: boolean;
  format?: string;
}

interface Run {
  rtk: Rtk;
  settings: Settings;
  flags: Flags;
  inputs: Input[];
  options: GateOptions;
}

type Outcome = Comparison & Pick<GateReport, "from" | "updated" | "notes" | "next">;

export function define(command: Command): void {
  addCommonFlags(command)
    .description("Compare --rtk with another release or with the lock file, on the built-in commands and FILES.")
    .argument("[files...]", "case files, JSON Lines or transcripts: as files, folders, globs or - for standard input")
    .addOption(
      new Option("--from <version|path>", "the RTK to compare with, instead of the lock").conflicts(["update", "lock"]),
    )
    .option("--lock <file>", `the lock file (default: ${LOCK_NAME}, beside the config file)`)
    .option("--update", "accept this RTK's answers, and write them to the lock")
    .addOption(formatOption("markdown"))
    .addHelpText("after", examples("gate --from 0.50.0 --rtk 0.51.0 ~/.claude/projects", "gate --rtk 0.51.0 --update"))
    .action(gate);
}

async function againstRelease({ rtk, settings, flags, inputs, options }: Run): Promise<Outcome> {
  const old = await openRtk({ ...rtkOptions(flags, settings), rtk: flags.from });
  const comparison = await compareReleases(old, rtk, inputs, options).finally(() => old.close());
  const next = `To see why a command changed: rtk-conform check --rtk ${quote(flags.from ?? "")} ${sameRtkFlags(rtk)} COMMAND`;
  return { ...comparison, from: { name: describeRtk(old), rtk: rtkJson(old) }, updated: null, notes: [], next };
}

const lockPath = ({ flags, settings }: Run): string =>
  flags.lock ?? settings.lock ?? join(dirname(settings.file ?? "."), LOCK_NAME);

const sideOf = ({ path, rtk }: Lock): Outcome["from"] => ({
  name: `RTK ${rtk.version} (${path}, sha256 ${rtk.sha256.slice(0, 12)})`,
  rtk,
});

async function againstLock(run: Run): Promise<Outcome> {
  const { rtk, flags, inputs, options } = run;
  const lock = readLock(lockPath(run));
  requireSameSetting(lock, rtk);
  const locked = new Set(lock.answers.map(({ command }) => command));
  const unlocked = new Set(inputs.map(({ command }) => command).filter((command) => !locked.has(command))).size;
  const notes =
    unlocked > 0
      ? [
          `Not compared: ${count(unlocked, "command")} of FILES that the lock lacks. Use --from ${lock.rtk.version}, or add them with --update.`,
        ]
      : [];
  const next = `To accept the change: rtk-conform gate ${sameRtkFlags(rtk)}${flags.lock ? ` --lock ${quote(flags.lock)}` : ""} --update`;
  return { ...(await replayLock(lock, rtk, [], options)), from: sideOf(lock), updated: null, notes, next };
}

async function updateLock(run: Run): Promise<Outcome> {
  const { rtk, settings, inputs, options } = run;
  const path = lockPath(run);
  const lock = existsSync(path) ? readLock(path) : null;
  const { answers, ...comparison } = await replayLock(lock, rtk, [...(await builtInInputs()), ...inputs], options);
  writeLock(path, formatLock(rtk, answers));
  const secret = inputs.filter(isPrivate).length;
  const stale = settings.rtk && isVersion(settings.rtk) && settings.rtk.replace(/^v/, "") !== rtk.version;
  const notes = [
    ...(secret > 0
      ? [`Left out: ${count(secret, "command")} from transcripts and shell histories, which never enter the lock.`]
      : []),
    ...(stale ? [`${settings.file} still says rtk = "${settings.rtk}"; change it to "${rtk.version}".`] : []),
  ];
  return { ...comparison, from: lock && sideOf(lock), updated: path, notes, next: "" };
}

async function gate(files: string[], flags: Flags): Promise<void> {
  const { inputs, skipped } = files.length > 0 ? await readCorpus(files) : { inputs: [], skipped: 0 };
  fitMemoryTo(inputs.length);
  await withRtk(flags, async (rtk, settings) => {
    const { rule } = await handbookVoice(settings);
    // These come first, so that a fault in them leaves the lock as it was.
    const [exclusions, handbook] = await Promise.all([tryExclusions(rtk), checkConfiguredHandbook(rtk, settings)]);
    const progress = startProgress();
    const compare = flags.from !== undefined ? againstRelease : flags.update ? updateLock : againstLock;
    const outcome = await compare({
      rtk,
      settings,
      flags,
      inputs,
      options: { exact: flags.exact, onProgress: progress.update },
    }).finally(progress.clear);
    const report: GateReport = {
      ...outcome,
      rtk,
      claimOf: ({ construct }) => construct && claimAbout(rule, construct),
      breaks: groupBreaks(outcome.changes, await loadClassifier(), rtk.config),
      exclusions,
      handbook,
      notes: [
        ...outcome.notes,
        ...(skipped > 0 ? [`Skipped ${count(skipped, "transcript line")} that could not be read.`] : []),
      ],
    };
    const annotations = publishToGitHub(
      () => gateAnnotations(report),
      () => gateMarkdown(report),
    );
    const format = flags.json ? "json" : flags.format;
    if (format === "json") await printJsonRows(gateJson(report), "changes", report.changes);
    else print(format === "markdown" ? gateMarkdown(report) : gateText(report, styleFor(process.stdout)));
    annotate(annotations);
    process.exitCode = gatePasses(report) ? 0 : 1;
  });
}

async function checkConfiguredHandbook(
  rtk: Rtk,
  { handbook: { files, label } }: Settings,
): Promise<GateReport["handbook"]> {
  if (files.length === 0) return null;
  const [{ checkHandbook }, { handbookJson, handbookMarkdown, handbookProblems }] = await Promise.all([
    import("../handbook/check.js"),
    import("../report/handbook.js"),
  ]);
  const report = await checkHandbook(rtk, files, label);
  const view = { version: rtk.version, mendWith: mendCommand([], {}, rtk) };
  return {
    ok: report.ok,
    text: (style) => handbookProblems(report, view, style),
    markdown: () => handbookMarkdown(report, view),
    json: handbookJson(report),
  };
}
