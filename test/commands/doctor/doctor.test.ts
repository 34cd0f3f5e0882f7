import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findBinary } from "../../../src/rtk/binary.js";
import { addExclusion } from "../../../src/rtk/rtk-config.js";
import { cli } from "../../support/index.js";

import { HOME_CONFIG, HOOK, json, machine } from "../../support/machine.js";

const scripts = (all) => ({ "app/package.json": json({ scripts: all }), "app/pnpm-lock.yaml": "" });

const SICK = {
  ...scripts({ lint: "biome check", build: "tsc" }),
  "app/AGENTS.md":
    "# Rules\n\nRun `pnpm lint` before each commit.\n\nRTK rewrites `head -n 5 f` to `rtk read f --max-lines 5`.\n",
  "app/.claude/settings.json": json({ permissions: { allow: ["Bash(rtk *)"], ask: ["Bash(git push *)"] } }),
};

const errorsIn = ({ results }) =>
  results.flatMap(({ command, findings }) => (findings.some(({ severity }) => severity === "error") ? command : []));

test("it finds a broken script, a gap and a false statement, and --write mends all three", async () => {
  const { run, report, read, snapshot } = await machine(SICK);
  const before = snapshot();
  const first = await run("doctor");
  expect(first.exitCode).toBe(1);
  expect(first.stdout).toMatch(/past the ask rule[\s\S]*skips your script `biome check`[\s\S]*contradicted/);
  expect(first.stdout.split("\n").length).toBeLessThan(60);
  expect((await report("doctor")).remedies.map(({ kind }) => kind).sort()).toContain("edit");
  expect(snapshot()).toEqual(before);

  expect((await run("doctor", "--write")).exitCode).toBe(0);
  const answer = async (command) => (await report("check", "--here", command)).results[0];
  for (const command of ["pnpm lint", "pnpm run lint", "CI=1 pnpm lint --fix"])
    expect((await answer(command)).actual.kind).toBe("unchanged");
  expect((await answer("pnpm install")).actual.text).toBe("rtk pnpm install");
  expect((await answer("timeout 5 git push origin")).permission).toMatchObject({ typed: "ask", rewritten: "ask" });
  expect(read("app/AGENTS.md")).toContain("`rtk read f --head-lines 5`");
  const after = snapshot();
  expect((await run("doctor", "--write")).exitCode).toBe(0);
  expect(snapshot()).toEqual(after);
});

test("a statement that an exclusion will make false is named before --write", async () => {
  const { run } = await machine({
    ...SICK,
    "app/AGENTS.md": "RTK rewrites `pnpm lint` to `rtk lint`.\n",
    "app/rtk-conform.toml": 'rtk-config = "rtk.toml"\n',
    "app/rtk.toml": "[hooks]\n",
  });
  const { stdout } = await run("doctor");
  expect(stdout).toContain("After --write, reword AGENTS.md:1: `pnpm lint` is not rewritten");
  expect(stdout).not.toContain("`write` row");
  expect((await run("doctor", "--write")).stdout).toMatch(/write +`pnpm lint` is not rewritten[\s\S]*`write` row/);
});

test("an ordinary project passes in a few lines", async () => {
  const { run } = await machine({
    ...scripts({ lint: "eslint .", test: "vitest run", tsc: "tsc" }),
    "app/Makefile": "A := 1\nall test: x\n\tcc x\n%.o: %.c\n",
    "app/CLAUDE.md": "We use `biome`. Pipe to `head -20`.\n\n```sh\n$ pnpm lint # first\ngit diff \\\n  --stat\n```\n",
  });
  const { stdout, exitCode } = await run("doctor");
  expect(exitCode).toBe(0);
  expect(stdout).toContain("OK: 0 errors, 0 warnings in 1 instruction file, 3 package scripts, 2 make targets");
  expect(stdout.split("\n").length).toBeLessThan(7);
});

