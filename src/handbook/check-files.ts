import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { describeLocation, isSameFile, type Location } from "../base/paths.js";
import { readIfThere, readText } from "../base/text-file.js";
import type { FileChange } from "../base/write-files.js";
import type { HandbookFile } from "../config/settings.js";
import { type Document, type HandbookOptions, loadDocuments, type ReadDocument, readDocument } from "./documents.js";
import { mendRemark, trueWording } from "./edit/mend-remarks.js";
import { changesBetween, isOverBudget, mendDocuments } from "./edit/plan.js";
import { DEFAULT_LABEL, findCopies } from "./read/find-copies.js";
import { isFalse, verifySentences } from "./verify/claims.js";
import { type Omission, omissionsOf } from "./verify/omissions.js";
import { type Prober, type ProbeSubject, proberFor } from "./verify/probe.js";
import type { RemarkClaim } from "./verify/remarks.js";
import { type Mention, otherVersions, strayBullets } from "./verify/surroundings.js";

export interface PlacedClaim extends RemarkClaim {
  places: Location[];
  /** Null if nothing is wrong with it. */
  severity: "error" | "warning" | null;
  /** Why the config file accepts its cause. */
  reason?: string;
  /** Who can put it right: `--write`, that with `--whole-file`, `rtk init`, or only a person. */
  mendedBy?: "write" | "whole-file" | "rtk-init" | "hand";
}

export interface HandbookResult {
  /** No claim is an error, and no bullet strays from the handbook. */
  ok: boolean;
  /** The first copy, on one line. */
  line: string | null;
  files: { path: string; sha256: string; bytes: number; maxBytes: number | null }[];
  copies: Location[];
  /** Each once, with the places that make it. */
  claims: PlacedClaim[];
  omissions: Omission[];
  otherVersions: (Mention & Location)[];
  strayBullets: (Mention & Location & { handbook: string })[];
  /** What `--write` would change, or has changed. */
  changes: FileChange[];
  /** Why `--write` would refuse. */
  refusal: string | null;
}

export const failsCheck = ({ severity, reason }: PlacedClaim): boolean => severity === "error" && reason === undefined;

async function claimsOf(prober: Prober, document: ReadDocument, { known }: HandbookOptions): Promise<PlacedClaim[]> {
  const { path: file, copies, remarks, isWhole } = document;
  const ofLine = copies.map(async ({ sentences, line }) =>
    (await verifySentences(prober, sentences)).map(
      (claim): PlacedClaim => ({ ...claim, places: [{ file, line }], severity: isFalse(claim) ? "error" : null }),
    ),
  );
  const ofRemarks = remarks.map(async (remark) => {
    const { gist, line, claims, isGenerated } = remark;
    const isFaulty = claims.some(({ cause }) => cause);
    const hasEdit = isFaulty && (await mendRemark(prober, document.text, remark, "full")).length > 0;
    const wording = isFaulty && gist.about === "structure" ? await trueWording(prober, gist, "full") : undefined;
    const mendedBy = isGenerated ? "rtk-init" : !hasEdit ? "hand" : isWhole ? "write" : "whole-file";
    return claims.map((claim): PlacedClaim => {
      const placed = { ...claim, places: [{ file, line }], severity: null };
      if (!claim.cause) return placed;
      const severity = isFalse(claim) && isWhole ? "error" : "warning";
      return { ...placed, severity, reason: known?.get(claim.cause), mendedBy, write: claim.write ?? wording };
    });
  });
  return (await Promise.all([...ofLine, ...ofRemarks])).flat();
}

function eachOnce(claims: PlacedClaim[]): PlacedClaim[] {
  const groups = groupBy(claims, ({ verdict, severity, mendedBy, text }) => [verdict, severity, mendedBy, text].join());
  return [...groups.values()].map((same) => {
    const places = new Map(same.flatMap(({ places }) => places).map((place) => [describeLocation(place), place]));
    return { ...(same[0] as PlacedClaim), places: [...places.values()] };
  });
}

async function inspect(prober: Prober, documents: ReadDocument[], options: HandbookOptions): Promise<HandbookResult> {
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
    copies.length > 0 ? omissionsOf(prober, said) : [],
    ...documents.map((document) => claimsOf(prober, document, options)),
  ]);
  const claims = eachOnce(found.flat());
  return {
    ok: !claims.some(failsCheck) && strays.length === 0,
    line: copies[0] ? `${label.trim()} ${copies[0].body.text.replaceAll("\n", " ")}` : null,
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
      otherVersions(text, copies, prober.version).map((mention) => ({ file: path, ...mention })),
    ),
    strayBullets: strays,
    changes: [],
    refusal: null,
  };
}

const readAll = (prober: Prober, documents: Document[], options: HandbookOptions): Promise<ReadDocument[]> =>
  Promise.all(documents.map((document) => readDocument(prober, document, options)));

/** Checks all that the files say about RTK. It changes nothing. */
export async function checkHandbook(
  rtk: ProbeSubject,
  files: HandbookFile[],
  options: HandbookOptions = {},
): Promise<HandbookResult> {
  const prober = await proberFor(rtk);
  const documents = await readAll(prober, loadDocuments(files), options);
  const report = await inspect(prober, documents, options);
  try {
    return { ...report, changes: changesBetween(documents, await mendDocuments(prober, documents, options)) };
  } catch (error) {
    // A false line is a result even if it cannot be mended. A file that is over its budget already is not.
    if (!(error instanceof SetupError) || documents.some(isOverBudget)) throw error;
    return { ...report, refusal: error.message };
  }
}

/** The report on the files as they will be once its `changes` are written. It throws if they cannot be mended. */
export async function planMending(
  rtk: ProbeSubject,
  files: HandbookFile[],
  options: HandbookOptions = {},
): Promise<HandbookResult> {
  const prober = await proberFor(rtk);
  const documents = await readAll(prober, loadDocuments(files), options);
  const mended = await mendDocuments(prober, documents, options);
  const report = await inspect(prober, await readAll(prober, mended, options), options);
  return { ...report, changes: changesBetween(documents, mended) };
}

/** The same for a file that is to get the line, unless it has one. The file need not be there yet. */
export async function planAdding(
  rtk: ProbeSubject,
  file: HandbookFile,
  options: HandbookOptions,
): Promise<HandbookResult> {
  const [prober, before] = [await proberFor(rtk), readIfThere(file.path)];
  const [document] = loadDocuments([file], () => before ?? "") as [Document];
  const hasLine = findCopies(document.text, options.label).length > 0;
  const text = hasLine
    ? document.text
    : await (await import("./edit/add-line.js")).withLine(rtk, document, options.label);
  const added = [{ ...document, text }];
  const changes = changesBetween([document], added).map((change, index) =>
    index === 0 ? { ...change, before } : change,
  );
  return { ...(await inspect(prober, await readAll(prober, added, options), options)), changes };
}

/** The report on a line that stands in no file. */
export async function checkLine(rtk: ProbeSubject, line: string, label?: string): Promise<HandbookResult> {
  const document = { path: "-", text: line, maxBytes: Number.POSITIVE_INFINITY, checksums: [], verbatimIn: [] };
  const prober = await proberFor(rtk);
  const report = await inspect(prober, await readAll(prober, [document], { label }), { label });
  return { ...report, files: [], copies: [], claims: report.claims.map((claim) => ({ ...claim, places: [] })) };
}
