import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { describeLocation, isSameFile, type Location } from "../base/paths.js";
import { readIfThere, readText } from "../base/text-file.js";
import type { FileChange } from "../base/write-files.js";
import {
  type Document,
  type HandbookFile,
  type HandbookOptions,
  loadDocuments,
  type ReadDocument,
  readDocument,
} from "./documents.js";
import { generateLine } from "./edit/generate-line.js";
import { adviceOnSentence } from "./edit/mend.js";
import { mendRemark, trueWording } from "./edit/mend-remarks.js";
import { changesBetween, isEditable, isOverBudget, mendDocuments } from "./edit/plan.js";
import { findGuides, withoutGuides } from "./guide/find-guides.js";
import { generateGuide } from "./guide/generate-guide.js";
import { verifyGuide } from "./guide/verify-guide.js";
import { DEFAULT_LABEL, findCopies } from "./read/find-copies.js";
import { isFalse } from "./remark.js";
import { verifySentences } from "./verify/claims.js";
import { type Omission, omissionsOf } from "./verify/omissions.js";
import { type Respondent, type Verifier, verifierFor } from "./verify/question.js";
import type { RemarkClaim } from "./verify/remarks.js";
import { type Mention, otherVersions, strayBullets } from "./verify/surroundings.js";

export interface PlacedClaim extends RemarkClaim {
  places: Location[];
  /** Null if nothing is wrong with it. */
  severity: "error" | "warning" | null;
  /** The advice nearby that rests on the false wording, and that a person must therefore rewrite with it. */
  advice?: string;
  /** Who can put it right: `--write`, that with `--whole-file`, `rtk init`, or only a person. */
  mendedBy?: "write" | "whole-file" | "rtk-init" | "hand";
}

export interface HandbookResult {
  /** The first copy, on one line. */
  line: string | null;
  /** The first guide, as it stands. */
  guide: string | null;
  files: { path: string; sha256: string; bytes: number; maxBytes: number | null }[];
  copies: Location[];
  /** Each distinct claim, with all the places that make it. */
  claims: PlacedClaim[];
  omissions: Omission[];
  otherVersions: (Mention & Location)[];
  strayBullets: (Mention & Location & { handbook: string })[];
  /** What `--write` would change, or has changed. */
  changes: FileChange[];

  /** Why `--write` would refuse. */
  refusal: string | null;
}

async function claimsOf(verifier: Verifier, document: ReadDocument, options: HandbookOptions): Promise<PlacedClaim[]> {
  const { path: file, copies, remarks, isWhole } = document;
  const isLocked = !isEditable(document, options);
  const ofLine = copies.map(async (copy) => {
    const claims = (await verifySentences(verifier, copy.sentences)).map(async (claim): Promise<PlacedClaim> => {
      const placed = { ...claim, places: [{ file, line: copy.line }], severity: null };
      const sentence = isFalse(claim) && copy.sentences.find(({ text }) => text === claim.sentence);
      if (!sentence) return placed;
      const advice = adviceOnSentence(copy, sentence);
      if (!advice && !isLocked) return { ...placed, severity: "error", mendedBy: "write" };
      return {
        ...placed,
        severity: "error",
        mendedBy: "hand",
        advice,
        write: await trueWording(verifier, sentence, "full"),
      };
    });
    return Promise.all(claims);
  });
  const ofRemarks = remarks.map(async (remark) => {
    const { assertion, line, claims, isGenerated } = remark;
    const isFaulty = claims.some(({ cause }) => cause);
    const { edits = [], advice = undefined } = isFaulty
      ? await mendRemark(verifier, document.text, remark, "full")
      : {};
    const wording =
      isFaulty && assertion.about === "structure" ? await trueWording(verifier, assertion.sentence, "full") : undefined;
    const mendedBy = isGenerated
      ? "rtk-init"
      : edits.length === 0 || isLocked
        ? "hand"
        : isWhole
          ? "write"
          : "whole-file";
    return claims.map((claim): PlacedClaim => {
      const placed = { ...claim, places: [{ file, line }], severity: null };
      if (!claim.cause) return placed;
      const severity = isFalse(claim) && isWhole ? "error" : "warning";
      return { ...placed, severity, mendedBy, advice, write: claim.write ?? wording };
    });
  });
  const ofGuides = findGuides(document.text).map(async (guide): Promise<PlacedClaim> => {
    const claim = { ...(await verifyGuide(verifier, guide)), places: [{ file, line: guide.line }] };
    if (!claim.cause) return { ...claim, severity: null };
    const mendedBy = isLocked || !guide.stamp ? "hand" : "write";
    return { ...claim, severity: isFalse(claim) ? "error" : "warning", mendedBy };
  });
  return (await Promise.all([...ofLine, ...ofRemarks, ...ofGuides])).flat();
}

function eachOnce(claims: PlacedClaim[]): PlacedClaim[] {
  const groups = groupBy(claims, ({ verdict, severity, mendedBy, text }) => [verdict, severity, mendedBy, text].join());
  return [...groups.values()].map((same) => {
    const places = new Map(same.flatMap(({ places }) => places).map((place) => [describeLocation(place), place]));
    return { ...(same[0] as PlacedClaim), places: [...places.values()] };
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
    ...documents.map((document) => claimsOf(verifier, document, options)),
  ]);
  const claims = eachOnce(found.flat());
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
    claims,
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
    // A false line is a result even if it cannot be mended. A file that is over its budget already is not.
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

/** The report on a file as it will be with the line or the guide added, unless it has that. The file need not be there yet. */
export async function planAdding(
  rtk: Respondent,
  file: HandbookFile,
  options: HandbookOptions,
): Promise<HandbookResult> {
  const [verifier, before] = [await verifierFor(rtk), readIfThere(file.path)];
  const [document] = loadDocuments([file], () => before ?? "") as [Document];
  const { guide, label } = options;
  const generate = (room: number, newline: string): Promise<string> =>
    guide ? generateGuide(verifier, { room, newline }) : generateLine(rtk, { label, maxBytes: room });
  const isThere = (guide ? findGuides(document.text) : findCopies(document.text, label)).length > 0;
  const text = isThere
    ? document.text
    : await (await import("./edit/add-paragraph.js")).withParagraph(document, generate);
  const added = [{ ...document, text }];
  const changes = changesBetween([document], added).map((change, index) =>
    index === 0 ? { ...change, before } : change,
  );
  return { ...(await inspect(verifier, await readAll(verifier, added, options), options)), changes };
}

/** The report on a line or a guide that stands in no file. */
export async function checkLine(rtk: Respondent, line: string, label?: string): Promise<HandbookResult> {
  const document = { path: "-", text: line, maxBytes: Number.POSITIVE_INFINITY, checksums: [], verbatimIn: [] };
  const verifier = await verifierFor(rtk);
  const report = await inspect(verifier, await readAll(verifier, [document], { label }), { label });
  return { ...report, files: [], copies: [], claims: report.claims.map((claim) => ({ ...claim, places: [] })) };
}