test.each([
  [{ lint: "eslint" }, []],
  [{ lint: "eslint src --max-warnings 0" }, ["pnpm lint", "pnpm run lint"]],
  [{ lint: "eslint .", prelint: "tsc" }, ["pnpm lint", "pnpm run lint"]],
  [{ tsc: "tsc -p app" }, ["pnpm tsc", "pnpm run tsc"]],
])("the scripts %j break %j", async (all, broken) => {
  const { report } = await machine(scripts(all));
  expect(errorsIn(await report("doctor"))).toEqual(broken);
});

test("an empty folder with no RTK and no hook is told so", async () => {
  const { run } = await machine({ "home/.claude/settings.json": "{}" }, { rtk: null });
  const { stdout, exitCode } = await run("doctor");
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/not registered for claude[\s\S]*no rtk is on PATH[\s\S]*found no instruction file/);
});

test.each([
  ["app/package.json", "{", /package.json:1: not valid JSON/],
  ["app/.claude/settings.local.json", "{,}", /settings.local.json:1: not valid JSON/],
  [HOME_CONFIG, "[tracking]\nenabled = true\n", /RTK drops this config/],
])("a faulty %s is named, and --write changes nothing", async (path, text, message) => {
  const { run, snapshot } = await machine({ ...SICK, [path]: text });
  const before = snapshot();
  expect(await run("doctor")).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(message) });
  expect(await run("doctor", "--write")).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  expect(snapshot()).toEqual(before);
});

test("a read-only config keeps every file as it was", async () => {
  const { run, root, snapshot } = await machine({ ...SICK, [HOME_CONFIG]: "# mine\n" });
  chmodSync(join(root, HOME_CONFIG), 0o444);
  const before = snapshot();
  expect((await run("doctor", "--write")).stderr).toContain("the file is read-only; nothing was changed");
  expect(snapshot()).toEqual(before);
});

