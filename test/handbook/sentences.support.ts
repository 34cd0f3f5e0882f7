import { expect } from "vitest";
import { readFreeText } from "../../src/handbook/read/free-text/index.js";
import { verifyStatements } from "../../src/handbook/verify/index.js";
import { verifierFor } from "../../src/handbook/verify/question.js";
import { release } from "../support/index.js";

/** Requires that no sentence is passed over or judged wrongly on RTK 1.1.0, and that six in seven are judged. */
export async function expectJudged(sentences: [text: string, isTrue: boolean][]) {
  const verifier = await verifierFor(await release("1.1.0"));
  const outcomes = await Promise.all(
    sentences.map(async ([text, isTrue]) => {
      const statements = await verifyStatements(verifier, readFreeText(`${text}\n`));
      const verdicts = statements.flatMap(({ verdicts }) => verdicts.map(({ verdict }) => verdict));
      const isCalledFalse = verdicts.includes("contradicted");
      const isJudged = isCalledFalse || !verdicts.includes("unchecked");
      return { text, isJudged, isFaulty: verdicts.length === 0 || (isJudged && isCalledFalse === isTrue) };
    }),
  );
  expect(outcomes.filter(({ isFaulty }) => isFaulty)).toEqual([]);
  expect(outcomes.filter(({ isJudged }) => isJudged).length).toBeGreaterThanOrEqual((sentences.length * 6) / 7);
}
