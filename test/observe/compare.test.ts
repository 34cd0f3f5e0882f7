import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { measureProfile } from "../../src/model/profile.js";
import { tryExclusions } from "../../src/observe/set-up/exclusions.js";
import { compareReleases, replayLock } from "../../src/observe/upgrade/answers.js";
import { openRtk } from "../../src/rtk/open.js";
import { loadClassifier } from "../../src/shell/classify.js";
import { builtInInputs } from "../../src/subjects/commands/read.js";
import { formatLock } from "../../src/subjects/lock/lock.js";
import { folder, plantFault, ROOT, release } from "../support/index.js";
import { between, headings } from "./compare.support.js";

test("a release against itself finds nothing", async () => {
  // With an empty cache of its own, the second side has to ask the binary anew.
  const { path } = await release("0.50.0");
  vi.stubEnv("XDG_CACHE_HOME", folder());
  const again = await openRtk({ rtk: path }).finally(vi.unstubAllEnvs);
  onTestFinished(() => again.close());
  const { changes, checkChanges, results } = await compareReleases(await release("0.50.0"), again, []);
  expect([changes, checkChanges, results.length > 1000]).toEqual([[], [], true]);
});

test("the reports of the default release are current", async () => {
  const rtk = await release("0.50.0");
  const report = (name) => readFileSync(join(ROOT, `reports/0.50.0.${name}.json`), "utf8");
  const { results } = await replayLock(null, rtk, await builtInInputs());
  expect(await formatLock(rtk, results)).toBe(report("answers"));
  expect(await measureProfile(rtk, await loadClassifier())).toEqual(JSON.parse(report("profile")).profile);
});

test.each([
  ["0.45.0", "0.49.0", ["gained producer", "gained wrapper", "gained program-bun", "lost wrapper"], "sudo ls"],
  ["0.49.0", "0.50.0", ["changed program-head", "gained program-head"], "head -n 5 f"],
  ["0.50.0", "0.51.0", ["lost producer", "lost program-git"], "grep -l x f | head"],
  ["0.51.0", "1.1.0", ["gained shell-script"], "bash -c 'git status'"],
])("%s to %s shows %j", async (from, to, expected, command) => {
  const comparison = await between(from, to);
  expect(headings(comparison)).toEqual(expect.arrayContaining(expected));
  expect(comparison.changes.map((change) => change.command)).toContain(command);
});

test("the gate tells what a release lost, and its heading names the options that it takes", async () => {
  const { behaviours } = await between("0.50.0", "0.51.0");
  expect(behaviours.find(({ cause }) => cause === "producer")).toMatchObject({
    kind: "lost",
    title: expect.stringMatching(/\(grep -l.*rg --files.*\) ahead of head/i),
  });
});

test("a changed hook check and a mended rewrite are noted", async () => {
  expect((await between("0.49.0", "0.50.0")).checkChanges.map(({ change }) => change)).toContainEqual(
    expect.objectContaining({ command: "git status > /tmp/x.txt", kind: "lost" }),
  );
  const { faults } = await between("0.51.0", "1.1.0");
  expect(faults.map(({ change, finding }) => `${change} ${finding.cause}`)).toEqual(
    expect.arrayContaining(["mended golangci-redirect", "unchanged yadm"]),
  );
});

test("a wrapper's one flipped behaviour is named, and its other spacing is no change", async () => {
  const fault = `(command, ask) => {
    const text = ask(command)?.replaceAll("|| rtk ", "|| ") ?? command;
    return text === command ? null : text.replaceAll("&& rtk ", "&&  rtk ");
  }`;
  const flipped = await openRtk({ rtk: await plantFault("0.50.0", fault) });
  onTestFinished(() => flipped.close());
  const comparison = await compareReleases(await release("0.50.0"), flipped, []);
  expect(headings(comparison)[0]).toBe("lost or-chain");
  expect(comparison.changes.filter(({ command }) => !command.includes("||"))).toEqual([]);
});

test("spellings that escape an exclusion are found, and RTK confirms each", async () => {
  const config = '[hooks]\nexclude_commands = ["^git show [^ ]*:", "jq", "^cargo test --doc\\\\b", "frobnicate"]';
  const rtk = await release("0.50.0", { rtkConfig: join(folder({ "c.toml": config }), "c.toml") });
  const [show, jq, cargo, unknown] = await tryExclusions(rtk);
  expect(show.escapes).toContainEqual({ command: "git -C . show HEAD:a", rewrite: "rtk git -C . show HEAD:a" });
  expect([jq.escapes.filter(({ command }) => command.startsWith("jq")), cargo.witness, unknown.witness]).toEqual([
    [],
    "cargo test --doc",
    null,
  ]);
});
