import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { findBinary } from "../../../src/rtk/binary.js";
import { parseConfig } from "../../../src/subjects/config/config-file.js";
import { cli, folder, plantFault } from "../../support/index.js";

const PIN = `rtk = { file = "versions.env", pattern = '^RTK=(.*)$' }\n`;

function team(files) {
  const root = folder({ ".git/HEAD": "", ...files });
  const env = { HOME: folder(), CLAUDE_CONFIG_DIR: undefined, XDG_STATE_HOME: folder() };
  const read = (path) => readFileSync(join(root, path), "utf8");
  const run = (args, options) => cli(args, { cwd: root, ...options, env: { ...env, ...options?.env } });
  const edit = (path, from, to) => writeFileSync(join(root, path), read(path).replace(from, to));
  /** Runs each step of the report that is a command of ours. */
  const follow = async (report) => {
    for (const [, args] of report.matchAll(/^Next: .*?rtk-conform ((?:handbook|gate) .*)$/gm))
      await run(args.split(" "));
  };
  return { root, env, run, read, edit, follow };
}

test("changing only the team's own pin fails the gate, and its steps make it pass", async () => {
  const line = "Automatic RTK: a heredoc is never rewritten. Use `rtk proxy <cmd>` for exact bytes.\n";
  const { run, read, edit, follow } = team({
    "versions.env": "NODE=10.50.0\r\nRTK=0.50.0\r\n",
    "rtk-conform.toml": `${PIN}[handbook]\nfiles = ["block.md"]\n`,
    "block.md": `${line}\nMeasured on 0.50.0.\n`,
    "docs/other.md": line.replace(/ Use.*/, ""),
  });
  await run(["gate", "--update"]);
  await run(["hook", "install", "--block", "block.md"]);
  edit("versions.env", "=0.50.0", "=1.1.0");

  const { stdout, stderr, exitCode } = await run(["gate"], { env: { GITHUB_ACTIONS: "true" } });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /worse +the licence is now[\s\S]*^Next: Edit block.md:3: this still says 0.50.0; change it to 1.1.0/m,
  );
  expect(stdout).toContain("block.md:1: warning: stale-mention [deprecated-subcommand]");
  expect(stdout).toContain("lost: the rewrite of git diff-tree, git show-ref (");
  expect(stdout).toContain("docs/other.md:1: warning: set-up [unlisted-copy]");
  expect(stdout.match(/command +golangci-lint run 2>&1/g)).toHaveLength(1);
  expect(stderr).not.toMatch(/^::error.*golangci/m);

  edit("block.md", "0.50.0", "1.1.0");
  await follow(stdout);
  expect((await run(["gate"])).exitCode).toBe(0);
  expect(read(".claude/rtk-conform/block.md")).toBe(read("block.md"));
  expect(read("block.md")).toContain("Measured on 1.1.0.");
  expect((await run(["hook", "status"])).exitCode).toBe(0);
});

test("a generated block and an unlisted copy that a release makes false are mended by the steps", async () => {
  const { root, run, read, edit, follow } = team({ "rtk-conform.toml": 'rtk = "0.45.0"\n' });
  await run(["gate", "--update"]);
  await run(["hook", "install"]);
  writeFileSync(join(root, "NOTES.md"), read(".claude/rtk-conform/block.md"));
  edit("rtk-conform.toml", "0.45.0", "0.50.0");
  const { stdout } = await run(["gate"]);
  expect(stdout).toMatch(
    /\.claude\/rtk-conform\/block.md:1: error.*contradicted[\s\S]*copy of the RTK paragraph, and it is false/,
  );
  await follow(stdout);
  for (const args of [["gate"], ["hook", "status"], ["handbook", "NOTES.md", ".claude/rtk-conform/block.md"]])
    expect((await run(args)).exitCode).toBe(0);
});

test.each([
  ["'RTK=\\d'", /needs a group/],
  ["'NONE=(.*)'", /matches nothing in/],
  ["'(RTK)'", /finds at .*v:1 is no version/],
  ["'('", /Invalid regular expression/],
])("the pin's pattern %s is refused", (pattern, message) => {
  const path = join(folder({ v: "RTK=1.1.0\n" }), "rtk-conform.toml");
  expect(() => parseConfig(`rtk = { file = "v", pattern = ${pattern} }`, path)).toThrow(message);
});

