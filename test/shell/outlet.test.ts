import { expect, test } from "vitest";
import { loadClassifier } from "../../src/shell/classify.js";
import { outletOf } from "../../src/shell/outlet.js";

const classify = await loadClassifier();

test.each([
  ["a 2> f", "agent"],
  ["a | cat", "agent"],
  ["a | head | tail", "tail"],
  ["a | head > f", "file"],
  ["{ a | head; } > /dev/null", "nowhere"],
  ["a | head | sort", "program"],
  ["for x in y; do a; done | sort", "block"],
])("in %j, the output of the first command goes to: %s", (command, outlet) => {
  expect(outletOf(classify(command).commands[0])).toBe(outlet);
});
