import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shared } from "../../support/index.js";
import { START } from "./subagent-start.support.js";
import { contextOf, scratchUser } from "./support.js";

test.each([
  ["subagent-start", "delivered"],
  ["subagent-start.plugin-agent", "skipped"],
  ["pre-tool-use", "failed"],
])("the recorded payload %s is %s", async (name, outcome) => {
  const [user, block] = [scratchUser(), shared("handbook/hooks/block.md")];
  const { stdout } = await user.run([...START, "--block", block], {
    input: readFileSync(shared(`claude-code/payload.${name}.json`)),
  });
  expect([user.log()[0].outcome, stdout && contextOf(stdout)]).toEqual([
    outcome,
    outcome === "delivered" ? readFileSync(block, "utf8") : "",
  ]);
});
