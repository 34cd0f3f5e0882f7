import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseRtkConfig } from "../../../src/rtk/rtk-config.js";
import { parseConfig } from "../../../src/subjects/config/config-file.js";
import { folder, ROOT } from "../../support/index.js";
import { HOME_CONFIG, json, machine } from "../../support/machine.js";

const FALSE = "RTK rewrites `cat a` to `rtk cat a`.\n";
const LINT = { "app/package.json": json({ scripts: { lint: "biome check" } }) };
const LOCK = readFileSync(join(ROOT, "reports/0.50.0.answers.json"), "utf8");

/** A clone in which each of these programs only leaves a mark beside itself. */
async function cloneWith(programs, files = {}) {
  const user = await machine({
    ...Object.fromEntries(programs.map((path) => [path, '#!/bin/sh\n: > "$0.ran"\n'])),
    ...files,
  });
  for (const path of programs) chmodSync(join(user.root, path), 0o755);
  return { ...user, ran: () => programs.filter((path) => existsSync(join(user.root, `${path}.ran`))) };
}

test.each([
  ["a nested repository", { "app/sub/.git/HEAD": "" }],
  ["a subfolder with no .git above it", { "app/.git/HEAD": null, "app/sub/a": "" }],
])("doctor does not run the config's program from %s", async (_, files) => {
  const { runIn, ran } = await cloneWith(["app/tools/rtk"], {
    "app/rtk-conform.toml": 'rtk = "tools/rtk"\n',
    ...files,
  });
  expect([(await runIn("app/sub", ["doctor"])).stderr, ran()]).toEqual([expect.stringContaining("--rtk"), []]);
});

test("nor does any other command, until --rtk names that program", async () => {
  const { run, ran } = await cloneWith(["app/tools/rtk"], { "app/rtk-conform.toml": 'rtk = "tools/rtk"\n' });
  await run("gate");
  await run("check", "ls");
  expect(ran()).toEqual([]);
  await run("check", "--rtk", "tools/rtk", "ls");
  expect(ran()).toEqual(["app/tools/rtk"]);
});

test("--rtk rtk is the one on PATH", async () => {
  const { run, ran } = await cloneWith(["app/rtk"]);
  expect([(await run("check", "--rtk", "rtk", "ls")).exitCode, ran()]).toEqual([0, []]);
});

test.each([
  [["handbook", "."], {}],
  [["check", "ls"], {}],
  [["check", "--rtk", "0.45.0", "ls"], { XDG_CACHE_HOME: "/nonexistent/cache", RTK_CONFORM_SOURCE: "wheel" }],
])("%j takes no program from node_modules/.bin or a relative folder on PATH", async (args, env) => {
  const programs = ["git", "python3", "rtk"].flatMap((name) => [`app/node_modules/.bin/${name}`, `app/${name}`]);
  const { root, runIn, ran } = await cloneWith(programs, { "app/AGENTS.md": FALSE });
  await runIn("app", args, { ...env, PATH: `${root}/app/node_modules/.bin:.::${root}/bin` });
  expect(ran()).toEqual([]);
});

test("doctor --write leaves a linked folder that lies outside the project, says so, and writes what is named", async () => {
  const outside = { "x/config.toml": "# mine\n", "notes/a.md": FALSE };
  const files = {
    ...LINT,
    ...outside,
    "app/AGENTS.md": FALSE,
  };
  const { root, run, read } = await machine(files);
  symlinkSync("../notes", join(root, "app/docs"));
  const { stdout, stderr } = await run("doctor", "--write");
  expect(stdout + stderr).toContain("leads out of the project");
  expect([...Object.keys(outside), "app/AGENTS.md"].map(read)).toEqual([
    ...Object.values(outside),
    FALSE.replace("rtk cat", "rtk read"),
  ]);
  await run("doctor", "--write", "--rtk-config", "../x/config.toml");
  await run("handbook", "docs", "--write");
  expect(Object.keys(outside).map(read)).toEqual([
    expect.stringContaining("lint"),
    expect.stringContaining("rtk read"),
  ]);
});

test.each([
  [["gate", "--update"], { "app/rtk-conform.toml": 'lock = "../x/lock.json"\n' }],
  [["init"], {}, ".github"],
  [["hook", "install"], {}, ".claude"],
])("%j writes nothing outside the project", async (args, files, link) => {
  const { root, run } = await machine({ "x/a": "", ...files });
  if (link) symlinkSync("../x", join(root, "app", link));
  expect(await run(...args)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(link ? "leads out of the project" : "lies outside the project"),
  });
  expect(readdirSync(join(root, "x"))).toEqual(["a"]);
});

test("the user's own config may be a link to dotfiles", async () => {
  const { root, run, read } = await machine({ ...LINT, "dotfiles/rtk.toml": "# mine\n" });
  mkdirSync(join(root, "home/.config/rtk"), { recursive: true });
  symlinkSync(join(root, "dotfiles/rtk.toml"), join(root, HOME_CONFIG));
  expect((await run("doctor", "--write")).exitCode).toBe(0);
  expect([read("dotfiles/rtk.toml"), lstatSync(join(root, HOME_CONFIG)).isSymbolicLink()]).toEqual([
    expect.stringContaining("lint"),
    true,
  ]);
});

test("a path in the lock, where a version should be, is not run", async () => {
  const lock = LOCK.replace('"version": "0.50.0"', '"version": "./tools/rtk"').replace(/"sha256": "./, '"sha256": "0');
  const files = { "app/rtk-conform.lock.json": lock, "app/s.json": json({ permissions: { deny: ["Bash(ls *)"] } }) };
  const { run, ran } = await cloneWith(["app/tools/rtk"], files);
  expect([(await run("gate", "--permissions", "s.json")).stdout, ran()]).toEqual([
    expect.stringContaining("counts as new"),
    [],
  ]);
});

test.each([
  ["../secret", "(.+)", /^(?!.*hunter2).*lies outside the project/],
  ["link", "(.+)", /^(?!.*hunter2).*lies outside the project/],
  [".env", "(.+)", /^(?!.*hunter2).*is no version/],
  ["long", String.raw`(?:\w+\s*)+=(\S+)`, /takes too long/],
])("the pin in %s, with the pattern %s, is refused and shows no content", (file, pattern, message) => {
  const root = folder({ secret: "hunter2", "app/.git/HEAD": "", "app/.env": "hunter2", "app/long": "a".repeat(70) });
  symlinkSync("../secret", join(root, "app/link"));
  const config = `rtk = { file = "${file}", pattern = '${pattern}' }`;
  expect(() => parseConfig(config, join(root, "app/rtk-conform.toml"))).toThrow(message);
});

test("an exclusion that would backtrack for years is matched all the same", () => {
  const [{ matches }] = parseRtkConfig(String.raw`hooks.exclude_commands = ['^(\w+\s*)+=$']`, "c.toml").exclusions;
  expect([matches("a".repeat(200)), matches("a b=")]).toEqual([false, true]);
});
