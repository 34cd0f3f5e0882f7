import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { type Location, realPath } from "../base/paths.js";
import { readText } from "../base/text-file.js";
import type { FileChange } from "../base/write-files.js";
import type { HandbookFile } from "../config/settings.js";
import { changesBetween, type Document, isOverBudget, loadDocuments, mendDocuments } from "./edit/plan.js";
import { readCopies } from "./read/document.js";
import { DEFAULT_LABEL } from "./read/find-copies.js";
import { isFalse, type VerifiedClaim, verifySentences } from "./verify/claims.js";
import { type Omission, omissionsOf } from "./verify/omissions.js";
import { type ProbeSubject, proberFor } from "./verify/probe.js";
import { type Mention, otherVersions, strayBullets } from "./verify/surroundings.js";

export interface HandbookResult {
  /** No claim is contradicted or vacuous, and no bullet strays from the handbook. */
  ok: boolean;
  /** The first copy, on one line. */
  line: string;
  files: { path: string; sha256: string; bytes: number; maxBytes: number | null }[];
  copies: Location[];
  /** Each once, with the copies that make it. */
  claims: (VerifiedClaim & { places: Location[] })[];
  omissions: Omission[];
  otherVersions: (Mention & Location)[];
  strayBullets: (Mention & Location & { handbook: string })[];
  /** What `--write` would change, or has changed. */
  changes: FileChange[];
  /** Why `--write` would refuse. */
  refusal: string | null;
}

async function inspect(rtk: ProbeSubject, documents: Document[], label = DEFAULT_LABEL): Promise<HandbookResult> {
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
  const prober = await proberFor(rtk);
  const [omissions, ...verified] = await Promise.all([
    omissionsOf(
      prober,
      copies.flatMap(({ sentences }) => sentences.flatMap(({ statements }) => statements)),
    ),
    ...copies.map(async ({ sentences, place }) =>
      (await verifySentences(prober, sentences)).map((claim) => ({ claim, place })),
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
export async function checkHandbook(rtk: ProbeSubject, files: HandbookFile[], label?: string): Promise<HandbookResult> {
  const documents = loadDocuments(files);
  const report = await inspect(rtk, documents, label);
  try {
    return {
      ...report,
      changes: changesBetween(documents, await mendDocuments(await proberFor(rtk), documents, label)),
    };
  } catch (error) {
    // A false line is a result even if it cannot be mended. A file that is over its budget already is not.
    if (!(error instanceof SetupError) || documents.some(isOverBudget)) throw error;
    return { ...report, refusal: error.message };
  }
}

/** The report on the files as they will be once its `changes` are written. It throws if they cannot be mended. */
export async function planMending(rtk: ProbeSubject, files: HandbookFile[], label?: string): Promise<HandbookResult> {
  const documents = loadDocuments(files);
  const mended = await mendDocuments(await proberFor(rtk), documents, label);
  return { ...(await inspect(rtk, mended, label)), changes: changesBetween(documents, mended) };
}

/** The report on a line that stands in no file. */
export async function checkLine(rtk: ProbeSubject, line: string, label?: string): Promise<HandbookResult> {
  const document = { path: "-", text: line, maxBytes: Number.POSITIVE_INFINITY, checksums: [], verbatimIn: [] };
  const report = await inspect(rtk, [document], label);
  return { ...report, files: [], copies: [], claims: report.claims.map((claim) => ({ ...claim, places: [] })) };
}
