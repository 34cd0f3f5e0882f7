import { entriesFor } from "../../base/checksums.js";
import { SetupError } from "../../base/errors.js";
import { safeJson } from "../../base/escape.js";
import { isInside, isSameFile } from "../../base/paths.js";
import { readExact, readIfThere } from "../../base/text-file.js";
import { isPersonalFile } from "../../base/trust.js";
import type { FileChange } from "../../base/write-files.js";
import type { HandbookFile } from "../../handbook/documents.js";
import { generateParagraph } from "../../handbook/edit/generate-paragraph.js";
import { generateGuide } from "../../handbook/guide/generate-guide.js";
import { DEFAULT_LABEL } from "../../handbook/read/find-copies.js";
import type { HandbookResult } from "../../handbook/result.js";
import { checkHandbook, checkParagraph, planAdding, planMending } from "../../observe/documents/index.js";
import { checkEveryCopy, type InstalledCopy, installedCopies } from "../../observe/documents/installed-copies.js";
import { receiptOf } from "../../observe/documents/receipt.js";
import { handbookReport, mendCommand } from "../../report/handbook.js";
import type { Report } from "../../report/report.js";
import { rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import { findDocuments } from "../../subjects/project/documents.js";
import { unlistedGuides } from "../../subjects/project/project.js";
import { checkedDocuments, handbookOptions, respondentsFor } from "../documents.js";
import type { CommonFlags, Session } from "../session.js";

export interface HandbookFlags extends CommonFlags {
  write?: boolean;
  print?: boolean;
  guide?: boolean;
  add?: string;
  wholeFile?: boolean;
  label?: string;
  maxBytes?: number;
  checksums?: string;
  receipt?: string;
}

/** A file keeps what the config file asks of it, except where a flag says otherwise. */
function filesFor(paths: string[], flags: HandbookFlags, listed: HandbookFile[]): HandbookFile[] {
  const configured = (path: string): HandbookFile => ({
    ...listed.find((file) => isSameFile(file.path, path)),
    path,
  });
  const files = paths.length > 0 ? paths.map(configured) : listed;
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
    ...[config, ...(pipeline ?? []), ...(permissions?.files ?? [])].map((file) => file?.path),
    ...files.flatMap((file) => [file.path, file.checksums, file.verbatimIn]),
  ];
  if (inputs.some((input) => input && isSameFile(input, path))) {
    throw new SetupError(`${path}: the receipt would overwrite a file that is being checked; name another`);
  }
  // An installed block is left out, so that a receipt is the same with and without the hooks.
  const listed = report.files.filter((checked) => files.some((file) => isSameFile(file.path, checked.path)));
  const receipt = await receiptOf(rtk, { ...report, files: listed });
  return [{ path, before: readIfThere(path), after: `${safeJson(receipt, 2)}\n` }];
}

const NO_FILES = "name the files that mention RTK, or list them in rtk-conform.toml";

/** Of the installed blocks, those that lie in a named folder or come from a named file. With no names, all. */
const copiesFor = (args: string[], files: HandbookFile[]): InstalledCopy[] =>
  installedCopies().filter(
    ({ path, source }) =>
      args.length === 0 ||
      args.some((arg) => isInside(arg, path)) ||
      files.some((file) => source && isSameFile(file.path, source)),
  );

/** With no file to check or to add to, `handbook` prints the RTK paragraph or the guide. */
function isPrinting(args: string[], flags: HandbookFlags, listed: HandbookFile[]): boolean {
  if (flags.add !== undefined && args.length > 0) throw new SetupError("--add takes one file, and no others");
  const prints =
    flags.print || ((flags.guide || (args.length + listed.length === 0 && !flags.write)) && flags.add === undefined);
  if (!prints || (args.length === 0 && !flags.write && flags.checksums === undefined)) return prints;
  if (flags.guide)
    throw new SetupError(
      "--guide prints the guide, or puts it into a file with --add FILE; to check or renew one, leave out --guide",
    );
  throw new SetupError(flags.print ? "--print takes no files, --write or --checksums" : NO_FILES);
}

export async function handbook(args: string[], flags: HandbookFlags, session: Session): Promise<Report> {
  const { handbook } = session.settings;
  const { label = handbook.label ?? DEFAULT_LABEL, wholeFile = handbook.wholeFile, add, maxBytes, guide } = flags;
  if (!/[^\s:]/.test(label)) throw new SetupError("--label must not be empty");
  const prints = isPrinting(args, flags, handbook.files);
  const rtk = await session.open();
  const respondents = await respondentsFor(rtk, session);
  const [subject, options] = [
    add === undefined || isPersonalFile(add) ? respondents.own : respondents.shared,
    { ...handbookOptions(session), label, wholeFile, guide },
  ];
  const paths = add !== undefined ? [add] : args.length > 0 ? await findDocuments(args, label) : [];
  const files = prints ? [] : filesFor(paths, flags, handbook.files);
  const guides = prints || paths.length > 0 ? [] : await unlistedGuides(files, session.settings.file, []);
  const result = prints
    ? await checkParagraph(
        subject,
        await (guide ? generateGuide(subject, { maxBytes }) : generateParagraph(subject, { label, maxBytes })),
        label,
      )
    : add !== undefined
      ? await planAdding(subject, files[0] as HandbookFile, options)
      : await checkEveryCopy(
          respondents,
          [...files, ...guides],
          options,
          flags.write ? planMending : checkHandbook,
          copiesFor(args, files),
        );
  if (!result) throw new SetupError(NO_FILES);
  if (flags.label !== undefined && !guide && result.line === null)
    throw new SetupError(`${files.map(({ path }) => path).join(", ")}: no paragraph starts with "${label}"`);
  const writes = flags.write === true || add !== undefined;
  const receipt = flags.receipt === undefined ? [] : await receiptChange(flags.receipt, rtk, result, files);
  session.write([...(writes ? result.changes : []), ...receipt]);

  const report = handbookReport(
    await checkedDocuments(result, rtk, session.settings),
    rtk,
    mendCommand(add === undefined ? args : [add], flags, rtk),
    writes,
  );
  return {
    ...report,
    json: { rtk: rtkJson(rtk), results: [], ...report.json, written: writes && result.changes.length > 0 },
    plain: prints ? (result.line ?? result.guide ?? "") : undefined,
  };
}
