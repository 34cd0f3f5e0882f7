import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { cli, folder, jsonLines, ROOT, wrapped } from "../../support/index.js";

const PROBES = "--run-probes";

async function json(args, options) {
  const { stdout, exitCode } = await cli([...args, "--json"], options);
  return { ...JSON.parse(stdout), exitCode };
}

/** It notes each call that is no dry run and no help. */
async function recording() {
  const log = join(folder({ log: "" }), "log");
  const rtk = await wrapped("0.50.0", `[[ $1 =~ ^(hook|rewrite|config|--) || $2 = --help ]] || echo "$*" >> '${log}'`);
  return { rtk, calls: () => readFileSync(log, "utf8") };
}

test.each([
  ["grep -h needle a b", "grep-not-called", "^grep( .*)? -h([ =]|$)"],
  ["cd api && timeout 60 golangci-lint run ./...", "golangci-lint-run-failure-hidden", "golangci-lint"],
  ["go test -C api ./...", "go-test-option-moved", "^go test( .*)? -C([ =]|$)"],
  ["pnpm exec playwright test --reporter line", "playwright-test-option-lost", expect.stringContaining("--reporter")],
  ["diff a -", "diff-false-failure", "^diff( .*)? -([ =]|$)"],
  ["pnpm outdated", "pnpm-outdated-failure-hidden", "pnpm outdated"],
])("check finds that %j is like a probe with %s, and excludes %j", async (command, cause, text) => {
  const { exitCode, results, remedies } = await json(["check", PROBES, "--rtk", "0.50.0", command]);
  expect([exitCode, remedies]).toMatchObject([1, [{ kind: "exclude", text, causes: [cause] }]]);
  expect(results[0].findings[0].message).toMatch(/^on our probe `/);
  expect(results.some(({ run }) => run)).toBe(true);
});

test.each([
  ["grep -h needle a b", "1.1.0"],
  ["grep -hr needle . && find src -name '*.ts' && ls -lh", "0.50.0"],
  ["RTK_DISABLED=1 grep -h needle a b", "0.50.0"],
  ["npx playwright test --reporter=dot", "0.50.0"],
])("check passes %j on %s", async (command, version) => {
  expect((await cli(["check", PROBES, "--rtk", version, command])).exitCode).toBe(0);
});

test("a documented command that is like a faulty probe is an error, but only when doctor is asked to run probes", async () => {
  const cwd = folder({ ".git/HEAD": "", "AGENTS.md": "Lint with `golangci-lint run ./...` first.\n" });
  const options = { cwd, env: { HOME: folder(), XDG_CONFIG_HOME: undefined } };
  const doctor = (...flags) => json(["doctor", "--rtk", "0.50.0", ...flags], options);
  expect((await doctor()).exitCode).toBe(0);
  expect(await doctor(PROBES)).toMatchObject({ exitCode: 1, remedies: [] });
});

test("a user's command is never run, and with no flag nor is a probe", async () => {
  const { rtk, calls } = await recording();
  const cwd = folder({ ".git/HEAD": "", "AGENTS.md": "Run `wc -l theirs`.\n" });
  const options = { cwd, env: { HOME: folder() } };
  const both = async (...flags) => {
    expect((await cli(["check", "--rtk", rtk, ...flags, "wc -l theirs"], options)).exitCode).toBe(0);
    expect((await cli(["doctor", "--rtk", rtk, ...flags], options)).exitCode).toBe(0);
  };
  await both();
  expect(calls()).toBe("");
  await both(PROBES);
  const ran = calls();
  expect(ran).toContain("wc -l one.txt");
  expect(ran).not.toContain("theirs");
  await cli(["check", "--rtk", rtk, PROBES, "wc -l theirs"], options);
  expect(calls(), "runs are cached").toBe(ran);
});

test("nor is a case or a corpus row run, whatever it says of itself", async () => {
  const { rtk, calls } = await recording();
  const row = { command: "wc theirs-1", probe: { command: "wc theirs-1", row: { run: "wc theirs-1" } } };
  const cwd = folder({
    "a.jsonl": `${JSON.stringify(row)}\n${jsonLines(["ls theirs-2"])}`,
    "b.sh": "### a\nwc theirs-3\n",
  });
  const { results, exitCode } = await json(["test", PROBES, "--rtk", rtk, "."], { cwd });
  expect([exitCode, results.filter(({ run }) => run).length > 200]).toEqual([0, true]);
  expect(calls()).toContain("wc one.txt");
  expect(calls()).not.toContain("theirs");
});

test("the compiler lets nothing pass for a probe", async () => {
  const source = `import type { CallProbe } from "${ROOT}/dist/rtk/probes/probes.js";
export const forged: CallProbe = { command: "ls", heading: "ls", row: { run: "ls" }, source: { file: "", line: 1 } };`;
  const cwd = folder({ "forged.mts": source });
  const flags = ["--noEmit", "--skipLibCheck", "--module", "nodenext", "forged.mts"];
  const { stdout } = await execa(join(ROOT, "node_modules/.bin/tsc"), flags, { cwd, reject: false });
  expect(stdout).toMatch(/forged.mts.*'#private' is missing/);
});

test("a wrapper that needs the user's PATH gets a clear error", async () => {
  const rtk = await wrapped("0.50.0", "dirname . > /dev/null || exit 1");
  const { exitCode, stderr } = await cli(["check", PROBES, "--rtk", rtk, "wc a"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/only .* on its PATH.*dirname/)]);
});

test("the gate shows that 1.1.0 mends grep -h", async () => {
  const { stdout } = await cli(["gate", PROBES, "--from", "0.50.0", "--rtk", "1.1.0", "--verbose"]);
  expect(stdout).toContain("fixed: call-changed [grep-not-called]");
  expect(stdout).toMatch(/fixed: output-changed \[grep-prints-help\].*\n +command +grep -h/);
});

/** It loses mypy's exit code, and one line of git status. Running all probes is slow, so two tests share its results. */
const faulty = () =>
  wrapped(
    "0.50.0",
    `[[ $1 = mypy ]] && { "$real" "$@"; exit 0; }
    [[ $1 = git && $2 = status ]] && { "$real" "$@" | sed 4d; exit \${PIPESTATUS[0]}; }`,
  );

test("a binary that loses one program's exit code fails the gate, against a release and against the lock", async () => {
  const rtk = await faulty();
  const cwd = folder();
  const gate = (...flags) => json(["gate", ...flags], { cwd });
  const lock = () => JSON.parse(readFileSync(join(cwd, "rtk-conform.lock.json"), "utf8"));
  const fails = {
    exitCode: 1,
    changes: [],
    calls: {
      faults: expect.arrayContaining([expect.objectContaining({ change: "new", cause: "mypy-failure-hidden" })]),
    },
    remedies: expect.arrayContaining([
      expect.objectContaining({ kind: "exclude", causes: expect.arrayContaining(["mypy-failure-hidden"]) }),
    ]),
  };
  expect(await gate(PROBES, "--from", "0.50.0", "--rtk", rtk)).toMatchObject(fails);

  await gate("--rtk", "0.50.0", "--update");
  expect(lock().probes).toBeUndefined();
  expect(await gate(PROBES, "--rtk", rtk), "the locked release is run in their place").toMatchObject(fails);

  await gate(PROBES, "--rtk", "0.50.0", "--update");
  await gate("--rtk", "0.50.0", "--update");
  expect(lock().probes).toContainEqual({ command: "mypy pkg", run: { calls: [["mypy", "pkg"]], exits: [0, 1, 2] } });
  expect((await gate(PROBES, "--rtk", "0.50.0")).exitCode).toBe(0);
  expect(await gate(PROBES, "--rtk", rtk)).toMatchObject(fails);
  expect((await gate("--rtk", rtk)).exitCode).toBe(0);

  expect((await cli(["gate", "--rtk", rtk, "--update"], { cwd })).stderr).toContain("add --run-probes");
  expect((await gate(PROBES, "--rtk", rtk, "--update")).exitCode).toBe(0);
  expect((await gate(PROBES, "--rtk", rtk)).exitCode).toBe(0);
});

test("a wrapper that drops one line of git status fails the gate", async () => {
  const rtk = await faulty();
  const { exitCode, changes, outputs } = await json(["gate", PROBES, "--from", "0.50.0", "--rtk", rtk]);
  expect([exitCode, changes]).toEqual([1, []]);
  expect(outputs.faults).toContainEqual(expect.objectContaining({ change: "new", cause: "git-status-output-wrong" }));
});

test("with no flag, check warns of misleading output from the shipped results, and still exits 0", async () => {
  const check = (command) => json(["check", "--rtk", "1.1.0", command]);
  const causes = ({ results }) =>
    results[0].findings.flatMap(({ kind, cause }) => (kind === "output-changed" ? cause : []));
  const oldest = await check("git log --oneline | tail -1");
  expect(oldest).toMatchObject({ exitCode: 0, results: [{ output: { verdict: "misleading" } }] });
  expect(causes(oldest)).toContain("git-log-wrong-oldest");
  // An option after `--` counts like any other.
  expect(causes(await check("cargo test -- --list"))).toContain("cargo-test-listing-lost");
  expect(causes(await check("cargo test"))).not.toContain("cargo-test-listing-lost");
});
