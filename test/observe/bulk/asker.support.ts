import { expect } from "vitest";
import { askerFor } from "../../../src/observe/bulk/asker.js";
import { textOf } from "../../../src/rtk/reply.js";
import { release } from "../../support/index.js";

export const kindsOf = (answers) => new Set(answers.map(({ evidence }) => evidence));

export async function expectBulkToEqualExact(version, commands) {
  const asker = await askerFor(await release(version));
  const bulk = await asker.hook(commands, { mayInfer: () => true });
  const exact = await asker.hook(commands, { exact: true });
  expect(kindsOf(bulk)).toContain("batch");
  expect(kindsOf(exact)).toEqual(new Set(["alone"]));
  expect(bulk.map(textOf)).toEqual(exact.map(textOf));
}