test("a range says where the answer changed, and names the releases that cannot be had", async () => {
  const check = (...flags) =>
    cli(["check", "nice ls", "--rtk", "0.45.0..0.51.0", ...flags], { env: { RTK_CONFORM_SOURCE: "wheel" } });
  expect((await check()).stdout).toMatch(
    /0.49.0..0.51.0 {2}nice rtk ls[\s\S]*0.46.0, 0.47.0[\s\S]*changed in 0.49.0\./,
  );
  expect(JSON.parse((await check("--json")).stdout).changedIn).toEqual(["0.49.0"]);
  expect((await cli(["test", "--rtk", "all"])).stderr).toContain("only check takes");
  expect((await cli(["check", "ls", "--rtk", "0.51.0..0.45.0"])).stderr).toContain("holds no known release");
});

test("two builds with one version number are told apart", async () => {
  const other = await plantFault("0.50.0", "(command, ask) => (command === 'ls' ? null : ask(command))");
  const { stdout } = await cli(["check", "ls", "--rtk", "0.50.0", "--rtk", other]);
  expect(stdout).toMatch(/0.50.0 \(23433a2a\) +rtk ls\n +0.50.0 \([\da-f]{8}\) +unchanged/);
});

test("releases tells what is pinned and cached", async () => {
  await findBinary("0.50.0");
  const { releases } = JSON.parse((await cli(["releases", "--json"])).stdout);
  expect(releases).toContainEqual(expect.objectContaining({ version: "0.50.0", pinned: true, cached: true }));
  expect(releases.at(-1)).toMatchObject({ pinned: false, cached: false });
});

test("init in a subfolder puts the workflow at the root, and a second one says what it did not store", async () => {
  const { root, run, read } = team({ "web/a": "" });
  const init = (version) => run(["init", "--rtk", version, "--action", "a/b@v1"], { cwd: join(root, "web") });
  await init("0.50.0");
  expect(read(".github/workflows/rtk-conform.yml")).toContain('working-directory: "web"');
  expect(existsSync(join(root, "web/.github"))).toBe(false);
  expect((await init("1.1.0")).stdout).toContain("Not stored, since rtk-conform.toml exists: --rtk 1.1.0.");
});

test("each type of agent gets its own block, and shared settings get no local path", async () => {
  const blockFor = (who) => `${who}. Automatic RTK: a heredoc is never rewritten.\n`;
  const { root, env, run, read } = team({ "all.md": blockFor("All"), "review.md": blockFor("Review") });
  const { path } = await findBinary("0.50.0");
  const install = (...flags) => run(["hook", "install", "--rtk", path, "--block", "all.md", ...flags]);
  expect((await install("--block-for", "kit:reviewer=review.md")).exitCode).toBe(0);
  const settings = read(".claude/settings.json");
  expect([settings.includes(root), settings.includes(path)]).toEqual([false, false]);
  expect(read(".claude/rtk-conform/local")).toContain(path);
  const { command } = JSON.parse(settings).hooks.SubagentStart[0].hooks[0];
  const given = async (agent_type) => {
    const options = { input: JSON.stringify({ agent_type }), env: { ...env, CLAUDE_PROJECT_DIR: root } };
    return JSON.parse((await execa("sh", ["-c", command], options)).stdout).hookSpecificOutput.additionalContext;
  };
  expect([await given("kit:reviewer"), await given("other")]).toEqual([blockFor("Review"), blockFor("All")]);
  await run(["hook", "uninstall"]);
  expect(existsSync(join(root, ".claude"))).toBe(false);
});

test("fuzz writes reports for RTK's maintainers, and a saved case passes once RTK is mended", async () => {
  const { run, read, root } = team({});
  const flags = ["--rtk", "0.50.0", "--seed", "1", "--runs", "150", "--format", "markdown", "--save", "found.sh"];
  const { stdout } = await run(["fuzz", ...flags]);
  const report = stdout.split("### ").find((part) => part.startsWith("Report: broken-rewrite \\[ansi-c-quote"));
  expect(report).toMatch(/releases affected: .*0.51.0\n- not affected: 1.0.1, 1.1.0[\s\S]*\| rtk hook claude\n/);
  const saved = read("found.sh")
    .split(/^(?=### )/m)
    .find((one) => one.includes("[ansi-c-quote]"));
  writeFileSync(join(root, "one.sh"), saved);
  const kinds = async (rtk) =>
    JSON.parse((await run(["test", "--json", "--rtk", rtk, "one.sh"])).stdout).results[0].findings.map(
      ({ kind }) => kind,
    );
  expect([await kinds("0.50.0"), await kinds("1.1.0")]).toEqual([["broken-rewrite"], []]);
});
