import { sha256 } from "../../base/digest.js";
import { SetupError } from "../../base/errors.js";
import { groupBy } from "../../base/lists.js";
import { describeLocation, isSameFile } from "../../base/paths.js";
import { readIfThere, readText } from "../../base/text-file.js";
import {
  type Document,
  type HandbookFile,
  type HandbookOptions,
  loadDocuments,
  type ReadDocument,
  readDocument,
} from "../../handbook/documents.js";
import { generateParagraph } from "../../handbook/edit/generate-paragraph.js";
import { type Correction, correctionOf } from "../../handbook/edit/mend.js";
import { changesBetween, isEditable, isOverBudget, mendDocuments } from "../../handbook/edit/plan.js";
import { findGuides, withoutGuides } from "../../handbook/guide/find-guides.js";
import { generateGuide } from "../../handbook/guide/generate-guide.js";
import { verifyGuide } from "../../handbook/guide/verify-guide.js";
import { DEFAULT_LABEL, findCopies } from "../../handbook/read/find-copies.js";
import type { HandbookResult, PlacedStatement } from "../../handbook/result.js";
import type { FoundStatement } from "../../handbook/statement.js";
import { omissionsOf } from "../../handbook/verify/omissions.js";
import { type Respondent, type Verifier, verifierFor } from "../../handbook/verify/question.js";
import { otherVersions, strayBullets } from "../../handbook/verify/surroundings.js";

/** Who can correct a false statement. */
function menderOf(found: FoundStatement, { edit, advice }: Correction, isWhole: boolean): PlacedStatement["mendedBy"] {
  if (found.isGenerated) return "rtk-init";
  if (found.isInParagraph) return advice ? "hand" : "write";
  if (!edit) return "hand";
  return isWhole ? "write" : "whole-file";
}

async function statementsOf(
  verifier: Verifier,
  document: ReadDocument,
  options: HandbookOptions,
): Promise<PlacedStatement[]> {
  const { path: file, text, isWhole } = document;
  const isLocked = !isEditable(document, options);
  const ofText = document.statements.flatMap((found) =>
    found.verdicts.map(async (verified): Promise<PlacedStatement> => {
      const placed = { ...verified, places: [{ file, line: found.line }], isBinding: found.isInParagraph ?? isWhole };
      if (!verified.cause) return placed;
      const correction = await correctionOf(verifier, text, found, { length: "full" });
      const mendedBy = isLocked && !found.isGenerated ? "hand" : menderOf(found, correction, isWhole);
      return { ...placed, mendedBy, advice: correction.advice, write: verified.write ?? correction.wording };
    }),
  );
  const ofGuides = findGuides(text).map(async (guide): Promise<PlacedStatement> => {
    const placed = { ...(await verifyGuide(verifier, guide)), places: [{ file, line: guide.line }], isBinding: true };
    return placed.cause ? { ...placed, mendedBy: isLocked || !guide.stamp ? "hand" : "write" } : placed;
  });
  return Promise.all([...ofText, ...ofGuides]);
}

function eachOnce(statements: PlacedStatement[]): PlacedStatement[] {
  const groups = groupBy(statements, ({ verdict, cause, mendedBy, text, isBinding }) =>
    [verdict, cause, mendedBy, text, mendedBy && isBinding].join(),
  );
  return [...groups.values()].map((same) => {
    const places = new Map(same.flatMap(({ places }) => places).map((place) => [describeLocation(place), place]));
    return { ...(same[0] as PlacedStatement), places: [...places.values()] };
  });
}

