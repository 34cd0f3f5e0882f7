import { readFileSync } from "node:fs";
import { beforeAll, expect } from "vitest";
import { auditCalls } from "../../../src/observe/calls.js";
import { release, shared } from "../../support/index.js";
import { listOf } from "../../support/inputs.js";

export const STOP = ["hook", "subagent-stop", "--rtk", "0.50.0"];
export const COMMANDS = [
  "git status",
  "echo SECRET",
  "git diff | wc -l",
  "git status > SECRET.txt",
  "git log > log.txt",
  "git status && git diff > change.patch",
  "ls; case x in x) :;; esac",
];

// The hook has a time limit, so that these tests would be timed ones with a cold cache.
beforeAll(async () => {
  const rtk = await release("0.50.0");
  await auditCalls(
    rtk,
    COMMANDS.map((command) => ({ ...listOf([command])[0], agent: "claude", recorded: null })),
    {},
  );
  rtk.store.save();
});

export async function stop(user, input, flags = [], env = {}) {
  expect(await user.run([...STOP, ...flags], { input, env })).toMatchObject({ exitCode: 0, stdout: "" });
  expect(user.log()).toHaveLength(1);
  return user.log()[0];
}

export const recorded = (name) =>
  JSON.parse(readFileSync(shared(`claude-code/payload.subagent-stop${name}.json`), "utf8"));
