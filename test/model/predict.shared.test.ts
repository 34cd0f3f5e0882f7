import { expect, test } from "vitest";
import { examine } from "../../src/observe/examine.js";
import { tally } from "../../src/report/tally.js";
import { agree } from "../../src/rtk/reply.js";
import { isLoneCommand } from "../../src/shell/classify.js";
import { RELEASES, release, sharedRows } from "../support/index.js";
import { corpusCommands, listOf, seededSample } from "../support/inputs.js";
import { classify, unlistedDoubts } from "./predict.support.js";

test.each(RELEASES)("on %s no specimen of structure is mispredicted, and few are unsure", async (version) => {
  const rows = sharedRows("rtk/structure.jsonl");
  const results = await examine(await release(version), listOf(rows.map(({ command }) => command)));
  const recorded = (text) => (text === null ? { kind: "unchanged" } : { kind: "rewritten", text });
  expect(
    rows.filter(
      ({ command, answers }, index) =>
        !agree(
          command,
          results[index].predicted,
          version in answers ? recorded(answers[version]) : results[index].actual,
          classify,
        ),
    ),
  ).toEqual([]);
  expect(unlistedDoubts(results)).toEqual([]);
});

test.each(RELEASES)("on %s real compound commands are 99.9% right and at most 1% unsure", async (version) => {
  const sample = seededSample(
    corpusCommands().filter((command) => !isLoneCommand(classify(command))),
    2000,
  );
  const { right, wrong, unsure } = tally(await examine(await release(version), listOf(sample))).predicted;
  expect(right).toBeGreaterThan(1000);
  expect(right / (right + wrong)).toBeGreaterThanOrEqual(0.999);
  expect(unsure / (right + wrong + unsure)).toBeLessThanOrEqual(0.01);
});
