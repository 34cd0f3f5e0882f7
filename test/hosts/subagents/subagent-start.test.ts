import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { LOG_CAP_BYTES } from "../../../src/hosts/subagents/handler.js";
import { START } from "./subagent-start.support.js";
import { BLOCK, contextOf, scratchUser, startPayload } from "./support.js";

test("gives the block verbatim, and logs the firing for the user alone", async () => {
  const user = scratchUser({ "rtk-conform.toml": "not [ toml" });
  const { stdout, exitCode } = await user.run(START, { input: startPayload() });
  expect([exitCode, JSON.parse(stdout)]).toEqual([
    0,
    { hookSpecificOutput: { hookEventName: "SubagentStart", additionalContext: BLOCK } },
  ]);
  expect(user.log()).toEqual([
    {
      schema: 1,
      block: expect.stringMatching(/^[\da-f]{64}$/),
      time: expect.any(String),
      event: "SubagentStart",
      agent_type: "Explore",
      agent_id: "a1",
      outcome: "delivered",
      ms: expect.any(Number),
    },
  ]);
  expect(statSync(user.logPath).mode & 0o077).toBe(0);
});

test.each([
  ["blind-judge", false],
  ["plugin:blind-judge", false],
  ["colour-blind-check", true],
  ["blindfold", true],
])("a subagent of type %s gets the block: %s", async (agent_type, gets) => {
  const user = scratchUser();
  const { stdout } = await user.run(START, { input: startPayload({ agent_type }) });
  expect([stdout !== "", user.log()[0].reason]).toEqual([gets, gets ? undefined : "blind"]);
});

test.each([
  ["no input", "bad-payload", { input: "" }],
  ["torn JSON", "bad-payload", { input: '{"agent_type":"SECRET"}}' }],
  ["JSON that is no object", "bad-payload", { input: "[{}]" }],
  ["no agent type", "bad-payload", { input: "{}" }],
  ["another event", "bad-payload", { input: startPayload({ hook_event_name: "PreToolUse" }) }],
  ["an unknown flag", "bad-flag", { flags: ["--blok", "x"] }],
  ["a flag without its value", "bad-flag", { flags: ["--max-bytes"] }],
  ["a budget that is no number", "bad-flag", { flags: ["--max-bytes=much"] }],
  ["a missing block", "no-block", { flags: ["--block", "gone.md"] }],
  ["a device for a block", "no-block", { flags: ["--block", "/dev/zero"] }],
  ["an empty block", "no-block", { block: "\n" }],
  ["a block over the budget in bytes alone", "block-too-large", { block: "é".repeat(1751) }],
  ["a block in Latin-1", "block-not-utf8", { block: Buffer.from("é", "latin1") }],
])("fails open on %s", async (_, reason, { input = startPayload(), flags = [], block = BLOCK }) => {
  const user = scratchUser({ "block.md": block });
  expect(await user.run([...START, ...flags], { input })).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  expect(user.log()).toMatchObject([{ outcome: "failed", reason }]);
  expect(readFileSync(user.logPath, "utf8")).not.toContain("SECRET");
});

test("a block may fill its budget, and keeps its line ends but not its byte order mark", async () => {
  const user = scratchUser({ "block.md": "é".repeat(1750), "windows.md": "\ufeffa\r\nb\r\n" });
  expect(contextOf((await user.run(START, { input: startPayload() })).stdout)).toHaveLength(1750);
  expect(
    contextOf((await user.run([...START, "--block=windows.md"], { input: `\ufeff${startPayload()}\r\n` })).stdout),
  ).toBe("a\r\nb\r\n");
});

test("answers a large payload on a pipe that stays open", async () => {
  const running = scratchUser().run(START, { input: undefined });
  running.stdin.write(startPayload({ prompt: "é}".repeat(200_000) }));
  expect(contextOf((await running).stdout)).toBe(BLOCK);
});

test("delivers though the log cannot be written", async () => {
  const user = scratchUser();
  const { stdout, exitCode } = await user.run(START, {
    input: startPayload(),
    env: { XDG_STATE_HOME: join(user.project, "block.md") },
  });
  expect([exitCode, contextOf(stdout)]).toEqual([0, BLOCK]);
});

test("the kill switch stops it", async () => {
  const user = scratchUser();
  expect(await user.run(START, { input: startPayload(), env: { RTK_CONFORM_HOOKS: "off" } })).toMatchObject({
    exitCode: 0,
    stdout: "",
  });
  expect(user.log()).toMatchObject([{ outcome: "skipped", reason: "off" }]);
});

test("a full log starts afresh, and keeps one older file", async () => {
  const user = scratchUser();
  mkdirSync(dirname(user.logPath), { recursive: true });
  writeFileSync(user.logPath, "x".repeat(LOG_CAP_BYTES / 2 + 1));
  await user.run(START, { input: startPayload() });
  expect(user.log()).toHaveLength(1);
  expect(statSync(user.logPath.replace(".jsonl", ".1.jsonl")).size).toBe(LOG_CAP_BYTES / 2 + 1);
});

test.each([
  ["subagent-start", startPayload(), "delivered"],
  ["subagent-stop", startPayload({ hook_event_name: "SubagentStop", agent_type: "" }), "skipped"],
])("%s needs no file but its own two", async (hook, input, outcome) => {
  const built = (path) => readFileSync(join(import.meta.dirname, "../../../dist", path));
  const user = scratchUser({
    "package.json": '{"type":"module"}',
    "cli/main.js": built("cli/main.js"),
    "hosts/subagents/handler.js": built("hosts/subagents/handler.js"),
  });
  const flags = hook === "subagent-start" ? "--block block.md" : "";
  await user.fire(`cd "$PROJECT" && "$NODE" cli/main.js hook ${hook} ${flags}`, input, {
    PROJECT: user.project,
    NODE: process.execPath,
  });
  expect(user.log()).toMatchObject([{ outcome }]);
});