test("a binary in the project is not run, by PATH or by the config file", async () => {
  const program = '#!/bin/sh\n: > "$0.ran"\n';
  const files = { "app/bin/rtk": program, "app/bin/git": program, "app/rtk-conform.toml": 'rtk = "./bin/rtk"\n' };
  const { run, root } = await machine(files);
  for (const name of ["rtk", "git"]) chmodSync(join(root, "app/bin", name), 0o755);
  expect(await run("doctor")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--rtk") });
  expect(readdirSync(join(root, "app/bin"))).toEqual(["git", "rtk"]);
  await run("doctor", "--rtk", "bin/rtk");
  expect(existsSync(join(root, "app/bin/rtk.ran"))).toBe(true);
});

test("it tells a pin that differs from PATH, and an exclusion that a spelling escapes", async () => {
  await findBinary("1.1.0");
  const { run } = await machine({
    "app/rtk-conform.toml": 'rtk = "1.1.0"\n',
    [HOME_CONFIG]: '[hooks]\nexclude_commands = ["git push"]\n',
  });
  expect((await run("doctor")).stdout).toMatch(
    /is RTK 0.50.0, and rtk-conform.toml pins 1.1.0[\s\S]*escape "git push"/,
  );
});

test("with only Codex's hook registered, a twin goes beside its rule", async () => {
  const rule = 'prefix_rule(\r\n  pattern = ["git", "push"],\r\n  decision = "forbidden",\r\n) # never';
  const { run, read } = await machine({
    "home/.claude/settings.json": "{}",
    "home/.codex/hooks.json": json(HOOK).replace("claude", "codex"),
    "app/.codex/rules/a.rules": `${rule}\r\n# end\r\n`,
  });
  await run("doctor", "--write");
  expect(read("app/.codex/rules/a.rules")).toBe(
    `${rule}\r\nprefix_rule(pattern = ["rtk", "git", "push"], decision = "forbidden")\r\nprefix_rule(pattern = ["rtk", ["err", "test", "summary", "lint", "run", "proxy"], "git", "push"], decision = "forbidden")\r\n# end\r\n`,
  );
});

test.each([
  ["", '[hooks]\nexclude_commands = ["x"]\n'],
  ["# a", '# a\n\n[hooks]\nexclude_commands = ["x"]\n'],
  ["\ufeff[hooks] # a\r\n", '\ufeff[hooks] # a\r\nexclude_commands = ["x"]\r\n'],
  ["[hooks]\nexclude_commands = []\n", '[hooks]\nexclude_commands = ["x"]\n'],
  ["[hooks]\nexclude_commands = ['a]'] # \"b\"\n", '[hooks]\nexclude_commands = [\'a]\', "x"] # "b"\n'],
  ['[hooks]\nexclude_commands = [\n  "a" # ]\n]\n', '[hooks]\nexclude_commands = [\n  "a", # ]\n  "x"\n]\n'],
  ['hooks.exclude_commands = [\r\n\t"a",\r\n]', 'hooks.exclude_commands = [\r\n\t"a",\r\n\t"x",\r\n]'],
  ["hooks = {}\n", 'hooks = { exclude_commands = ["x"]}\n'],
  ["hooks = 1\n", null],
])("an exclusion is added to %j in place", (before, after) => {
  expect(addExclusion(before, "x")).toBe(after);
});

test.each([
  ["npx biome check .", "biome", "eslint ."],
  ["cat f -A", "^cat( .*)? -A([ =]|$)", "cat f"],
  ["yadm status", "yadm", "git status"],
])("check offers for %s the exclusion %s, which spares %s", async (command, text, neighbour) => {
  const { report } = await machine({ [HOME_CONFIG]: addExclusion("", text) });
  expect((await report("check", command)).remedies).toMatchObject([{ kind: "exclude", text }]);
  expect((await report("check", "--here", command)).results[0].actual.kind).toBe("unchanged");
  expect((await report("check", "--here", neighbour)).results[0].actual.kind).toBe("rewritten");
});

test.each([
  ["git status # a\\\nls", "git status\nls"],
  ["case x in a) true; git status;; esac", "case x in a) true; git status\n;;\n esac"],
  ["[[ a && ls ]] && git status", undefined],
])("a fault of the lexer in %j gets the spelling %j, and no exclusion", async (command, spelling) => {
  const { remedies, results } = JSON.parse((await cli(["check", "--rtk", "0.50.0", "--json", command])).stdout);
  const finding = results[0].findings.find(({ kind }) => kind === "broken-rewrite");
  expect([remedies, finding.remedy, finding.respelling?.command]).toEqual([[], null, spelling]);
});

test("an exclusion may give a call the outcome that it has without RTK", async () => {
  const settings = json({ permissions: { allow: ["Bash(pnpm *)"], deny: ["Bash(rtk lint *)"] } });
  const { report } = await machine({ ...scripts({ lint: "biome check" }), "app/.claude/settings.json": settings });
  expect(
    (await report("doctor")).remedies.filter(({ kind, text }) => kind === "exclude" && /lint/.test(text)),
  ).toHaveLength(1);
});

test("check --here judges a script as doctor does, by the nearest package.json", async () => {
  const { runIn, report } = await machine({
    ...scripts({ lint: "eslint ." }),
    "app/web/package.json": json({ scripts: { lint: "biome check" } }),
  });
  const exitIn = async (cwd) => (await runIn(cwd, ["check", "--here", "npm run lint"])).exitCode;
  expect([await exitIn("app"), await exitIn("app/web")]).toEqual([0, 1]);
  expect((await report("doctor")).findings).toMatchObject([
    { message: expect.stringContaining("biome check"), source: { file: "web/package.json" } },
  ]);
});

test("findings holds every kind, and [known] accepts each", async () => {
  const files = { ...SICK, "home/.claude/settings.json": "{}" };
  const { findings } = await (await machine(files)).report("doctor");
  expect(new Set(findings.map(({ kind }) => kind))).toEqual(
    new Set(["broken-rewrite", "permission-changed", "statement-false", "set-up"]),
  );
  const known = [...new Set(findings.map(({ cause }) => `${cause} = "fine"`))].join("\n");
  const { run } = await machine({ ...files, "app/rtk-conform.toml": `[known]\n${known}\n` });
  expect(await run("doctor")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("0 errors, 0 warnings") });
});
