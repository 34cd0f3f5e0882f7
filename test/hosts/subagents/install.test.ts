import { chmodSync, cpSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/digest.js";
import { BIN, folder, ROOT } from "../../support/index.js";
import { lines, use } from "../../support/records.js";
import { BLOCK, contextOf, scratchUser, snapshot, startPayload, stopPayload } from "./support.js";

const SETTINGS = '{\n\t"hooks": {"PreToolUse": []},\n\t"model": "x"\n}\n';

test.each([
  ["no settings", {}],
  ["settings of its own", { ".claude/settings.json": SETTINGS }],
])("in a project with %s, a dry run and a second run change nothing, and uninstall undoes it all", async (_, files) => {
  const user = scratchUser({ ...files, "src/a.ts": "" });
  const before = snapshot(user.project);
  expect((await user.install("--dry-run")).stdout).toMatch(/^\+.*subagent-start/m);
  expect(snapshot(user.project)).toEqual(before);

  expect(
    await user.run(["hook", "install", "--rtk", "0.50.0", "--block", "../block.md"], {
      cwd: join(user.project, "src"),
    }),
  ).toMatchObject({ exitCode: 0 });
  const installed = snapshot(user.project);
  expect(JSON.parse(installed[".claude/settings.json"]).hooks.SubagentStop).toEqual([
    { matcher: "", hooks: [{ type: "command", command: expect.any(String), timeout: 5 }] },
  ]);
  expect(JSON.parse((await user.install("--json")).stdout).changes).toEqual([]);
  await user.run(["hook", "uninstall", "--dry-run"]);
  expect(snapshot(user.project)).toEqual(installed);

  expect(await user.run(["hook", "uninstall"])).toMatchObject({ exitCode: 0 });
  expect(snapshot(user.project)).toEqual(before);
});

test("the installed commands work from any folder and in a clone, and fail open", async () => {
  const user = scratchUser({ "agent.jsonl": lines([use("a", "ls")]) });
  await user.install();
  const [start, stop] = [user.commandOf("SubagentStart"), user.commandOf("SubagentStop")];
  const clone = join(folder(), "a clone");
  const [stopped, inClone] = [stopPayload(join(clone, "agent.jsonl")), { CLAUDE_PROJECT_DIR: clone }];
  cpSync(user.project, clone, { recursive: true });
  expect(contextOf((await user.fire(start, startPayload())).stdout)).toBe(BLOCK);
  await user.fire(stop, stopped);

  // The clone's machine has neither the original project nor rtk-conform, and at first no Node.
  rmSync(user.project, { recursive: true });
  writeFileSync(join(clone, ".claude/rtk-conform/local"), "/gone/node\n/gone/main.js\n");
  expect(await user.fire(start, startPayload(), inClone)).toMatchObject({ exitCode: 0, stdout: "" });
  symlinkSync(process.execPath, join(user.bin, "node"));
  expect(contextOf((await user.fire(start, startPayload(), inClone)).stdout)).toBe(BLOCK);
  await user.fire(stop, stopped, inClone);

  writeFileSync(join(user.bin, "rtk-conform"), `#!/bin/sh\nexec node "${BIN}" "$@"\n`, { mode: 0o755 });
  await user.fire(stop, stopped, inClone);
  rmSync(join(user.bin, "rtk-conform"));

  rmSync(join(clone, ".claude/rtk-conform/local"));
  mkdirSync(join(clone, "node_modules"));
  symlinkSync(ROOT, join(clone, "node_modules/rtk-conform"));
  await user.fire(stop, stopped, inClone);
  expect(user.log().map(({ outcome, reason }) => reason ?? outcome)).toEqual([
    "delivered",
    "audited",
    "delivered",
    "not-installed",
    "audited",
    "audited",
  ]);

  for (const command of [start, stop])
    expect(await user.fire(command, stopped)).toMatchObject({ exitCode: 0, stdout: "" });
});

test("--user writes through a symbolic link, keeps the mode, and leaves the project alone", async () => {
  const user = scratchUser();
  const [link, real, before] = [
    join(user.home, ".claude/settings.json"),
    join(folder({ "dot.json": SETTINGS }), "dot.json"),
    snapshot(user.project),
  ];
  mkdirSync(dirname(link));
  symlinkSync(real, link);
  chmodSync(real, 0o600);
  await user.install("--user");
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777, snapshot(user.project)]).toEqual([
    true,
    0o600,
    before,
  ]);
  expect(
    contextOf(
      (await user.fire(user.commandOf("SubagentStart", real), startPayload(), { CLAUDE_PROJECT_DIR: "/elsewhere" }))
        .stdout,
    ),
  ).toBe(BLOCK);
});

