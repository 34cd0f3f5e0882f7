import { expect, test } from "vitest";
import { corpusCommands, seededSample } from "../support/inputs.js";
import { differingAmong, trapOf } from "./tree-sitter.support.js";

test("on real commands the two readings differ only at this known trap", () => {
  expect(differingAmong(seededSample(corpusCommands(), 4000)).map(trapOf)).toMatchInlineSnapshot(`
    [
      "a pipeline or an assignment runs on into the next line",
    ]
  `);
});
