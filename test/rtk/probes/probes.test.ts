import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { judgeByProbes } from "../../../src/checks/call-changed/resemblance.js";
import { faultsOfRun } from "../../../src/checks/call-changed/signs.js";
import { examine } from "../../../src/observe/examine.js";
import { probeInputs } from "../../../src/observe/probes.js";
import { withoutRunners } from "../../../src/rtk/equivalents.js";
import { runRewritesOf } from "../../../src/rtk/probes/run.js";
import { measuredRelease, shippedResults } from "../../../src/rtk/probes/shipped.js";
import { PINNED } from "../../../src/rtk/releases.js";
import { unquote } from "../../../src/shell/word.js";
import { folder, ROOT, release } from "../../support/index.js";
import { classify, files, probes } from "./probes.support.js";

const shippedCalls = (rtk) => shippedResults(rtk.version)?.calls;
const wordsOf = (command) => classify(command).commands[0].words.map(({ text }) => unquote(text));
const signsOf = (heading, command, calls, exits = [0, 1, 2], row = {}) =>
  faultsOfRun({ heading, command, row }, { calls, exits }, classify).map(({ cause }) =>
    cause.slice(heading.length + 1),
  );

test("there are over 200 probes, each one simple command, found at its line", () => {
  const lines = readFileSync(join(ROOT, "cases/probes.toml"), "utf8").split("\n");
  expect(new Set(probes.map(({ command }) => command)).size).toBe(probes.length);
  expect(probes.length).toBeGreaterThan(200);
  for (const { command, source } of probes) {
    expect(classify(command).commands, command).toMatchObject([{ redirects: [], assignments: [] }]);
    expect(lines[source.line - 1]).toContain(command);
  }
});

test("each row of the equivalents has a probe", () => {
  const { runners, replacements } = parse(readFileSync(join(ROOT, "grammars/equivalents.toml"), "utf8"));
  const texts = probes.map(({ command }) => wordsOf(command).join(" ")).flatMap((one) => [one, withoutRunners(one)]);
  const patterns = [...runners.map(({ words }) => words), ...replacements.map(({ from }) => `(?:${from})(?= |$)`)];
  expect(patterns.filter((pattern) => !texts.some((text) => new RegExp(`^(?:${pattern})`).test(text)))).toEqual([]);
});

// The stated codes are those of the GNU tools.
test("the real tools exit as the probes state", async () => {
  const cwd = folder(files);
  for (const { command, row } of probes.filter((probe) => probe.row.exit !== undefined)) {
    const [tool, ...args] = wordsOf(command);
    expect(["cat", "head", "tail", "diff", "find"]).toContain(tool);
    const { exitCode } = await execa(tool, args, { cwd, input: files[row.input] ?? "", reject: false });
    expect(exitCode, command).toBe(row.exit);
  }
});

test.each([
  ["grep", "grep -rm1 a b", "grep -r -m 1 -e a -- b", []],
  ["grep", "grep -h a b", "grep -H a b", []],
  ["grep", "grep a b", "grep -I a b", ["selection-changed"]],
  ["grep", "grep -I a b", "grep -I -I a b", []],
  ["grep", "grep -v a b", "grep a b", ["word-lost"]],
  ["grep", "grep -m 1 a b", "grep -m 50 a b", ["word-lost"]],
  ["grep", "grep -m 1 a b", "grep a b 1", ["option-lost"]],
  ["grep", "grep a b", "rg a b", ["other-program"]],
  ["diff", "diff a b", "diff b a", ["word-lost"]],
  ["find", "find a -type f", "find -name a -type f", ["word-lost"]],
  ["git diff", "git diff -- a", "git diff a", ["word-lost"]],
  ["git log", "git log", "git log -10", ["selection-changed"]],
  ["gh run list", "gh run list -L 2", "gh run list --limit 2", []],
  ["go test", "go test -C a", "go test -C a -json", []],
  ["go test", "go test -C a", "go test -json -C a", ["option-moved"]],
  ["vitest", "npx vitest --reporter dot", "npx --no-install -- vitest --reporter=json", []],
  ["vitest", "npx vitest --reporter dot", "vitest --reporter=json dot", ["option-lost"]],
  ["vitest related", "vitest related a", "vitest --reporter=json related a", []],
  ["vitest related", "vitest related a", "vitest run related a", ["subcommand-moved"]],
])("for %s, %j that arrives as %j shows %j", (heading, command, call, signs) => {
  expect(signsOf(heading, command, [call.split(" ")])).toEqual(signs);
});

