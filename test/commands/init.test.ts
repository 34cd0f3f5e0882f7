import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { describeAddress, installedFrom, parseAddress } from "../../src/commands/init/address.js";
import { findDependency } from "../../src/commands/init/dependency.js";
import { WORKFLOW_PATH, workflowFor } from "../../src/commands/init/workflow.js";
import { findBinary } from "../../src/rtk/binary.js";
import { cli, folder } from "../support/index.js";
import { repository } from "../support/repository.js";

const LOCK = "rtk-conform.lock.json";
const manifest = (spec, more) => JSON.stringify({ devDependencies: { "rtk-conform": spec }, ...more });
const LISTED = manifest("github:example/tool#v1");
const described = (address) => address && describeAddress(address);
const runScript = (script, options) => execa("bash", ["-ec", script], { reject: false, ...options });

test.each([
  ["example/tool@v1.2", "example/tool@v1.2"],
  ["github:example/tool#abc", "example/tool@abc"],
  ["git+ssh://git@github.com/example/tool.git#abc", "example/tool@abc"],
  ["git+ssh://git@github.com:example/tool.git#abc", "example/tool@abc"],
  ["git@github.com:example/tool.git#abc", "example/tool@abc"],
  ["https://user:secret@github.com/example/tool.git#abc", "example/tool@abc"],
  [
    "git+https://user:se@cret@git.example:8443/a/b/tool.git?token=secret#abc",
    "https://git.example:8443/a/b/tool.git#abc",
  ],
  ["ssh://git@git.example:2222/a/tool.git#abc", "https://git.example/a/tool.git#abc"],
  ["https://user:sec/ret@git.example/tool#abc", undefined],
  ["rtk-conform@0.1.0", undefined],
  ["example/tool", undefined],
  ["github:example/tool#semver:^1", undefined],
  ["https://git.example/tool.tgz#abc", undefined],
  ["git+file:///srv/tool#abc", undefined],
  ["example/tool@v1\n- run: x", undefined],
])("the address in %j is %s", (spec, address) => {
  expect(described(parseAddress(spec))).toBe(address);
});

test("the address comes from package.json, from npm's record of the install, or from the clone's remote", async () => {
  expect(described(installedFrom({ folder: folder(), spec: "example/tool#v1" }, folder()))).toBe("example/tool@v1");

  const record = {
    packages: { "node_modules/rtk-conform": { resolved: "git+ssh://git@github.com/example/tool.git#abc" } },
  };
  const installed = folder({ "package-lock.json": JSON.stringify(record) });
  expect(described(installedFrom(undefined, join(installed, "node_modules/rtk-conform")))).toBe("example/tool@abc");

  const { root, git, commit } = await repository({ "node_modules/rtk-conform/a": "" });
  const head = await commit();
  expect(installedFrom(undefined, root)).toBeUndefined();
  await git("remote", "add", "origin", "https://user:secret@github.com/example/tool");
  expect(described(installedFrom(undefined, root))).toBe(`example/tool@${head}`);
  // That remote is the user's project's, if the tool only lies in it.
  expect(installedFrom(undefined, join(root, "node_modules/rtk-conform"))).toBeUndefined();
});

/** The steps of the workflow for a project at `at`, in a repository of these files. */
function stepsFor(files, at = ".") {
  const root = folder(files);
  const project = join(root, at);
  const plan = {
    repository: root,
    folder: project,
    lock: join(project, LOCK),
    dependency: findDependency(project, root),
  };
  const { steps } = parse(workflowFor(plan).text).jobs.gate;
  return { root, steps, scripts: steps.flatMap(({ run }) => run ?? []).join("\n") };
}

test.each([
  [{ "package-lock.json": "{}" }, /npm ci/],
  [{ "pnpm-lock.yaml": "lockfileVersion: '6.0'" }, /pnpm@8\npnpm install --frozen-lockfile/],
  [{ "yarn.lock": "# yarn lockfile v1" }, /yarn@1\nyarn install --frozen-lockfile/],
  [{ "yarn.lock": "\n__metadata:\n" }, /yarn install --immutable[\s\S]*--top-level rtk-conform/],
  [{ "bun.lock": "{}" }, /bun install --frozen-lockfile/],
  [{ "package-lock.json": "{}", "bun.lockb": "\0rtk-conform" }, /bun install/],
  [
    { "package.json": manifest("1", { packageManager: "pnpm@9.0.0" }), "package-lock.json": "", "pnpm-lock.yaml": "" },
    /corepack enable\npnpm install/,
  ],
])("a project with %j installs with its own package manager", (files, install) => {
  expect(stepsFor({ "package.json": LISTED, ...files }).scripts).toMatch(install);
});

test.each([
  ["the workspace's root", "", "{}", ""],
  ["the member", "my app/", '{\n  "probes": []\n}', " --run-probes"],
])("a workspace installs at its root, and runs the copy in %s from the project's folder", async (_, at, lock, more) => {
  const bin = `${at}node_modules/.bin/rtk-conform`;
  const { root, steps } = stepsFor(
    {
      "pnpm-lock.yaml": "",
      "my app/package.json": LISTED,
      [`my app/sub/${LOCK}`]: lock,
      [bin]: '#!/bin/sh\necho "$@"\n',
    },
    "my app/sub",
  );
  chmodSync(join(root, bin), 0o755);
  expect(steps[0].with["fetch-depth"]).toBe(2);
  expect(steps.find(({ run }) => run?.startsWith("pnpm install"))["working-directory"]).toBe(".");
  const { run, env, "working-directory": cwd } = steps.at(-1);
  expect((await runScript(run, { env, cwd: join(root, cwd) })).stdout).toBe(`gate --base HEAD^${more}`);
});

