import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { realPath } from "../base/paths.js";
import { readText } from "../base/text-file.js";
import type { FileChange } from "../base/write-files.js";
import type { HandbookFile } from "../config/settings.js";
import type { Rtk } from "../rtk/open.js";
import { readCopies } from "./document.js";
import { DEFAULT_LABEL } from "./find.js";
import { type Omission, omissionsOf } from "./omissions.js";
import { changesBetween, type Document, isOverBudget, loadDocuments, mendDocuments } from "./plan.js";
import { benchFor, type Hook } from "./probe.js";
import { type Mention, otherVersions, strayBullets } from "./surroundings.js";
import { type Claim, isFalse, verifySentences } from "./verify.js";

export interface Place {
  file: string;
  line: number;
}

export interface HandbookReport {
  /** No claim is contradicted or vacuous, and no bullet strays from the handbook. */
  ok: boolean;
  /** The first copy, on one line. */
  line: string;
  files: { path: string; sha256: string; bytes: number; maxBytes: number | null }[];
  copies: Place[];
  /** Each once, with the copies that make it. */
  claims: (Claim & { places: Place[] })[];
  omissions: Omission[];
  otherVersions: (Mention & Place)[];
  strayBullets: (Mention & Place & { handbook: string })[];
  /** What `--write` would change, or has changed. */
  changes: FileChange[];
  /** Why `--write` would refuse. */
  refusal: string | null;
}

type Subject = Hook & Pick<Rtk, "version">;

async function inspect(rtk: Subject, documents: Document[], label = DEFAULT_LABEL): Promise<HandbookReport> {
  const read = documents.map((document) => ({ ...document, copies: readCopies(document.path, document.text, label) }));
  const copies = read.flatMap(({ path, copies }) =>
    copies.map((copy) => ({ ...copy, place: { file: path, line: copy.line } })),
  );
  const textOf = (path: string): string =>
    documents.find((document) => realPath(document.path) === realPath(path))?.text ?? readText(path, "document");
  const strays = documents.flatMap(({ path, text, verbatimIn }) =>
    verbatimIn.flatMap((handbook) =>
      strayBullets(text, textOf(handbook)).map((stray) => ({ file: path, ...stray, handbook })),
    ),
  );
  const bench = await benchFor(rtk);
  const [omissions, ...verified] = await Promise.all([
    omissionsOf(
      bench,
      copies.flatMap(({ sentences }) => sentences.flatMap(({ statements }) => statements)),
    ),
    ...copies.map(async ({ sentences, place }) =>
      (await verifySentences(bench, sentences)).map((claim) => ({ claim, place })),
    ),
  ]);
  const claims = [...groupBy(verified.flat(), ({ claim }) => `${claim.verdict} ${claim.text}`).values()].flatMap(
    (same) => same.slice(0, 1).map(({ claim }) => ({ ...claim, places: [...new Set(same.map(({ place }) => place))] })),
  );
  return {
    ok: !claims.some(isFalse) && strays.length === 0,
    line: `${label.trim()} ${copies[0]?.body.text.replaceAll("\n", " ")}`,
    files: documents.map(({ path, text, maxBytes }) => ({
      path,
      sha256: sha256(text),
      bytes: Buffer.byteLength(text),
      maxBytes: Number.isFinite(maxBytes) ? maxBytes : null,
    })),
    copies: copies.map(({ place }) => place),
    claims,
    omissions,
    otherVersions: read.flatMap(({ path, text, copies }) =>
      otherVersions(text, copies, rtk.version).map((mention) => ({ file: path, ...mention })),
    ),
    strayBullets: strays,
    changes: [],
    refusal: null,
  };
}

/** Checks every copy of the line in the files. It changes nothing. */
export async function checkHandbook(rtk: Subject, files: HandbookFile[], label?: string): Promise<HandbookReport> {
  const documents = loadDocuments(files);
  const report = await inspect(rtk, documents, label);
  try {
    return {
      ...report,
      changes: changesBetween(documents, await mendDocuments(await benchFor(rtk), documents, label)),
    };
  } catch (error) {
    // A false line is a result even if it cannot be mended. A file that is over its budget already is not.
    if (!(error instanceof SetupError) || documents.some(isOverBudget)) throw error;
    return { ...report, refusal: error.message };
  }
}

/** The report on the files as they will be once its `changes` are written. It throws if they cannot be mended. */
export async function planMending(rtk: Subject, files: HandbookFile[], label?: string): Promise<HandbookReport> {
  const documents = loadDocuments(files);
  const mended = await mendDocuments(await benchFor(rtk), documents, label);
  return { ...(await inspect(rtk, mended, label)), changes: changesBetween(documents, mended) };
}

/** The report on a line that stands in no file. */
export async function checkLine(rtk: Subject, line: string, label?: string): Promise<HandbookReport> {
  const document = { path: "-", text: line, maxBytes: Number.POSITIVE_INFINITY, checksums: [], verbatimIn: [] };
  const report = await inspect(rtk, [document], label);
  return { ...report, files: [], copies: [], claims: report.claims.map((claim) => ({ ...claim, places: [] })) };
}