test.each([
  [[["ls"]], [0, 0, 0], {}, ["failure-hidden"]],
  [[["ls"]], [1, 1, 2], {}, ["false-failure"]],
  [[["ls"]], [0, 1, 1], {}, ["other-failure"]],
  [[["ls"]], [0, null, 2], {}, ["crashed"]],
  [[], [0], {}, ["not-called"]],
  [[], [1], { exit: 1 }, []],
  [[], [0], { exit: 1 }, ["failure-hidden"]],
])("the calls %j and the exits %j of %j show %j", (calls, exits, row, signs) => {
  expect(signsOf("ls", "ls", calls, exits, row)).toEqual(signs);
});

test.each([
  ["vitest related src/a.ts", "1.1.0", ["error vitest-related-subcommand-moved"]],
  ["git commit -- a.ts", "0.48.0", ["error git-commit-word-lost"]],
  ["git commit -a -- a.ts", "0.48.0", []],
  ["git log -5 main -- a.ts", "0.45.0", []],
  ["git commit -m 'drop -v'", "0.40.0", []],
  ["git commit -- a.ts", "0.50.0", []],
  ["git diff", "0.45.0", ["warning git-diff-failure-hidden"]],
  ["git diff", "0.50.0", []],
  ["grep -n pear f", "0.40.0", ["error grep-other-program"]],
  ["grep -nE 'pear|fig' f", "0.40.0", []],
  ["grep -z pear f", "0.40.0", []],
  ["find pkg -name x", "0.45.0", ["warning find-failure-hidden"]],
  ["find pkg ! -name x", "0.45.0", ["error find-false-failure"]],
])("by the shipped runs, %j on %s has %j", async (command, version, expected) => {
  const rtk = await release(version);
  const faults = judgeByProbes(shippedCalls(rtk), classify)(classify(command), await rtk.hook(command));
  expect(faults.map(({ severity, cause }) => `${severity} ${cause}`).sort()).toEqual(expected);
});

test("a probe may fail just one of RTK's calls, and its run is the one that is shipped", async () => {
  const rtk = await release("0.45.0");
  const pair = ["git diff", "git diff HEAD"].map((text) => probes.find(({ command }) => command === text));
  const runs = (await runRewritesOf(rtk, pair, classify)).map(({ run }) => run);
  expect(runs.map(({ exits }) => exits.join())).toEqual(["0,1,2", "0,0,0"]);
  expect(shippedCalls(rtk).flatMap(({ probe, run }) => (pair.includes(probe) ? run : []))).toEqual(runs);
  expect(shippedCalls(rtk)).toHaveLength(probes.length);
});

test("any build of a pinned version gets its results, and a newer version those of the newest", () => {
  expect(["0.50.0", "0.52.0", "9.0.0"].map(measuredRelease)).toEqual(["0.50.0", undefined, "1.1.0"]);
});

test("each shipped error is known, and each known one occurs on some release", async () => {
  const results = [];
  for (const version of Object.keys(PINNED)) {
    const [inputs] = probeInputs(shippedResults(version), true);
    results.push(...(await examine(await release(version), inputs, { kinds: ["call-changed"], shown: null })));
  }
  const errors = results.flatMap(({ command, findings }) =>
    findings.flatMap(({ severity, cause }) => (severity === "error" ? `${command}: ${cause}` : [])),
  );
  const known = results.flatMap(({ command, input }) => input.case.known.map(({ cause }) => `${command}: ${cause}`));
  expect(new Set(errors)).toEqual(new Set(known));
});
