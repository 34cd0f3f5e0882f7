import { expect, test } from "vitest";
import { startOfDay } from "../../../src/cli/flags.js";
import { stepsForHooks } from "../../../src/commands/audit/best-changes.js";
import { findTranscripts } from "../../../src/subjects/commands/read-transcripts.js";
import { enterMachine, hookOf } from "../../subjects/project/machine.js";

const callAt = (time, command) =>
  JSON.stringify({
    type: "assistant",
    timestamp: time && new Date(time).toISOString(),
    message: { content: [{ type: "tool_use", id: command, name: "Bash", input: { command } }] },
  });

test("--since keeps the calls from the start of that day on", async () => {
  const calls = [callAt("2026-03-30T23:59", "ls a"), callAt("2026-03-31T00:00", "ls b"), callAt(undefined, "ls c")];
  const { run } = await enterMachine({ "app/t.jsonl": calls.join("\n") });
  const { stdout, stderr } = await run("audit", "--since", "2026-03-31", "--json", "t.jsonl");
  expect([JSON.parse(stdout).calls, stderr]).toEqual([1, expect.stringContaining("leaves out 1 call")]);
  await expect(findTranscripts(["t.jsonl"], startOfDay("2026-04-01"))).rejects.toThrow("none from that day on");
});

test.each(["yesterday", "2026-02-30", "31/03/2026", "2026-13-01"])("%s is no date", (text) => {
  expect(() => startOfDay(text)).toThrow("a date such as");
});

test.each([
  [{}, "rtk init -g"],
  [hookOf("rtk hook claude"), "rtk-conform doctor"],
])("under the settings %j, calls that ran as typed get the advice `%s`", async (settings, advice) => {
  await enterMachine({ "home/.claude/settings.json": settings });
  const [{ step }] = await stepsForHooks([{ agent: "claude", match: "absent", recorded: null }]);
  expect(step.match(/`(.*)`/)[1]).toBe(advice);
});
