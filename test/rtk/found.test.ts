import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { examine } from "../../src/observe/examine.js";
import { describeRtk, flagsFor, rtkJson } from "../../src/rtk/describe.js";
import { CONFIG_FOLDER } from "../../src/rtk/here.js";
import { rulesForRtk, rulesOf } from "../../src/rtk/permissions.js";
import { enterMachine, hookOf } from "../subjects/project/machine.js";
import { listOf } from "../support/inputs.js";

const deny = (name) => ({ permissions: { deny: [`Bash(${name} *)`] } });
const names = (rules) => rules.map(({ text }) => text.slice(5, -3)).sort();
const seenBy = ({ environment: { permissions, agent } }) => ({
  host: names(rulesOf(permissions, agent)),
  rtk: names(rulesForRtk(permissions)),
});
const kinds = (rtk, commands) => Promise.all(commands.map(async (command) => (await rtk.hook(command)).kind));

const SETTINGS = {
  "home/.claude/settings.json": { ...deny("user"), ...hookOf("rtk hook claude") },
  "home/.claude/settings.local.json": { permissions: { allow: ["Bash(stray *)"] } },
  "app/.claude/settings.json": deny("project"),
  "app/.claude/settings.local.json": deny("local"),
  "app/skilled/.claude/skills/a/SKILL.md": "",
  "app/package/.claude/settings.json": deny("package"),
  "tree/.git": "gitdir: <root>/app/.git/worktrees/tree\n",
  "tree/.claude/settings.json": deny("tree"),
};

test.each([
  ["app/src", ["local", "project", "user"], ["local", "project", "stray", "user"]],
  ["app/skilled", ["local", "project", "user"], ["stray", "user"]],
  ["app/package", ["local", "package", "user"], ["package", "stray", "user"]],
  ["tree", ["local", "tree", "user"], ["stray", "tree", "user"]],
  ["home", ["stray", "user"], ["stray", "user"]],
])("in %s the host has the rules %j, and RTK has %j", async (at, host, rtk) => {
  expect(seenBy(await (await enterMachine(SETTINGS, { at })).open())).toEqual({ host, rtk });
});

test("doctor names each folder that hides rules from RTK, and rules that only RTK reads", async () => {
  const repeated = { permissions: { deny: ["Bash(project *)", "Bash(local *)"] } };
  const { problems } = await (
    await enterMachine({ ...SETTINGS, "app/safe/.claude/settings.json": repeated })
  ).examine();
  expect(problems.map(({ cause, message }) => `${cause}: ${message}`)).toEqual([
    expect.stringMatching(/^rules-hidden: .* in package, .* misses 2 rules/),
    expect.stringMatching(/^rules-hidden: .* in skilled, /),
    expect.stringMatching(/^rules-stray: .*settings.local.json/),
  ]);
});

test("doctor says that Codex ignores an untrusted project's rules", async () => {
  const files = { "home/.codex/config.toml": "", "app/.codex/rules/a.rules": 'prefix_rule(pattern = ["ls"])' };
  expect((await (await enterMachine(files)).examine({ agent: "codex" })).causes).toContain("warning rules-untrusted");
});

test.each([
  ["0.45.0", ["usual"]],
  ["0.50.0", ["moved"]],
])("with CLAUDE_CONFIG_DIR, RTK %s reads %j", async (rtk, rules) => {
  const files = { "moved/settings.json": deny("moved"), "home/.claude/settings.json": deny("usual") };
  const { open } = await enterMachine(files, { rtk, env: { CLAUDE_CONFIG_DIR: "<root>/moved" } });
  expect(seenBy(await open())).toEqual({ host: ["moved"], rtk: rules });
});

test("a managed rule does not silence the hook, and its twin goes into the project's settings", async () => {
  const managed = { ...deny("git push"), allowManagedPermissionRulesOnly: false };
  const { run } = await enterMachine({ "etc/managed-settings.json": managed });
  const { stdout } = await run("doctor", "--permissions", "../etc/managed-settings.json", "--write", "--json");
  expect(JSON.parse(stdout).written).toEqual([".claude/settings.json"]);
  expect(JSON.parse(readFileSync(".claude/settings.json", "utf8"))).toEqual({
    permissions: { deny: expect.arrayContaining(["Bash(rtk git push *)"]) },
  });
});

test("managed settings can take every other rule from the host, and none from RTK", async () => {
  const managed = { ...deny("managed"), allowManagedPermissionRulesOnly: true };
  const { open } = await enterMachine({ "app/managed-settings.json": managed, "app/s.json": deny("own") });
  const rtk = await open({ here: false, permissions: ["managed-settings.json", "s.json"] });
  expect(seenBy(rtk)).toEqual({ host: ["managed"], rtk: ["own"] });
});

