import { chmodSync, existsSync, linkSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { writeFiles } from "../../src/base/write-files.js";
import { BLOCK, scratchUser, snapshot } from "../hosts/subagents/support.js";
import { BIN, folder, ROOT, release } from "../support/index.js";

const PADDING = "Some other words.\n".repeat(2500);
const HANDBOOK = `${BLOCK}\n${PADDING}`;
const SETTINGS = JSON.stringify({ note: PADDING });
const LOCK = readFileSync(join(ROOT, "reports/0.50.0.answers.json"), "utf8");

/** Runs Node where no file may grow past so many KiB, so that a longer write stops half-way. */
const withFileLimit = (kib, args, options) =>
  execa("bash", ["-c", `ulimit -f ${kib}; exec "$@"`, "-", process.execPath, ...args], { reject: false, ...options });

// A download would not fit under the limit.
beforeAll(() => Promise.all(["0.45.0", "0.50.0", "0.51.0"].map((version) => release(version))));

const MEND = ["handbook", "--rtk", "0.45.0", "--write"];
const INSTALL = ["hook", "install", "--rtk", "0.50.0", "--block", "block.md"];

test.each([
  ["a handbook", { "a.md": HANDBOOK }, [...MEND, "a.md"]],
  ["the second of two handbooks", { "a.md": BLOCK, "b.md": HANDBOOK }, [...MEND, "a.md", "b.md"]],
  [
    "a checksum file",
    { "a.md": BLOCK, SUMS: `${sha256(BLOCK)}  a.md\n${PADDING}` },
    [...MEND, "a.md", "--checksums", "SUMS"],
  ],
  ["a receipt", { "r.json": "old" }, ["handbook", "--rtk", "0.50.0", "--receipt", "r.json"], 2],
  ["the lock", { "rtk-conform.lock.json": LOCK }, ["gate", "--rtk", "0.51.0", "--update"]],
  ["the files of init", {}, ["init", "--rtk", "0.50.0"]],
  ["the settings of an install", { ".claude/settings.json": SETTINGS }, INSTALL],
  [
    "a case file",
    { "found.sh": `### a\n${PADDING}` },
    ["fuzz", "--rtk", "0.50.0", "--seed", "1", "--runs", "20", "--save", "found.sh"],
  ],
])("a write of %s that stops half-way is exit 2, and leaves the old bytes", async (_, files, args, kib = 20) => {
  const { project, home } = scratchUser(files);
  const before = snapshot(project);
  const { exitCode, stderr } = await withFileLimit(kib, [BIN, ...args], { cwd: project, env: { HOME: home } });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/larger than.*nothing was changed/)]);
  expect(snapshot(project)).toEqual(before);
});

test("an uninstall that stops half-way leaves the install whole", async () => {
  const user = scratchUser({ ".claude/settings.json": SETTINGS });
  await user.install();
  const before = snapshot(user.project);
  const { exitCode } = await withFileLimit(20, [BIN, "hook", "uninstall"], { cwd: user.project });
  expect([exitCode, snapshot(user.project)]).toEqual([2, before]);
});

test("a hard-linked file keeps its bytes under both names", async () => {
  const cwd = folder({ "a.md": HANDBOOK });
  linkSync(join(cwd, "a.md"), join(cwd, "b.md"));
  expect((await withFileLimit(20, [BIN, ...MEND, "a.md"], { cwd })).exitCode).toBe(2);
  expect(snapshot(cwd)).toEqual({ "a.md": HANDBOOK, "b.md": HANDBOOK });
});

test("a hard-linked file is put back when a later file fails", () => {
  const at = folder({ a: "the old text" });
  linkSync(join(at, "a"), join(at, "b"));
  const changes = [
    { path: join(at, "a"), before: "the old text", after: "new" },
    { path: join(at, "x".repeat(300)), before: null, after: "new" },
  ];
  expect(() => writeFiles(changes)).toThrow("nothing was changed");
  expect(snapshot(at)).toEqual({ a: "the old text", b: "the old text" });
});

test("the prompt's :save, which appends as fuzz does, leaves the old bytes", async () => {
  const text = `### a\n${PADDING}`;
  const cwd = folder({ "a.sh": text });
  const save = `(await import(${JSON.stringify(join(ROOT, "dist/subjects/commands/save-cases.js"))}))
    .appendCases("a.sh", [{ command: "ls", case: { title: "b", expected: null, known: [] } }])`;
  expect((await withFileLimit(20, ["--input-type=module", "-e", save], { cwd })).stderr).toContain("SetupError");
  expect(snapshot(cwd)).toEqual({ "a.sh": text });
});

test("a report that does not fit into the file it is sent to is exit 2", async () => {
  const cwd = folder();
  const script = 'ulimit -f 1; exec "$@" > report.json';
  const args = [process.execPath, BIN, "handbook", "--rtk", "0.50.0", "--json"];
  expect((await execa("bash", ["-c", script, "-", ...args], { cwd, reject: false })).exitCode).toBe(2);
});

test("a read-only lock is refused", async () => {
  const user = scratchUser({ "rtk-conform.lock.json": LOCK });
  chmodSync(join(user.project, "rtk-conform.lock.json"), 0o444);
  expect(await user.run(["gate", "--rtk", "0.51.0", "--update"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("read-only"),
  });
});

test("a file that was edited meanwhile is not overwritten", () => {
  const path = join(folder({ a: "edited" }), "a");
  expect(() => writeFiles([{ path, before: "old", after: "new" }])).toThrow(/changed while/);
});

test("a link whose file is not there yet stays a link", () => {
  const at = folder();
  symlinkSync("real", join(at, "link"));
  writeFiles([{ path: join(at, "link"), before: null, after: "new" }]);
  expect([lstatSync(join(at, "link")).isSymbolicLink(), existsSync(join(at, "real"))]).toEqual([true, true]);
});

test("a second install keeps an edited block, and can adopt it", async () => {
  const user = scratchUser();
  const [copy, edited] = [join(user.project, ".claude/rtk-conform/block.md"), `${BLOCK}- Be brief.\n`];
  await user.install();
  writeFileSync(copy, edited);
  expect(await user.install()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("keep them with --block"),
  });
  expect((await user.install("--block", copy)).exitCode).toBe(0);
  expect((await user.install()).exitCode).toBe(2);
  expect([readFileSync(copy, "utf8"), (await user.run(["hook", "status"])).exitCode]).toEqual([edited, 0]);
});

test("a write clears what a killed run left beside the file, and not what a running one is writing", () => {
  const spare = (pid) => `.rtk-conform-${pid}3b241101-e2bb-4255-8caf-4136c566a962`;
  const kept = { [spare(`${process.ppid}.`)]: "", ".rtk-conform-notes": "" };
  const at = folder({ a: "old", [spare("")]: "", [spare("4194999.")]: "", ...kept });
  writeFiles([{ path: join(at, "a"), before: "old", after: "new" }]);
  expect(snapshot(at)).toEqual({ a: "new", ...kept });
});

test.each([
  ["its probes cannot be renewed", { ...JSON.parse(LOCK), probes: [{ command: "ls", run: null }] }, {}],
  [
    "the step summary cannot be written",
    JSON.parse(LOCK),
    { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: "/nonexistent/a" },
  ],
])("gate --update leaves the lock when %s", async (_, lock, env) => {
  const user = scratchUser({ "rtk-conform.lock.json": JSON.stringify(lock) });
  const before = snapshot(user.project);
  expect([(await user.run(["gate", "--rtk", "0.51.0", "--update"], { env })).exitCode, snapshot(user.project)]).toEqual(
    [2, before],
  );
});
