import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { lexer, walkTokens } from "marked";
import { expect, test, vi } from "vitest";
import { findBinary } from "../../src/rtk/binary.js";
import { cli, folder, jsonLines, plantFault, ROOT } from "../support/index.js";

const script = (body) => {
  const path = join(folder(), "rtk");
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
};
const answering = (body) => script(`[ "$1" = --version ] && { echo rtk 0.50.0; exit; }\n${body}`);
const isRunning = (pid) => {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
};

test.each(["0.50.0", "1.1.0"])("the built-in cases pass on %s", async (version) => {
  const { exitCode, stdout } = await cli(["test", "--rtk", version, "--json"]);
  const { rtk, summary } = JSON.parse(stdout);
  expect([exitCode, rtk.version, summary.errors, summary.evidence.inferred]).toEqual([0, version, 0, 0]);
  expect(summary.commands).toBeGreaterThanOrEqual(200);
});

test("a config's exclusions fail no built-in case", async () => {
  const cwd = folder({ "c.toml": '[hooks]\nexclude_commands = ["diff", "cargo"]' });
  const { summary, results } = JSON.parse(
    (await cli(["test", "--rtk", "0.50.0", "--rtk-config", "c.toml", "--json"], { cwd })).stdout,
  );
  expect([summary.errors, results.find(({ command }) => command === "diff a b").actual.kind]).toEqual([0, "unchanged"]);
});

test("on 0.45.0 the pipeline rule is wrong, and hook check disagrees with the hook", async () => {
  const { exitCode, stdout } = await cli(["test", "--rtk", "0.45.0"]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/cases\/\w+.sh:\d+: error: handbook-wrong \[producer-not-rewritten\]/);
  expect(stdout).toMatch(/error: surface-mismatch \[check-only-rewrite\]/);
  expect(stdout).toContain("reproduce  rtk-conform check --rtk 0.45.0 ");
});

test("a wrapper that leaves what follows || alone fails the cases", async () => {
  const fault = `(command, ask) => {
    const text = ask(command)?.replaceAll("|| rtk ", "|| ") ?? command;
    return text === command ? null : text;
  }`;
  const { exitCode, stdout } = await cli([
    "test",
    "--rtk",
    await plantFault("0.50.0", fault),
    join(ROOT, "cases/chains.sh"),
  ]);
  expect(exitCode).toBe(1);
  expect(stdout).toContain('case-failed [not-rewritten]: "only the fallback has a rule"');
});

test("the JSON has one result for each distinct command, in order", async () => {
  const { stdout } = await cli(["test", "--rtk", "0.50.0", "--json", "-"], {
    input: jsonLines(["git status && ls | wc", "pwd", "git status && ls | wc"]),
  });
  const rewritten = { kind: "rewritten", text: "rtk git status && ls | wc" };
  expect(JSON.parse(stdout)).toMatchObject({
    schema: 1,
    rtk: { version: "0.50.0" },
    results: [
      {
        source: { file: "<stdin>", line: 1 },
        constructs: ["and-chain", "pipeline"],
        predicted: rewritten,
        handbook: rewritten,
        actual: { ...rewritten, evidence: "alone" },
        check: { ...rewritten, evidence: "alone" },
        findings: [],
      },
      { command: "pwd", actual: { kind: "unchanged" } },
    ],
  });
});

test("a command stays inert text in every format", async () => {
  const hostile = "yadm status '\x1b[2J\n::error::x ##[error]y </failure>]]> <img src=x> [a](b) ``` | @c \u202e'";
  const cwd = folder({ "<b>.jsonl": jsonLines([hostile]) });
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(cwd, "summary") };
  const [text, markdown, junit, json] = await Promise.all(
    ["text", "markdown", "junit", "json"].map((format) =>
      cli(["test", "--rtk", "0.50.0", "--format", format, "<b>.jsonl"], { cwd, env }),
    ),
  );
  for (const { stdout, stderr } of [text, markdown, junit, json]) {
    expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}|\u202e|##\[/u);
    expect(stdout).not.toMatch(/^\s*::/m);
    expect(stderr).toMatch(/^::error file=<b>.jsonl,line=1,title=broken-rewrite \[yadm\]::[^\n]*$/);
  }
  const types = new Set();
  walkTokens(lexer(markdown.stdout), ({ type }) => void types.add(type));
  expect([...types].filter((type) => /html|link|image|^code$/.test(type))).toEqual([]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain(markdown.stdout);
  expect(XMLValidator.validate(junit.stdout)).toBe(true);
  expect(Object.keys(new XMLParser().parse(junit.stdout).testsuites.testsuite.testcase)).toEqual(["failure"]);
  expect(JSON.parse(json.stdout).results[0].command).toBe(hostile);
});

