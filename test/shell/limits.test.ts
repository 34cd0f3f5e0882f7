import { expect, test } from "vitest";
import { loadClassifier } from "../../src/shell/classify.js";
import { findCompounds } from "../../src/shell/compounds.js";
import { MAX_DEPTH } from "../../src/shell/word.js";

const classify = await loadClassifier();
const nested = (open, close, depth) => `a ${open.repeat(depth)}b${close.repeat(depth)}`;

test.each([" && ", " | ", "; ", "\n"])("a chain of 10,000 joined by %j is read", (joiner) => {
  expect(classify(Array(10_000).fill("a b").join(joiner)).commands).toHaveLength(10_000);
});

test.each([
  ["$(a ", ")"],
  ["${x:-", "}"],
  ['"$(a ', ')"'],
])("%s nests up to the limit", (open, close) => {
  expect(classify(nested(open, close, MAX_DEPTH)).error).toBeNull();
  for (const depth of [MAX_DEPTH + 1, 50_000]) {
    expect(classify(nested(open, close, depth)).error.message).toBe(`nested more than ${MAX_DEPTH} deep`);
  }
});

test("too many compound commands are refused", () => {
  expect(classify("(a); ".repeat(1000)).error).toBeNull();
  expect(classify("(a); ".repeat(6000)).error.message).toBe("over 20000 keywords and operators");
});

test("a parse that runs out of time is a refusal", () => {
  expect(() => findCompounds(classify("(a)").tokens, () => "timeout")).toThrow("not read within 2 seconds");
});

test.each(["a=(", "<<", "((", "$((", "{ ", "[[ ", "if ", "\\", '"', "a[", "`"])(
  "100,000 of %j are no crash",
  (unit) => {
    const text = `${unit.repeat(100_000)} (`;
    expect(classify(text).error).not.toBeNull();
  },
);

test.each([
  ["a word", "x".repeat(1_000_000)],
  ["a string of escapes", `"${"\\\\".repeat(400_000)}"`],
  ["a continued word", "x\\\n".repeat(300_000)],
  ["a continued string", `"${"x\\\n".repeat(300_000)}"`],
])("%s of a megabyte is read", (_, word) => {
  expect(classify(`echo ${word}`).commands[0].words).toHaveLength(2);
});