test("with no block it carries the generated line", async () => {
  const user = scratchUser();
  await user.run(["hook", "install", "--rtk", "0.45.0", "--settings", "a b/mine.json"]);
  const { stdout } = await user.fire(
    user.commandOf("SubagentStart", join(user.project, "a b/mine.json")),
    startPayload(),
  );
  expect(contextOf(stdout).trim()).toBe((await user.run(["handbook", "--rtk", "0.45.0"])).stdout);
});

test("a larger budget reaches the installed hook", async () => {
  const block = `${BLOCK}- ${"é".repeat(2000)}\n`;
  const user = scratchUser({
    "block.md": block,
    "rtk-conform.toml": '[handbook]\nfiles = [{ path = "block.md", max-bytes = 5000 }]\n',
  });
  await user.install();
  expect(contextOf((await user.fire(user.commandOf("SubagentStart"), startPayload())).stdout)).toBe(block);
});

test.each([
  ["a false line", 1, /contradicted/, {}, ["--rtk", "0.45.0"]],
  ["a block over budget", 2, /block\.md.*3,?500/, { "block.md": `${BLOCK}- ${"é".repeat(1700)}\n` }, []],
  [
    "a block that Claude Code would cut",
    2,
    /10,000/,
    { "block.md": `${BLOCK}- ${"x".repeat(10_000)}\n` },
    ["--max-bytes", "20000"],
  ],
  ["a block with no line", 2, /no paragraph starts with/, { "block.md": "Be brief.\n" }, []],
  ["a wrong checksum", 2, /SUMS/, { SUMS: `${sha256("other")}  block.md\n` }, ["--checksums", "SUMS"]],
  ["a missing checksum", 2, /SUMS/, { SUMS: `${sha256(BLOCK)}  other.md\n` }, ["--checksums", "SUMS"]],
  ["settings that do not parse", 2, /settings\.json:1: not valid JSON/, { ".claude/settings.json": "{,}" }, []],
  ["a later release's install", 2, /schema 2/, { ".claude/rtk-conform/install.json": '{"schema":2}' }, []],
])("refuses %s, and changes nothing", async (_, code, message, files, flags) => {
  const user = scratchUser(files);
  const before = snapshot(user.project);
  const { exitCode, stdout, stderr } = await user.install(...flags);
  expect([exitCode, stdout + stderr, snapshot(user.project)]).toEqual([code, expect.stringMatching(message), before]);
});

test("refuses read-only settings before it writes anything", async () => {
  const user = scratchUser({ ".claude/settings.json": SETTINGS });
  chmodSync(join(user.project, ".claude/settings.json"), 0o444);
  const before = snapshot(user.project);
  expect([(await user.install()).stderr, snapshot(user.project)]).toEqual([
    expect.stringContaining("read-only"),
    before,
  ]);
});

test("uninstall keeps a copy that was edited", async () => {
  const user = scratchUser();
  await user.install();
  writeFileSync(join(user.project, ".claude/rtk-conform/block.md"), "my words");
  await user.run(["hook", "uninstall"]);
  expect(snapshot(join(user.project, ".claude"))).toEqual({ "rtk-conform": null, "rtk-conform/block.md": "my words" });
});
