import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sha256 } from "../../../src/base/digest.js";
import { findBinary } from "../../../src/rtk/binary.js";
import { cli, folder, jsonLines, ROOT } from "../../support/index.js";

const LOCK = "rtk-conform.lock.json";
const stored = readFileSync(join(ROOT, "reports/0.50.0.answers.json"), "utf8");
const transcript = JSON.stringify({
  type: "assistant",
  message: { content: [{ type: "tool_use", name: "Bash", id: "t1", input: { command: "ls secret" } }] },
});

test("a lock is written, replayed, broken by a bump and updated, and keeps the user's commands", async () => {
  const cwd = folder({ "own.jsonl": jsonLines(["ls own"]), "chat.jsonl": transcript });
  const gate = (...args) => cli(["gate", ...args], { cwd });
  const lock = () => readFileSync(join(cwd, LOCK), "utf8");
  expect((await gate("--rtk", "0.50.0", "--update", "own.jsonl", "chat.jsonl")).exitCode).toBe(0);
  const first = lock();
  expect(first).not.toContain("secret");
  expect((await gate("--rtk", "0.50.0")).exitCode).toBe(0);

  const bumped = await gate("--rtk", "0.51.0", "--json");
  const change = JSON.parse(bumped.stdout).changes.find(({ command }) => command === "grep -l x f | head");
  expect([bumped.exitCode, lock()]).toEqual([1, first]);
  expect(change).toMatchObject({ kind: "lost", before: "rtk grep -l x f | head", after: null });
  expect(first.split("\n")[change.source.line - 1]).toContain('"grep -l x f | head"');

  expect((await gate("--rtk", "0.51.0", "--update")).exitCode).toBe(0);
  expect((await gate("--rtk", "0.51.0")).exitCode).toBe(0);
  expect(lock()).toContain('{"command":"ls own","rewrite":"rtk ls own"}');
});

test("on its own release only the lock's commands decide, and deleting lines hides no upgrade", async () => {
  const lock = JSON.parse(stored);
  lock.answers = lock.answers.filter(({ command }) => command === "git status");
  const cwd = folder({ [LOCK]: `\ufeff${JSON.stringify(lock, null, 1).replaceAll("\n", "\r\n")}` });
  const exitOn = async (version) => (await cli(["gate", "--rtk", version], { cwd })).exitCode;
  expect([await exitOn(lock.rtk.version), await exitOn("0.45.0")]).toEqual([0, 1]);
});

test.each([
  ["no lock", {}, [], "no lock file"],
  ["a cut lock", { [LOCK]: stored.slice(0, 5000) }, [], "the lock is damaged"],
  [
    "a lock with no answers",
    { [LOCK]: JSON.stringify({ ...JSON.parse(stored), answers: [] }) },
    [],
    '"answers" is empty',
  ],
  ["a newer lock", { [LOCK]: stored.replace('"schema": 1', '"schema": 2') }, ["--update"], "schema 2, newer"],
  [
    "another config",
    { [LOCK]: stored, "c.toml": "[hooks]" },
    ["--rtk-config", "c.toml"],
    "made under another RTK config",
  ],
  ["no commands", { "a.jsonl": "\n" }, ["--from", "0.49.0", "a.jsonl"], "no commands"],
])("%s is exit 2, and changes nothing", async (_, files, args, message) => {
  const cwd = folder(files);
  const { exitCode, stderr } = await cli(["gate", "--rtk", "0.50.0", ...args], { cwd });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
});

test("an interrupted update leaves the old lock whole", async () => {
  const [cwd, at] = [folder({ [LOCK]: stored }), folder()];
  writeFileSync(
    join(at, "rtk"),
    `#!/bin/sh\n[ "$2" = check ] && touch ${at}/busy\nexec ${(await findBinary("0.51.0")).path} "$@"\n`,
    { mode: 0o755 },
  );
  const run = cli(["gate", "--rtk", join(at, "rtk"), "--update"], { cwd });
  await vi.waitUntil(() => existsSync(join(at, "busy")), { timeout: 60_000 });
  run.kill("SIGINT");
  expect((await run).exitCode).toBe(130);
  expect([readdirSync(cwd), readFileSync(join(cwd, LOCK), "utf8")]).toEqual([[LOCK], stored]);
});

test("init finds the handbook, overwrites nothing, and sets up a gate that checks the line", async () => {
  const { stdout: line } = await cli(["handbook", "--rtk", "0.50.0"]);
  const cwd = folder({
    "docs/a.md": line,
    "docs/SHA256SUMS": `${sha256(line)}  a.md\n`,
    "node_modules/b.md": line,
    "c.md": "text",
    ".github/workflows/rtk-conform.yml": "mine",
  });
  const init = async () => JSON.parse((await cli(["init", "--rtk", "0.50.0", "--json"], { cwd })).stdout);
  expect(await init()).toMatchObject({ written: ["rtk-conform.toml", LOCK], handbooks: ["docs/a.md"] });
  expect((await init()).written).toEqual([]);
  expect(readFileSync(join(cwd, ".github/workflows/rtk-conform.yml"), "utf8")).toBe("mine");
  expect(readFileSync(join(cwd, "rtk-conform.toml"), "utf8")).toContain('checksums = "docs/SHA256SUMS"');
  expect(await cli(["gate"], { cwd: join(cwd, "docs") })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("no false statement found in your files"),
  });

  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(cwd, "summary") };
  const { exitCode, stderr } = await cli(["gate", "--rtk", "0.45.0"], { cwd, env });
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringMatching(/^::error file=rtk-conform.lock.json,line=\d+,title=lost%3A a pipeline's producer/m),
  ]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(
    /5 statements are false on this release: docs\/a.md:1\n[\s\S]*your files say.*In a pipeline/,
  );
});
