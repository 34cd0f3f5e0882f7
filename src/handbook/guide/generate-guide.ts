import { sha256 } from "../../base/digest.js";
import { SetupError } from "../../base/errors.js";
import { markdownCode } from "../../base/escape.js";
import { lowerFirst } from "../../base/words.js";
import { DISABLED } from "../../rtk/controls.js";
import type { Harm } from "../../rtk/probes/results.js";
import { shippedResults } from "../../rtk/probes/shipped.js";
import { type Respondent, type Verifier, verifierFor } from "../verify/question.js";
import { DEFAULT_GUIDE_BYTES, GUIDE_TITLE, type Stamp, stampLine } from "./find-guides.js";
import { type MisleadingTool, misleadingTools } from "./misleading.js";
import { measureSkippedForms, ordersOnForms, type SkippedForms } from "./shell-forms.js";

/** All that a guide says, as measured. */
export interface GuideFacts extends Omit<Stamp, "maxBytes"> {
  /** RTK leaves alone a command that has `RTK_DISABLED=1` before it. */
  canDisable: boolean;
  /** Undefined for a release whose output was never measured. */
  misleading: MisleadingTool[] | undefined;
  exclusions: string[];
  forms: SkippedForms;
}

/** Asks the binary about shell forms, and takes the rest from the shipped results of the output probes on `version`. */
export async function measureGuide(verifier: Verifier, version = verifier.version): Promise<GuideFacts> {
  const { hook, control, exclusions = [] } = verifier;
  // Any build of a release gets that release's guide, so that teammates on other platforms agree.
  const outputs = shippedResults(version);

  const [forms, misleading, behindPrefix] = await Promise.all([
    measureSkippedForms(verifier),
    outputs && misleadingTools(verifier, outputs),
    hook(`${DISABLED} ${control}`),
  ]);
  const skipped = [...forms.beside, ...forms.around].map(([, call]) => call);
  return {
    version: verifier.version,
    setUp: sha256(JSON.stringify([exclusions.toSorted(), skipped, forms.consumers])).slice(0, 8),
    canDisable: behindPrefix.kind === "unchanged",
    misleading,
    exclusions: exclusions.toSorted(),
    forms,
  };
}

const WHAT_RTK_DOES =
  "A hook runs many Bash commands through RTK, which shortens their output. Type commands as usual, with no `rtk` in front.";
/** When bytes are short, this many tools of each grade of harm come before the exclusions and the other tools. */
const FIRST_TOOLS = 3;

const code = (text: string): string => markdownCode(text, false);

/** A fault's condition is left out where its sentence has the same words, as with "if there is a merge". */
function describeTool({ name, fault: { what, when } }: MisleadingTool): string {
  const stems = when.replace("there", "").match(/\b[a-z]{4,5}/g) ?? [];
  const isTold = when === "always" || stems.every((stem) => what.toLowerCase().includes(stem));
  return `  - ${code(name)}${isTold ? "" : `, ${when}`}: ${lowerFirst(what)}`;
}

function orderOnExclusions(exclusions: string[]): string {
  const aside = exclusions.some((pattern) => pattern.startsWith("^")) ? " (^ starts a regular expression)" : "";
  return `- These are excluded from RTK here, so never put \`rtk\` before them${aside}: ${exclusions.map(code).join(", ")}.`;
}

/** A line of the guide. Lines are chosen by `rank`, lowest first, for as long as they fit. Rank 0 must fit. */
type RankedLine = [rank: number, line: string];

function linesOf({ canDisable, misleading, exclusions, forms }: GuideFacts): RankedLine[] {
  const remedy = canDisable ? "get their exact output" : "do not rely on them";
  const tools = (misleading ?? []).map(describeTool);
  const harms = (misleading ?? []).map(({ fault }) => fault.harm);
  const isAmongFirst = (at: number): boolean => at - harms.indexOf(harms[at] as Harm) < FIRST_TOOLS;
  const lines: (RankedLine | false)[] = [
    [0, GUIDE_TITLE],
    [0, `- ${WHAT_RTK_DOES}`],
    // The warning at the end is for Codex, which applies no permission rule to a command behind that variable.
    canDisable && [
      0,
      `- For exact output and exit code, put \`${DISABLED}\` before each command of a chain or pipe, but never before one that needs approval.`,
    ],
    !misleading && [1, "- Which outputs mislead has not been measured for this release."],
    tools.length > 0 && [1, `- These can mislead. Where that matters, ${remedy}:\n${tools[0]}`],
    ...tools.map((line, at): RankedLine => [isAmongFirst(at) ? 2 : 4, line]).slice(1),
    exclusions.length > 0 && [3, orderOnExclusions(exclusions)],
    ...ordersOnForms(forms).map((order): RankedLine => [5, `- ${order}`]),
  ];
  return lines.filter((line) => line !== false);
}

/** The guide in at most `maxBytes`, unless even its first orders are longer. `body` is all but its last line. */
export function wordGuide(facts: GuideFacts, maxBytes: number): { text: string; body: string } {
  const lines = linesOf(facts);
  // Sizes are counted as with CRLF, and with a long version number. So every copy of a guide gets the same lines.
  const size = (text: string): number => Buffer.byteLength(`${text}\n`.replaceAll("\n", "\r\n"));
  let left = maxBytes - Buffer.byteLength(stampLine({ ...facts, maxBytes, version: facts.version.padEnd(7) }));
  const chosen = new Set<RankedLine>();
  const cut = new Set<string | number>();
  for (const entry of lines.toSorted(([a], [b]) => a - b)) {
    const [rank, line] = entry;
    const list = line.includes("  - ") ? "tools" : rank;
    // Once a line does not fit, its list ends: a lesser fault must not take the place of a worse one.
    if (rank > 0 && (size(line) > left || cut.has(list))) cut.add(list);
    else {
      chosen.add(entry);
      left -= size(line);
    }
  }
  const body = lines.flatMap((entry) => (chosen.has(entry) ? `${entry[1]}\n` : [])).join("");
  return { text: body + stampLine({ ...facts, maxBytes }), body };
}

/** The guide for a binary and its set-up. `room` is what a file's budget leaves for it. */
export async function generateGuide(
  rtk: Respondent,
  { maxBytes = DEFAULT_GUIDE_BYTES, room = Number.POSITIVE_INFINITY, newline = "\n" } = {},
): Promise<string> {
  const budget = Math.max(0, Math.min(maxBytes, room));
  const text = wordGuide(await measureGuide(await verifierFor(rtk)), budget).text.replaceAll("\n", newline);
  if (Buffer.byteLength(text) <= budget) return text;
  throw new SetupError(`the guide does not fit in ${budget} bytes: the shortest has ${Buffer.byteLength(text)}`);
}
