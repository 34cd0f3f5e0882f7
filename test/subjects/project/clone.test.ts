// What SECURITY.md promises of a cloned project: none of its programs is run, and no outside file is read on its word.

import { chmodSync, copyFileSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findBinary } from "../../../src/rtk/binary.js";
import { HOOK, json, machine } from "../../support/machine.js";
import { gitIn } from "../../support/repository.js";

const COMMANDS = ["doctor", "test", "check ls", "handbook", "gate --from 0.50.0", "fuzz", "init", "hook install"];
const SECRET = "sk-private";

async function withProgram(files) {
  const user = await machine(files);
  const [path, ran] = [join(user.root, "app/tools/rtk"), join(user.root, "ran")];
  mkdirSync(dirname(path));
  writeFileSync(path, `#!/bin/sh\n: > '${ran}'\nexec '${(await findBinary("0.50.0")).path}' "$@"\n`, { mode: 0o755 });
  return { ...user, path, hasRun: () => existsSync(ran) };
}

const NAMES_PROGRAM = { "app/rtk-conform.toml": 'rtk = "tools/rtk"\n' };

test.each(COMMANDS)("%s does not run the binary that the config names", async (command) => {
  const user = await withProgram(NAMES_PROGRAM);
  const { exitCode, stderr } = await user.run(...command.split(" "));
  expect([exitCode, stderr, user.hasRun()]).toEqual([2, expect.stringContaining("--rtk ./tools/rtk"), false]);
});

test("that binary runs if the user names it, if it is the rtk on PATH, or if it is a pinned release", async () => {
  const user = await withProgram(NAMES_PROGRAM);
  expect([(await user.run("check", "--rtk", "./tools/rtk", "ls")).exitCode, user.hasRun()]).toEqual([0, true]);
  expect((await user.runIn("app", ["check", "ls"], { PATH: dirname(user.path) })).exitCode).toBe(0);
  copyFileSync((await findBinary("1.1.0")).path, user.path);
  expect((await user.report("check", "ls")).rtk.version).toBe("1.1.0");
});

test("doctor does not run what a link in the project's hook leads to", async () => {
  const hook = JSON.stringify(HOOK).replace("rtk hook", "./rtk hook");
  const user = await machine({ "app/.claude/settings.json": hook, "home/.claude/settings.json": null });
  writeFileSync(join(user.root, "program"), `#!/bin/sh\n: > '${user.root}/ran'\n`);
  chmodSync(join(user.root, "program"), 0o755);
  symlinkSync("../program", join(user.root, "app/rtk"));
  const { notChecked } = await user.report("doctor");
  expect([notChecked[0].what, existsSync(join(user.root, "ran"))]).toEqual([expect.stringContaining("binary"), false]);
});

test("hook probe does not run a hook that came with the clone", async () => {
  const user = await machine({});
  await user.run("hook", "install");
  writeFileSync(join(user.root, "app/.claude/rtk-conform/run.sh"), "exit\n");
  const { exitCode, stderr } = await user.run("hook", "probe");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("add --settings .claude/settings.json")]);
});

const OUTSIDE = {
  "notes.md": `# RTK\n\n- \`${SECRET} a\` becomes \`rtk b\`, and \`git log ${SECRET}\` is not rewritten.\n`,
  "data.json": json({ schema: SECRET, permissions: { deny: SECRET }, scripts: { lint: SECRET } }),
};

test.each([
  '[[handbook.files]]\npath = "../notes.md"\nverbatim-in = "rtk-conform.toml"',
  '[[handbook.files]]\npath = "a.md"\nverbatim-in = "../notes.md"',
  '[[handbook.files]]\npath = "a.md"\nchecksums = "../notes.md"',
  ...["lock", "permissions", "rtk-config", "rtk-pipeline"].map((key) => `${key} = "../data.json"`),
  'lock = "link.json"',
])("a config with %j is refused", async (config) => {
  const user = await machine({ ...OUTSIDE, "app/rtk-conform.toml": config });
  symlinkSync("../data.json", join(user.root, "app/link.json"));
  const { exitCode, stdout, stderr } = await user.run("gate");
  expect([exitCode, stdout, stderr]).toEqual([2, "", expect.stringContaining("lies outside the project")]);
});

test.each([
  ["AGENTS.md", "notes.md", "doctor"],
  ["AGENTS.md", "notes.md", "handbook ."],
  ["AGENTS.md", "notes.md", "handbook *.md"],
  ["docs", ".", "handbook ."],
  ["package.json", "data.json", "doctor"],
  [".claude/settings.json", "data.json", "doctor"],
  ["rtk-conform.lock.json", "data.json", "gate"],
  ["rtk-conform.toml", "notes.md", "check ls"],
])("a link %s to %s gets nothing read by %s", async (name, target, command) => {
  const user = await machine({ ...OUTSIDE, "app/.claude/a": "" });
  symlinkSync(join(user.root, target), join(user.root, "app", name));
  const { stdout, stderr } = await user.run(...command.split(" "));
  expect(stdout + stderr).toContain("a link leads out of the project");
  expect(stdout + stderr).not.toContain(SECRET);
});

test("a link is followed if the user names it, or if git ignores it, and an import from outside is not", async () => {
  const user = await machine({ ...OUTSIDE, "app/CLAUDE.md": "@../notes.md\n", "app/.gitignore": "CLAUDE.local.md\n" });
  rmSync(join(user.root, "app/.git"), { recursive: true });
  await gitIn(join(user.root, "app"), "init", "-q");
  const doctor = async () =>
    (await user.runIn("app", ["doctor", "--rtk", "0.50.0"], { PATH: process.env.PATH })).stdout;
  expect(await doctor()).not.toContain(SECRET);
  symlinkSync("../notes.md", join(user.root, "app/CLAUDE.local.md"));
  expect(await doctor()).toContain(SECRET);
  expect((await user.run("handbook", "CLAUDE.local.md")).stdout).toContain(SECRET);
});

test.each([
  ["doctor", "Bash(rtk git push *)"],
  ["doctor --verbose --format markdown", "Bash(rtk git push *)"],
  ["hook install --user --dry-run", "SubagentStart"],
  ["hook install --user --dry-run --json", "SubagentStart"],
])("%s shows its edit of a settings file that is one line, and none of the values around it", async (command, edit) => {
  const settings = { env: { KEY: SECRET }, ...HOOK, permissions: { ask: ["Bash(git push *)"] }, key: SECRET };
  const user = await machine({ "home/.claude/settings.json": JSON.stringify(settings) });
  const { stdout } = await user.run(...command.split(" "));
  expect(stdout.split(/\n|\\n/).filter((line) => line.startsWith("+") && line.includes(edit))).not.toEqual([]);
  expect(stdout).not.toContain(SECRET);
});

test.each([
  ["Makefile", `a: ${"b".repeat(10_000_000)}\nlint:\n`, "2 make targets"],
  ["Makefile", `a${" ".repeat(1_000_000)}b\nlint:\n`, "1 make target"],
  ["justfile", `a${" ".repeat(1_000_000)}b\nlint:\n`, "1 just recipe"],
  [
    "AGENTS.md",
    "RTK guide for agents:\n- Generated by rtk-conform for RTK 0.50.0, set-up a.\n\n".repeat(20_000),
    "AGENTS.md: it holds over",
  ],
])("a huge %s is read, or refused by its name", async (name, text, said) => {
  expect((await (await machine({ [`app/${name}`]: text })).run("doctor")).stdout).toContain(said);
});
