import type { Command } from "commander";
import { entriesFor } from "../base/checksums.js";
import { SetupError } from "../base/errors.js";
import { realPath } from "../base/paths.js";
import { readExact, readIfThere } from "../base/text-file.js";
import { type FileChange, writeFiles } from "../base/write-files.js";
import type { HandbookFile, Settings } from "../config/settings.js";
import { checkHandbook, checkLine, type HandbookReport, planMending } from "../handbook/check.js";
import { findDocuments } from "../handbook/discover.js";
import { DEFAULT_LABEL } from "../handbook/find.js";
import { generateLine } from "../handbook/line.js";
import { receiptOf } from "../handbook/receipt.js";
import { handbookJson, handbookMarkdown, handbookText } from "../report/handbook.js";
import { inert, inertJson, markdownText } from "../report/inert.js";
import { describeRtk, rtkJson, styleFor } from "../report/style.js";
import type { Rtk } from "../rtk/open.js";
import {
  addCommonFlags,
  type CommonFlags,
  examples,
  formatOption,
  mendCommand,
  wholeNumber,
  withRtk,
} from "./options.js";
import { print, printJson } from "./output.js";

interface Flags extends CommonFlags {
  write?: boolean;
  print?: boolean;
  label?: string;
  maxBytes?: number;
  checksums?: string;
  receipt?: string;
  format?: "text" | "json" | "markdown";
}

export function define(command: Command): void {
  addCommonFlags(command)
    .description(
      "Check the RTK line in FILES, or in those that rtk-conform.toml lists. With no files, print a true line.",
    )
    .argument("[files...]", "files, folders or globs")
    .option("--write", "replace the false sentences with true ones")
    .option("--print", "print a true line, even if rtk-conform.toml lists files")
    .option("--label <text>", `what the line starts with (default: "${DEFAULT_LABEL}")`)
    .option("--max-bytes <n>", "each file's budget in UTF-8 bytes", wholeNumber)
    .option("--checksums <file>", "a SHA256SUMS to verify, and to update with --write")
    .option("--receipt <file>", "record the evidence there, as JSON")
    .addOption(formatOption("markdown"))
    .addHelpText(
      "after",
      examples("handbook --rtk 0.50.0", "handbook AGENTS.md", "handbook AGENTS.md --rtk 1.1.0 --write"),
    )
    .action((args: string[], flags: Flags) => withRtk(flags, (rtk, settings) => run(args, flags, rtk, settings)));
}

/** A file keeps what the config file asks of it, except where a flag says otherwise. */
function filesFor(args: string[], flags: Flags, listed: HandbookFile[], label: string): HandbookFile[] {
  const configured = (path: string): HandbookFile => ({
    ...listed.find((file) => realPath(file.path) === realPath(path)),
    path,
  });
  const files = args.length > 0 ? findDocuments(args, label).map(configured) : listed;
  const { checksums } = flags;
  const summed = checksums
    ? files.filter(({ path }) => entriesFor(checksums, readExact(checksums), path).length > 0)
    : [];
  if (checksums && summed.length === 0) {
    throw new SetupError(`${checksums}: no entry for any file given; its names must be relative to its own folder`);
  }
  return files.map((file) => ({
    ...file,
    maxBytes: flags.maxBytes ?? file.maxBytes,
    checksums: summed.includes(file) ? checksums : file.checksums,
  }));
}

async function receiptChange(
  path: string,
  rtk: Rtk,
  report: HandbookReport,
  files: HandbookFile[],
): Promise<FileChange[]> {
  const inputs = [rtk.config?.path, ...files.flatMap((file) => [file.path, file.checksums, file.verbatimIn])];
  if (inputs.some((input) => input && realPath(input) === realPath(path))) {
    throw new SetupError(`${path}: the receipt would overwrite a file that is being checked; name another`);
  }
  return [{ path, before: readIfThere(path), after: `${inertJson(await receiptOf(rtk, report), 2)}\n` }];
}

async function run(args: string[], flags: Flags, rtk: Rtk, { handbook }: Settings): Promise<void> {
  const label = flags.label ?? handbook.label ?? DEFAULT_LABEL;
  if (!/[^\s:]/.test(label)) throw new SetupError("--label must not be empty");
  const prints = flags.print || args.length + handbook.files.length === 0;
  if (prints && (args.length > 0 || flags.write || flags.checksums !== undefined)) {
    const why = flags.print
      ? "--print takes no files, --write or --checksums"
      : "name the files that hold the line, or list them in rtk-conform.toml";
    throw new SetupError(why);
  }
  const files = prints ? [] : filesFor(args, flags, handbook.files, label);
  const report = prints
    ? await checkLine(rtk, await generateLine(rtk, { label, maxBytes: flags.maxBytes }), label)
    : await (flags.write ? planMending : checkHandbook)(rtk, files, label);
  const receipt = flags.receipt === undefined ? [] : await receiptChange(flags.receipt, rtk, report, files);
  writeFiles([...(flags.write ? report.changes : []), ...receipt]);

  const view = { version: rtk.version, mendWith: flags.write ? undefined : mendCommand(args, flags, rtk) };
  if (flags.json || flags.format === "json") {
    printJson({
      schema: 1,
      rtk: rtkJson(rtk),
      results: [],
      ...handbookJson(report),
      written: flags.write === true && report.changes.length > 0,
    });
  } else if (prints) {
    // Standard output holds the line alone, so that it can be appended to a file.
    process.stderr.write(`${describeRtk(rtk)}\n`);
    print(inert(report.line));
  } else if (flags.format === "markdown")
    print([markdownText(describeRtk(rtk)), "", ...handbookMarkdown(report, view)]);
  else print([describeRtk(rtk), ...handbookText(report, view, styleFor(process.stdout))]);
  process.exitCode = report.ok ? 0 : 1;
}