test.each([
  ["no package.json", {}],
  ["a version with no lock file", { "package.json": manifest("^0.1.0") }],
  ["a file outside the repository", { "package.json": manifest("file:../tool.tgz"), "package-lock.json": "{}" }],
  ["only a script of that name", { "package.json": '{"scripts":{"rtk-conform":"x"}}', "package-lock.json": "{}" }],
])("with %s, the workflow fetches nothing, and fails with what to do", async (_, files) => {
  const { steps } = stepsFor(files);
  expect(steps).toHaveLength(1);
  expect(await runScript(steps[0].run)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^::error::.*--action/),
  });
});

test("an action that is not on GitHub is fetched into a folder that git ignores, so the gate skips its files", async () => {
  const [tool, project] = [await repository(), await repository()];
  const ref = await tool.commit({ "action.yml": "name: tool" });
  const address = { host: "git.example", path: "tool", ref };
  const { text } = workflowFor({ repository: project.root, folder: project.root, lock: LOCK, address });
  const [, fetch, { uses }] = parse(text).jobs.gate.steps;
  await runScript(fetch.run, { cwd: project.root, env: { ...fetch.env, URL: `file://${tool.root}` } });
  expect(readFileSync(join(project.root, uses, "action.yml"), "utf8")).toBe("name: tool");
  expect(await project.git("status", "--porcelain", "--ignored")).toBe("!! .rtk-conform-action/");
});

const SETTINGS = JSON.stringify({ permissions: { allow: ["Bash"], ask: ["Bash(git push *)"] } });
const CODEX_RULES = 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\n';

/** Runs init for a user who has rules of both agents in the home. An empty lock, which init keeps, saves time. */
async function init(files, flags = [], { at = ".", withLock = false } = {}) {
  const { root } = await repository({ ...files, ...(withLock ? {} : { [join(at, LOCK)]: "" }) });
  // pip, which fetches the binary, needs the real home.
  await findBinary("0.50.0");
  const home = folder({ ".claude/settings.json": SETTINGS, ".codex/rules/own.rules": CODEX_RULES });
  const env = { HOME: home, CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined };
  const run = (...args) => cli(args, { cwd: join(root, at), env });
  const read = (path) => existsSync(join(root, path)) && readFileSync(join(root, path), "utf8");
  const result = await run("init", "--rtk", "0.50.0", ...flags);
  return { ...result, run, workflow: read(WORKFLOW_PATH), config: parseToml(read(join(at, "rtk-conform.toml")) || "") };
}

test("--action beats the project's own copy, and its password is neither written nor shown", async () => {
  const files = { "package.json": LISTED, "package-lock.json": "{}" };
  const { workflow, stdout, run } = await init(files, ["--action", "https://user:secret@git.example/tool.git#abc"]);
  expect(parse(workflow).jobs.gate.steps[1].env).toEqual({ URL: "https://git.example/tool.git", REF: "abc" });
  expect(workflow + stdout).not.toContain("secret");
  expect((await run("init", "--action", "example/tool@v2")).stdout).toMatch(/Not stored.*--action example\/tool@v2/);
});

test("an --action with no commit is refused, and nothing is written", async () => {
  const { exitCode, stderr, workflow } = await init({}, ["--action", "https://user:secret@git.example/tool.git"]);
  expect([exitCode, workflow]).toEqual([2, false]);
  expect(stderr).toContain("OWNER/REPO@COMMIT");
  expect(stderr).not.toContain("secret");
});

test("the project's shared rules go into the config, and init says so", async () => {
  const files = { ".claude/settings.json": SETTINGS, ".claude/settings.local.json": SETTINGS };
  const { config, stdout } = await init(files, [], { at: "web" });
  expect(config.permissions).toEqual(["../.claude/settings.json"]);
  expect(stdout).toMatch(/permission rules.*\.\.\/\.claude\/settings.json/);
});

test.each([
  ["one person's", { ".claude/settings.local.json": SETTINGS }],
  ["ignored by git", { ".claude/settings.json": SETTINGS, ".gitignore": ".claude/\n" }],
  ["damaged", { ".claude/settings.json": "{" }],
  ["another agent's than the lock's", { ".codex/rules/team.rules": CODEX_RULES }],
])("rules that are %s stay out of the config", async (_, files) => {
  const { exitCode, config } = await init(files);
  expect([exitCode, config]).toEqual([0, { rtk: "0.50.0" }]);
});

test("a config that exists is kept, and the rules that it lacks are named", async () => {
  const { stdout } = await init({ ".claude/settings.json": SETTINGS, "rtk-conform.toml": 'rtk = "0.50.0"' }, [
    "--json",
  ]);
  expect(JSON.parse(stdout).unstored).toEqual([".claude/settings.json"]);
});

test.each([
  [".claude/settings.json", SETTINGS, "claude"],
  [".codex/rules/team.rules", CODEX_RULES, "codex"],
])("after init, the gate tells what gets past %s", async (path, text, agent) => {
  const { config, run } = await init({ [path]: text }, [], { withLock: true });
  expect(config.permissions).toEqual([path]);
  const { exitCode, stdout } = await run("gate", "--json");
  const { rtk, permissions } = JSON.parse(stdout);
  expect([exitCode, rtk.agent]).toEqual([0, agent]);
  expect(permissions).toContainEqual(expect.objectContaining({ command: "git push", change: "open" }));
});
