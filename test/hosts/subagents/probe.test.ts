import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchUser } from "./support.js";

// What the probe proves is tested with real Claude Code, in claude-code.test.ts.

test.each([
  ["is absent", "./gone", "", /gone cannot start: no such file/],
  ["is something else", "./fake", "exit 0", /fake sent nothing to the scripted server/],
  ["fails", "./fake", "echo unknown option >&2; exit 3", /fake exits 3: unknown option/],
  ["crashes", "./fake", "kill -9 $$", /fake crashed with SIGKILL/],
])("a Claude Code that %s is a broken set-up, with no receipt", async (_, claude, body, message) => {
  const user = scratchUser({ fake: `#!/bin/sh\n${body}\n` });
  chmodSync(join(user.project, "fake"), 0o755);
  const { exitCode, stderr } = await user.run([
    "hook",
    "probe",
    "--block",
    "block.md",
    "--claude",
    claude,
    "--receipt",
    "probe.json",
  ]);
  expect([exitCode, stderr, existsSync(join(user.project, "probe.json"))]).toEqual([
    2,
    expect.stringMatching(message),
    false,
  ]);
});

test("the spawned program gets the kill switch, and neither the user's key nor home", async () => {
  const user = scratchUser({ fake: '#!/bin/sh\necho "$RTK_CONFORM_HOOKS $ANTHROPIC_API_KEY $OTHER $HOME"; exit 1\n' });
  chmodSync(join(user.project, "fake"), 0o755);
  const { stderr } = await user.run(["hook", "probe", "--block", "block.md", "--claude", "./fake"], {
    env: { ANTHROPIC_API_KEY: "SECRET", OTHER: "SECRET" },
  });
  expect(stderr).toContain("exits 1: off made-up");
  expect(stderr).not.toMatch(new RegExp(`SECRET|${user.home}`));
});

test.each([
  [{ RTK_CONFORM_PROBE: "1" }, "inside a probe"],
  [{ RTK_CONFORM_HOOKS: "off" }, "inside a probe"],
  [{}, "no hook is installed"],
])("does not start with %j: %s", async (env, message) => {
  expect(await scratchUser().run(["hook", "probe", "--claude", "./gone"], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
