import { entriesFor } from "../../base/checksums.js";
import { SetupError } from "../../base/errors.js";
import { safeJson } from "../../base/escape.js";
import { isSameFile } from "../../base/paths.js";
import { readExact, readIfThere } from "../../base/text-file.js";
import { type FileChange, writeFiles } from "../../base/write-files.js";
import type { HandbookFile } from "../../config/settings.js";
import { probeSubject } from "../../engine/observe.js";
import { checkHandbook, checkLine, type HandbookResult, planMending } from "../../handbook/check-files.js";
import { generateLine } from "../../handbook/edit/generate-line.js";
import { findDocuments } from "../../handbook/read/discover.js";
import { DEFAULT_LABEL } from "../../handbook/read/find-copies.js";
import type { Report } from "../../report/report.js";
import { rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import type { CommonFlags, Session } from "../session.js";
import { handbookReport, mendCommand } from "./handbook-report.js";
import { receiptOf } from "./receipt.js";

export interface HandbookFlags extends CommonFlags {
  write?: boolean;
  print?: boolean;
  label?: string;
  maxBytes?: number;
  checksums?: string;
  receipt?: string;
}

/** A file keeps what the config file asks of it, except where a flag says otherwise. */
function filesFor(args: string[], flags: HandbookFlags, listed: HandbookFile[], label: string): HandbookFile[] {
  const configured = (path: string): HandbookFile => ({
    ...listed.find((file) => isSameFile(file.path, path)),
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
  report: HandbookResult,
  files: HandbookFile[],
): Promise<FileChange[]> {
  const { config, pipeline, permissions } = rtk.environment;
  const inputs = [
    ...[config, pipeline, ...(permissions?.files ?? [])].map((file) => file?.path),
    ...files.flatMap((file) => [file.path, file.checksums, file.verbatimIn]),
  ];
  if (inputs.some((input) => input && isSameFile(input, path))) {
    throw new SetupError(`${path}: the receipt would overwrite a file that is being checked; name another`);
  }
  return [{ path, before: readIfThere(path), after: `${safeJson(await receiptOf(rtk, report), 2)}\n` }];
}

export async function handbook(args: string[], flags: HandbookFlags, session: Session): Promise<Report> {
  const { handbook } = session.settings;
  const label = flags.label ?? handbook.label ?? DEFAULT_LABEL;
  if (!/[^\s:]/.test(label)) throw new SetupError("--label must not be empty");
  const prints = flags.print || args.length + handbook.files.length === 0;
  if (prints && (args.length > 0 || flags.write || flags.checksums !== undefined)) {
    const why = flags.print
      ? "--print takes no files, --write or --checksums"
      : "name the files that hold the line, or list them in rtk-conform.toml";
    throw new SetupError(why);
  }
  const rtk = await session.open();
  const subject = probeSubject(rtk);
  const files = prints ? [] : filesFor(args, flags, handbook.files, label);
  const result = prints
    ? await checkLine(subject, await generateLine(subject, { label, maxBytes: flags.maxBytes }), label)
    : await (flags.write ? planMending : checkHandbook)(subject, files, label);
  const receipt = flags.receipt === undefined ? [] : await receiptChange(flags.receipt, rtk, result, files);
  writeFiles([...(flags.write ? result.changes : []), ...receipt]);

  const report = handbookReport(result, rtk, flags.write ? undefined : mendCommand(args, flags, rtk));
  const written = flags.write === true && result.changes.length > 0;
  return {
    ...report,
    json: { rtk: rtkJson(rtk), results: [], ...report.json, written },
    plain: prints ? result.line : undefined,
  };
}