test("the setting is gathered from all the files, and this machine's folders count only with `here`", async () => {
  const { open, root } = await enterMachine({
    "home/.claude/settings.json": {
      permissions: { defaultMode: "plan", deny: ["Read(/x)"], additionalDirectories: ["~/lib"] },
      sandbox: { enabled: true, excludedCommands: ["docker *"] },
    },
    "app/.claude/settings.json": { permissions: { defaultMode: "dontAsk", additionalDirectories: ["../docs"] } },
  });
  const { setting, files } = (await open()).environment.permissions;
  expect([setting, files[0].rules[0].anchor]).toEqual([
    {
      mode: "dontAsk",
      isModeUnset: false,
      sandbox: { autoAllow: true, excludedCommands: ["docker *"] },
      project: `${root}/app`,
      home: `${root}/home`,
      additionalDirectories: [`${root}/home/lib`, `${root}/docs`],
    },
    `${root}/home/.claude`,
  ]);
  const named = await open({ here: false, permissions: ["../home/.claude/settings.json", ".claude/settings.json"] });
  expect(JSON.stringify(named.environment.permissions)).not.toContain(root);
});

test("a named mode beats the settings, needs no rules, and is in the heading and in suggested commands", async () => {
  const { open } = await enterMachine({ "app/.claude/settings.json": { permissions: { defaultMode: "plan" } } });
  for (const here of [true, false]) {
    const rtk = await open({ here, permissionMode: "dontAsk" });
    expect((await examine(rtk, listOf(["git status"])))[0].permission).toMatchObject({
      typed: "allow",
      rewritten: "deny",
    });
    expect(`${describeRtk(rtk)} ${flagsFor(rtk)}`).toMatch(/, mode dontAsk\).* --permission-mode dontAsk$/);
  }
  await expect(open({ permissionMode: "yolo" })).rejects.toThrow('unknown permission mode "yolo"');
});

test("the config file can name the mode, and ask for the probes", async () => {
  const { run } = await enterMachine({ "app/rtk-conform.toml": 'permission-mode = "plan"\nrun-probes = true\n' });
  const [byKeys, byFlags] = [await run("check", "ls -h"), await run("check", "--run-probes", "ls -h")];
  expect(byKeys.stdout).toContain("mode plan");
  expect(byKeys.stdout).toBe(byFlags.stdout);
});

const pipeline = (name) =>
  `schema_version = 1\npipeline = { name = "${name}", extends = "rtk:default" }\n[[hook.before_tool.shell]]\nname = "${name}"\naction = "deny"\nwhen.command_matches = "^${name}"\n`;

test("pipelines come from the user's folder and a trusted project's, and a faulty one costs only itself", async () => {
  const trusted = { "<root>/app/.rtk/pipelines/a.toml": { sha256: sha256(pipeline("df")) } };
  const files = {
    "moved/pipeline.toml": pipeline("du"),
    "moved/pipelines/a.toml": pipeline("wc").replace('"deny"', '"explode"'),
    "moved/pipelines/b.toml": pipeline("ps"),
    [`home/${CONFIG_FOLDER}/pipeline.toml`]: pipeline("wget"),
    "app/.rtk/pipeline.toml": pipeline("tree"),
    "app/.rtk/pipelines/a.toml": pipeline("df"),
    "data/rtk/trusted_filters.json": { version: 1, trusted },
    "home/Library/Application Support/rtk/trusted_filters.json": { version: 1, trusted },
  };
  const env = { RTK_CONFIG_DIR: "<root>/moved", XDG_DATA_HOME: "<root>/data" };
  const { rtks, problems, causes } = await (await enterMachine(files, { rtk: "1.1.0", env })).examine();
  expect(await kinds(rtks[0], ["du", "ps a", "df"])).toEqual(Array(3).fill("denied"));
  expect(await kinds(rtks[0], ["wc a", "wget a", "tree"])).toEqual(Array(3).fill("rewritten"));
  expect(problems.map(({ message }) => message)).toContainEqual(expect.stringContaining("a.toml: RTK drops"));
  expect(causes.join()).toContain("rtk-file-untrusted");
});

test("one pipeline has the digest that released locks hold", async () => {
  const { open } = await enterMachine({ "app/p.toml": pipeline("du") }, { rtk: "1.1.0" });
  expect(rtkJson(await open({ rtkPipeline: "p.toml" })).setUpSha256).toBe(sha256(`${pipeline("du")}\0\0`));
});

test("Composer's bin-dir reaches RTK", async () => {
  const { open } = await enterMachine({ "app/composer.json": { config: { "bin-dir": "tools/bin" } } });
  const [here, plain] = [await open(), await open({ here: false })];
  expect([await kinds(here, ["tools/bin/phpunit"]), await kinds(plain, ["tools/bin/phpunit"])]).toEqual([
    ["rewritten"],
    ["unchanged"],
  ]);
});

test.each([
  ["0.45.0", "app", "python3 -m mypy .", "exclusion-escaped", true],
  ["0.45.0", "app", "python3 -m pytest", "exclusion-escaped", false],
  ["0.50.0", "app/.claude/worktrees/a", "ls && git status", "git-in-worktree", true],
  ["1.1.0", "app/.claude/worktrees/a", "ls && git status", "git-in-worktree", false],
  ["0.50.0", "app", "ls && git status", "git-in-worktree", false],
])("on %s in %s, %s has the warning %s: %s", async (rtk, at, command, cause, isWarned) => {
  const config = { [`home/${CONFIG_FOLDER}/config.toml`]: '[hooks]\nexclude_commands = ["mypy"]' };
  const [{ findings }] = await examine(await (await enterMachine(config, { rtk, at })).open(), listOf([command]));
  expect(findings.some((one) => one.cause === cause && one.severity === "warning")).toBe(isWarned);
});