test.each([
  ["is absent", () => "/no/such/rtk", /\/no\/such\/rtk: no such file/],
  ["is not RTK", () => script("echo other 1.0"), /is not RTK: --version prints "other 1.0"/],
  ["is too old", () => script("echo rtk 0.30.0"), /version 0.30.0, too old/],
  ["is silent", () => answering("exit 0"), /is silent/],
  ["hangs", () => answering("sleep 60"), /hangs: no answer within 2 seconds/],
  ["crashes", () => answering("kill -KILL $$"), /crashed with SIGKILL/],
  ["fails", () => answering("echo panicked >&2; exit 101"), /exit code 101 .*panicked/],
  ["prints no JSON", () => answering("echo hello"), /gave no hook's answer/],
])("a binary that %s is exit 2 with one line", async (_, binary, message) => {
  const TMPDIR = folder();
  const { exitCode, stdout, stderr } = await cli(["test", "--rtk", binary()], {
    env: { TMPDIR, RTK_CONFORM_TIMEOUT: "2" },
  });
  expect([exitCode, stdout, stderr.split("\n").length, readdirSync(TMPDIR)]).toEqual([2, "", 1, []]);
  expect(stderr).toMatch(message);
});

test("a binary that falls silent after the control is exit 2, and its silence is not cached", async () => {
  const at = folder();
  const rtk = answering(
    `[ -e ${at}/tired ] && exit\n[ -e ${at}/mended ] || touch ${at}/tired\nexec ${(await findBinary("0.50.0")).path} "$@"`,
  );
  const run = () => cli(["test", "--rtk", rtk, "--json", "-"], { input: jsonLines(["ls"]) });
  expect(await run()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("fell silent") });
  renameSync(join(at, "tired"), join(at, "mended"));
  expect(JSON.parse((await run()).stdout).results[0].actual.text).toBe("rtk ls");
});

test.each([
  [["test", "none.sh"], "rtk-conform: none.sh: no such file or folder"],
  [["tset"], "rtk-conform: unknown command 'tset' (Did you mean test?)"],
  [["test", "--exat"], "rtk-conform: unknown option '--exat' (Did you mean --exact?)"],
])("%j is exit 2", async (args, message) => {
  expect(await cli(args)).toMatchObject({ exitCode: 2, stdout: "", stderr: message });
});

test.each(["test", "check", "handbook", "gate", "fuzz", "audit", "hook", "init"])(
  "%s --help has an example",
  async (name) => {
    expect((await cli([name, "--help"])).stdout).toMatch(new RegExp(`Examples?:\n  rtk-conform ${name}`));
  },
);

test.each(["SIGINT", "SIGTERM"])("%s leaves no process or scratch folder", async (signal) => {
  const [TMPDIR, at] = [folder(), folder({ pids: "" })];
  const real = (await findBinary("0.50.0")).path;
  // It answers the control, and then hangs in a child of its own.
  const rtk = answering(
    `[ $(ls ${at} | wc -l) -lt 3 ] && { touch ${at}/$$; exec ${real} "$@"; }\nsleep 60 & echo $! >> ${at}/pids; wait`,
  );
  const run = cli(["test", "--rtk", rtk], { env: { TMPDIR, XDG_CACHE_HOME: folder(), RTK_CONFORM_TIMEOUT: "60" } });
  const pids = () => readFileSync(join(at, "pids"), "utf8").split("\n").filter(Boolean);
  await vi.waitUntil(() => pids().length > 0, { timeout: 60_000 });
  run.kill(signal);
  expect((await run).exitCode).toBeGreaterThan(128);
  expect(readdirSync(TMPDIR)).toEqual([]);
  await vi.waitFor(() => expect(pids().filter(isRunning)).toEqual([]), { timeout: 10_000 });
});

test("concurrent runs share one empty cache", async () => {
  const args = ["test", "--rtk", (await findBinary("0.50.0")).path, "--json", "-"];
  const options = {
    env: { XDG_CACHE_HOME: folder() },
    input: jsonLines(Array.from({ length: 50 }, (_, n) => `cd ${n} && ls`)),
  };
  const runs = [...(await Promise.all([cli(args, options), cli(args, options)])), await cli(args, options)];
  expect(runs.map(({ exitCode, stdout }) => [exitCode, stdout])).toEqual(Array(3).fill([0, runs[0].stdout]));
});
