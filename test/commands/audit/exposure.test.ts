import { expect, test } from "vitest";
import { enterMachine } from "../../subjects/project/machine.js";

const callOf = (command, id) =>
  JSON.stringify({
    type: "assistant",
    message: { content: [{ type: "tool_use", id: `call-${id}`, name: "Bash", input: { command } }] },
  });

test("calls whose output can mislead are one entry, with an optional exclusion and its cost", async () => {
  const calls = ["git log", "git log", "git log --oneline", "pytest", "git push"].map(callOf);
  const { run } = await enterMachine({ "app/t.jsonl": calls.join("\n") });
  const { stdout, exitCode } = await run("audit", "t.jsonl");
  expect(exitCode).toBe(0);
  expect(stdout.match(/mislead/g)).toHaveLength(1);
  expect(stdout).toMatch(
    /mislead the agent on 4 calls[\s\S]*optional +add "pytest", "git log"[\s\S]*\d+% of everyday commands/,
  );
});
