import { join } from "node:path";
import { expect, test } from "vitest";
import { findFixed } from "../../src/commands/test.js";
import { examine } from "../../src/observe/examine.js";
import { tally } from "../../src/report/tally.js";
import { parseCases } from "../../src/subjects/commands/case-file.js";
import { folder, release } from "../support/index.js";
import { listOf } from "../support/inputs.js";

const findingsOf = ({ findings }) =>
  findings.map(({ kind, cause, severity, known }) => `${known ? "known" : severity} ${kind} ${cause}`);

test.each([
  ["0.50.0", "git status && ls | wc", []],
  ["0.50.0", "git status # it's\ngit diff", ["warning handbook-wrong unnamed-quote-in-comment"]],
  ["0.50.0", "git status && wc < f", ["warning handbook-wrong unnamed-redirect-from-file"]],
  ["0.45.0", "git diff | cat", ["error handbook-wrong producer-not-rewritten"]],
  ["0.45.0", "git diff ${a} | cat", ["error handbook-wrong producer-not-rewritten"]],
  ["0.45.0", "git diff > f", ["error surface-mismatch check-only-rewrite"]],
  ["0.50.0", "npm run lint", ["error broken-rewrite package-script"]],
])("on %s, %j has the findings %j", async (version, command, expected) => {
  expect(findingsOf((await examine(await release(version), listOf([command])))[0])).toEqual(expected);
});

test("a wrapper that the config makes transparent is no broken rewrite", async () => {
  const rtkConfig = join(folder({ "c.toml": '[hooks]\ntransparent_prefixes = ["inbox web"]' }), "c.toml");
  const [{ actual, findings }] = await examine(await release("0.50.0", { rtkConfig }), listOf(["inbox web ls"]));
  expect([actual.text, findings]).toEqual(["inbox web rtk ls", []]);
});

test("every case about one command is checked, spacing aside", async () => {
  const cases = parseCases(
    "### a|ls;pwd|#> rewritten|rtk ls;pwd|### b|ls;pwd|#> unchanged|### c|ls;pwd|#> rewritten|rtk ls".split("|"),
    "a.sh",
  );
  const results = await examine(await release("0.50.0"), cases);
  expect(results.map(findingsOf)).toEqual([["error case-failed not-unchanged", "error case-failed other-rewrite"]]);
});

test("a case accepts a finding for itself, the config everywhere, and one that is gone is fixed", async () => {
  const cases = parseCases(
    "### a|yadm status|#> known yadm: unused|### b|yadm log|### c|ls|#> known gone: was so".split("|"),
    "a.sh",
  );
  const rtk = await release("0.50.0");
  const results = await examine(rtk, cases);
  expect(results.map(findingsOf)).toEqual([["known broken-rewrite yadm"], ["error broken-rewrite yadm"], []]);
  const known = new Map([
    ["yadm", "unused"],
    ["biome", "unused"],
  ]);
  expect(tally(await examine(rtk, cases, { known }))).toMatchObject({ errors: 0, known: 2 });
  expect(findFixed(cases, results, known, { inCases: [], anywhere: [] })).toEqual([
    { cause: "gone", source: { file: "a.sh", line: 6 } },
    { cause: "biome", source: null },
  ]);
});

test("a lone command counts in no accuracy figure, and invalid bash is unsure", async () => {
  const results = await examine(await release("0.50.0"), listOf(["ls", "ls && ls", "ls 'a"]));
  expect(tally(results).predicted).toEqual({ right: 1, wrong: 0, unsure: 1 });
});
