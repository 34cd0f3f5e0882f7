import { type ExamineOptions, examine } from "../../engine/examine.js";
import type { Examined } from "../../engine/result.js";
import { addRemedies } from "../../remedies/index.js";
import type { Rtk } from "../../rtk/open.js";
import type { BreakGroup } from "./changes.js";

const MOST_OF_A_CAUSE = 20;

/** The commands that the new release breaks, each with those findings alone, and their remedies. */
export async function remediesForNew(rtk: Rtk, breaks: BreakGroup[], options: ExamineOptions): Promise<Examined[]> {
  const groups = breaks.filter(({ kind }) => kind === "newly broken");
  const inputs = groups.flatMap(({ members }) => members.slice(0, MOST_OF_A_CAUSE).map(({ result }) => result.input));
  const results = inputs.length > 0 ? await examine(rtk, inputs, { ...options, kinds: ["broken-rewrite"] }) : [];
  for (const result of results)
    result.findings = result.findings.filter(({ cause }) => groups.some((group) => group.cause === cause));
  await addRemedies(rtk, results);
  return results;
}
