import { verifyParagraph } from "../../src/handbook/edit/generate-paragraph.js";
import { readParagraph } from "../../src/handbook/read/read-paragraph.js";
import { ruleOf } from "../../src/handbook/read/rule-of.js";
import { examine } from "../../src/observe/examine.js";
import { release } from "../support/index.js";
import { listOf } from "../support/inputs.js";

/** What `handbook` says of each witness, beside what `check` says of that command under the same line. */
export async function bothReadings(line, version) {
  const rtk = await release(version);
  const claims = await verifyParagraph(rtk, line);
  const witnesses = claims.flatMap((claim) => claim.witnesses);
  const inputs = listOf(witnesses.map(({ command }) => command));
  const results = await examine(rtk, inputs, { kinds: ["handbook-wrong"], rule: ruleOf(readParagraph(line)) });
  const faulted = results.filter(({ findings }) => findings.some(({ severity }) => severity === "error"));
  return { claims, witnesses, faulted: faulted.map(({ command }) => command) };
}
