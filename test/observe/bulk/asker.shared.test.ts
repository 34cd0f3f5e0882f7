import { expect, test } from "vitest";
import { askerFor } from "../../../src/observe/bulk/asker.js";
import { textOf } from "../../../src/rtk/reply.js";
import { RELEASES, release, sharedRows } from "../../support/index.js";
import { corpusCommands, seededSample } from "../../support/inputs.js";
import { expectBulkToEqualExact } from "./asker.support.js";

// BULK_SAMPLE=2000 is the full check, which takes about a minute a release.
test.each(RELEASES)("on %s bulk answers to real commands equal the lone ones", async (version) => {
  await expectBulkToEqualExact(version, seededSample(corpusCommands(), Number(process.env.BULK_SAMPLE ?? 100)));
});

test.each(RELEASES)("on %s bulk answers to odd commands equal the recorded ones", async (version) => {
  const rows = ["structure", "damaged", "sound"]
    .flatMap((name) => sharedRows(`rtk/${name}.jsonl`))
    .filter(({ answers }) => version in answers);
  const answers = await (await askerFor(await release(version))).hook(rows.map(({ command }) => command));
  expect(answers.map(textOf)).toEqual(rows.map((row) => row.answers[version]));
});
