import { expect, test } from "vitest";
import { corpusCommands, listOf } from "../support/inputs.js";
import { between } from "./compare.support.js";

test("a whole history adds commands, not headings", async () => {
  const comparison = await between("0.45.0", "0.49.0", listOf(corpusCommands()));
  expect(comparison.changes.length).toBeGreaterThan(2000);
  expect(comparison.behaviours.length).toBeLessThanOrEqual(30);
});
