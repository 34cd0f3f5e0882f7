import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { faultsOfOutput } from "../../../src/checks/output-changed.js";
import { measureOutputs } from "../../../src/rtk/probes/measure-outputs.js";
import { failedStatements, hintsIn } from "../../../src/rtk/probes/oracles.js";
import { outputProbeSet } from "../../../src/rtk/probes/output-probes.js";
import { shippedOutputs } from "../../../src/rtk/probes/shipped.js";
import { realTools } from "../../../src/rtk/probes/workbench.js";
import { loadClassifier } from "../../../src/shell/classify.js";
import { folder, plantFault, ROOT, release, wrapped } from "../../support/index.js";

const { probes } = outputProbeSet();
const classify = await loadClassifier();
const probeOf = (id) => probes.find((probe) => probe.id === id);

afterEach(() => vi.unstubAllEnvs());

/** With an empty cache. */
async function measure(rtk, ...ids) {
  vi.stubEnv("XDG_CACHE_HOME", folder());
  return [...(await measureOutputs(rtk, ids.map(probeOf), classify)).values()];
}

/** RTK 1.1.0 behind a line of bash, in which `$real` is its path. */
const behind = async (line) => release(await wrapped("1.1.0", line));

test("there are over 200 probes, each unique, valid bash, and found at its line", () => {
  expect(new Set(probes.map(({ id }) => id)).size).toBe(probes.length);
  expect(probes.length).toBeGreaterThan(200);
  for (const { command, source } of probes) {
    expect(classify(command).error, command).toBeNull();
    const line = readFileSync(join(ROOT, source.file), "utf8").split("\n")[source.line - 1];
    expect(line).toContain(JSON.stringify(command));
  }
});

test("no recording holds a path of the machine that made it", () => {
  const recordings = join(ROOT, "cases/output/recordings");
  const text = readdirSync(recordings).map((name) => readFileSync(join(recordings, name), "utf8"));
  expect(text.join()).toContain("/project/");
  expect(text.join().match(/\/(tmp|root|usr|var|opt|Users|home\/\w+)\/[\w./-]*/g)).toBeNull();
});

test.each([
  [{ has: ["plum"] }, "a plum", [], []],
  [{ has: ["/^plum$/"] }, "a plum", [], ['lacks "/^plum$/"']],
  [{ has: ["plum"] }, "pear\n+1 more", [], ['lacks "plum"']],
  [{ has: ["plum"], capped: true }, "pear\n+1 more", [], []],
  [{ has: ["plum"], capped: true }, "pear", [], ['lacks "plum"']],
  [{ has: ["plum"] }, "pear", ["plum"], []],
  [{ has: ["plum"], capped: true }, "pear\n+1 more", ["fig"], ['lacks "plum"']],
  [{ lacks: ["fig"] }, "fig", ["pear\nplum"], ['prints "fig"']],
  [{ same: true }, "pear\nplum", [], []],
  [{ same: true }, "pear", ["plum"], ["prints other text than the typed command"]],
])("the statements %j of %j, whose hints print %j, fail with %j", (row, text, recalled, failed) => {
  const typed = { text: "pear\nplum\n", code: 0 };
  expect(failedStatements({ has: [], lacks: [], ...row }, typed, { text, code: 0 }, recalled)).toEqual(failed);
});

test.each([
  ["[+9 hidden: rtk recall 1f]", ["rtk recall 1f"]],
  ["+2 more [see remaining: tail -n +3 ~/tee/1.log]", ["tail -n +3 ~/tee/1.log"]],
  ["[full output: ~/Application Support/1.log]", ["cat ~/'Application Support/1.log'"]],
  ["[note: rm -r pkg]", []],
])("the hints in %j are %j", (text, hints) => expect(hintsIn(text)).toEqual(hints));

test("two cold runs give the same results, and the verdicts that are shipped", async () => {
  const expected = {
    "history: git log --oneline | tail -1": "misleading",
    "history: git log --oneline -5": "same",
    "history: git log --oneline | wc -l": "not-rewritten",
    // The first one's hint brings the rest back, and the second one's does not.
    "messages: git show HEAD:ledger.txt": "shortened",
    "messages: git show HEAD~2": "misleading",
    // It changes its fixture, so the second of its two runs needs a fresh copy.
    "hooked: git stash": "shortened",
    "pytest: pytest test_sour.py": "shortened",
    "quiet-pytest: pytest": "misleading",
  };
  const [rtk, ids] = [await release("1.1.0"), Object.keys(expected)];
  const runs = await measure(rtk, ...ids);
  expect(runs.map(({ verdict }) => verdict)).toEqual(Object.values(expected));
  expect(await measure(rtk, ...ids)).toEqual(runs);
  expect(runs[3].bytes[1]).toBeLessThan(runs[3].bytes[0] / 2);
  const shipped = new Map([...shippedOutputs(rtk.version).runs].map(([{ id }, { verdict }]) => [id, verdict]));
  expect(ids.map((id) => shipped.get(id))).toEqual(Object.values(expected));
});

test("a wrapper that drops one line of git status is misleading, and is run only once", async () => {
  const log = join(folder({ log: "" }), "log");
  const rtk = await behind(`[[ $1 = git ]] && { echo run >> '${log}'; "$real" "$@" | sed 4d; exit; }`);
  const probe = probeOf("edited: git status");
  const [run] = await measure(rtk, probe.id);
  expect(faultsOfOutput(probe, run)).toMatchObject([
    { cause: "git-status-output-wrong", severity: "error", message: expect.stringContaining('lacks "notes.md"') },
  ]);
  expect((await measureOutputs(rtk, [probe], classify)).get(probe)).toEqual(run);
  expect(readFileSync(log, "utf8")).toBe("run\n");
});

test("a changed rewrite is run, unless it leaves the scratch folder or makes a call that has no recording", async () => {
  const outside = folder();
  const rewrites = {
    "wc -c unix.txt": "rtk wc -l unix.txt",
    "wc longer.txt": `rtk wc longer.txt > ${outside}/escaped`,
    "wc -l crates.py": "rtk wc -l crates.py; touch stray",
    "mypy clean.py": "rtk mypy --strict clean.py",
  };
  const rtk = await release(
    await plantFault("1.1.0", `(text, ask) => (${JSON.stringify(rewrites)})[text] ?? ask(text)`),
  );
  const ids = Object.keys(rewrites).map((command) => probes.find((probe) => probe.command === command).id);
  expect(await measure(rtk, ...ids)).toMatchObject([
    { verdict: "misleading", failed: ['lacks "10"'] },
    { verdict: "unchecked", why: "its rewrite reaches beyond the scratch folder" },
    { verdict: "unchecked", why: "its rewrite reaches beyond the scratch folder" },
    { verdict: "unchecked", why: "no recording of `mypy --strict clean.py`" },
  ]);
  expect(readdirSync(outside)).toEqual([]);
});

test("a missing tool is named, and a statement that fails as typed is the probe's error", async () => {
  const [rtk, bin] = [await release("1.1.0"), folder({ wc: "#!/bin/sh\necho many\n" })];
  chmodSync(join(bin, "wc"), 0o755);
  for (const [name, path] of realTools())
    if (path && name !== "git" && name !== "wc") symlinkSync(path, join(bin, name));
  vi.stubEnv("PATH", bin);
  expect(await measure(rtk, "folders: ls shop", "contents: wc -c unix.txt", "contents: cat dos.txt")).toMatchObject([
    { verdict: "unchecked", why: "git is not installed" },
    { verdict: "unchecked", why: 'the probe is in error, since the typed command lacks "10"' },
    { verdict: "same" },
  ]);
});
