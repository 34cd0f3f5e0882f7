import { expect, test } from "vitest";
import { generateParagraph } from "../../src/handbook/edit/generate-paragraph.js";
import { RELEASES, release } from "../support/index.js";
import { notHolding } from "./generate.support.js";

test.each(RELEASES)("the line for %s is short, plain, and passes its own check", async (version) => {
  const rtk = await release(version);
  const line = await generateParagraph(rtk);
  expect(line).toMatch(/^Automatic RTK: [ -~]{1,435}$/);
  expect(line).toContain("In a pipeline RTK rewrites only ");
  expect(await notHolding(rtk, line)).toEqual([]);
});