async function inspect(
  verifier: Verifier,
  documents: ReadDocument[],
  options: HandbookOptions,
): Promise<HandbookResult> {
  const { label = DEFAULT_LABEL } = options;
  const copies = documents.flatMap(({ path, copies }) => copies.map((copy) => ({ ...copy, file: path })));
  const textOf = (path: string): string =>
    documents.find((document) => isSameFile(document.path, path))?.text ?? readText(path, "document");
  const strays = documents.flatMap(({ path, text, verbatimIn }) =>
    verbatimIn.flatMap((handbook) =>
      strayBullets(text, textOf(handbook)).map((stray) => ({ file: path, ...stray, handbook })),
    ),
  );
  const said = copies.flatMap(({ sentences }) => sentences.flatMap(({ statements }) => statements));
  const [omissions, ...found] = await Promise.all([
    copies.length > 0 ? omissionsOf(verifier, said) : [],
    ...documents.map((document) => statementsOf(verifier, document, options)),
  ]);
  const statements = eachOnce(found.flat());
  return {
    line: copies[0] ? `${label.trim()} ${copies[0].body.text.replaceAll("\n", " ")}` : null,
    guide: documents.flatMap(({ text }) => findGuides(text))[0]?.text ?? null,
    files: documents.map(({ path, text, maxBytes }) => ({
      path,
      sha256: sha256(text),
      bytes: Buffer.byteLength(text),
      maxBytes: Number.isFinite(maxBytes) ? maxBytes : null,
    })),
    copies: copies.map(({ file, line }) => ({ file, line })),
    statements,
    omissions,
    otherVersions: documents.flatMap(({ path, text, copies }) =>
      otherVersions(withoutGuides(text), copies, verifier.version).map((mention) => ({ file: path, ...mention })),
    ),
    strayBullets: strays,
    changes: [],

    refusal: null,
  };
}

const readAll = (verifier: Verifier, documents: Document[], options: HandbookOptions): Promise<ReadDocument[]> =>
  Promise.all(documents.map((document) => readDocument(verifier, document, options)));

/** Checks all that the files say about RTK. It changes nothing. */
export async function checkHandbook(
  rtk: Respondent,
  files: HandbookFile[],
  options: HandbookOptions = {},
): Promise<HandbookResult> {
  const verifier = await verifierFor(rtk);
  const documents = await readAll(verifier, loadDocuments(files), options);
  const report = await inspect(verifier, documents, options);
  try {
    return { ...report, changes: changesBetween(documents, await mendDocuments(verifier, documents, options)) };
  } catch (error) {
    // A false paragraph is still reported if it cannot be mended. A file that is over its budget already is an error.
    if (!(error instanceof SetupError) || documents.some(isOverBudget)) throw error;
    return { ...report, refusal: error.message };
  }
}

/** The report on the files as they will be once its `changes` are written. It throws if they cannot be mended. */
export async function planMending(
  rtk: Respondent,
  files: HandbookFile[],
  options: HandbookOptions = {},
): Promise<HandbookResult> {
  const verifier = await verifierFor(rtk);
  const documents = await readAll(verifier, loadDocuments(files), options);
  const mended = await mendDocuments(verifier, documents, options);
  const report = await inspect(verifier, await readAll(verifier, mended, options), options);
  return { ...report, changes: changesBetween(documents, mended) };
}

/**
 * The report on a file as it will be with the RTK paragraph or the guide added, unless it has that. The file need not
 * be there yet.
 */
export async function planAdding(
  rtk: Respondent,
  file: HandbookFile,
  options: HandbookOptions,
): Promise<HandbookResult> {
  const [verifier, before] = [await verifierFor(rtk), readIfThere(file.path)];
  const [document] = loadDocuments([file], () => before ?? "") as [Document];
  const { guide, label } = options;
  const generate = (room: number, newline: string): Promise<string> =>
    guide ? generateGuide(verifier, { room, newline }) : generateParagraph(rtk, { label, maxBytes: room });
  const isThere = (guide ? findGuides(document.text) : findCopies(document.text, label)).length > 0;
  const text = isThere
    ? document.text
    : await (await import("../../handbook/edit/add-paragraph.js")).withParagraph(document, generate);
  const added = [{ ...document, text }];
  const changes = changesBetween([document], added).map((change, index) =>
    index === 0 ? { ...change, before } : change,
  );
  return { ...(await inspect(verifier, await readAll(verifier, added, options), options)), changes };
}

/** The report on an RTK paragraph or a guide that stands in no file. */
export async function checkParagraph(rtk: Respondent, line: string, label?: string): Promise<HandbookResult> {
  const document = { path: "-", text: line, maxBytes: Number.POSITIVE_INFINITY, checksums: [], verbatimIn: [] };
  const verifier = await verifierFor(rtk);
  const report = await inspect(verifier, await readAll(verifier, [document], { label }), { label });
  return {
    ...report,
    files: [],
    copies: [],
    statements: report.statements.map((statement) => ({ ...statement, places: [] })),
  };
}
