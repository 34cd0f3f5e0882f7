import { expect, test } from "vitest";
import { packBatches } from "../../../src/observe/bulk/batch.js";

test("under many permission rules batches are smaller, since RTK matches each command against each rule", () => {
  const commands = Array.from({ length: 2000 }, (_, n) => `git push ${n}`);
  const [plain, ruled] = [0, 800].map((rules) => packBatches(commands, "hook", 1, rules));
  expect([plain.length, ruled.length]).toEqual([1, 7]);
  expect(ruled.flat()).toEqual(commands);
});
