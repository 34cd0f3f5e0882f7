import { expect, test } from "vitest";
import { shared } from "../../support/index.js";
import { recorded, stop } from "./subagent-stop.support.js";
import { scratchUser } from "./support.js";

test.each([".internal-empty-type", ".internal-named-type"])(
  "the recorded payload %s is an internal turn",
  async (name) => {
    expect(await stop(scratchUser(), JSON.stringify(recorded(name)))).toMatchObject({
      outcome: "skipped",
      reason: "internal",
    });
  },
);

test.each([
  ["rtk-rewrite", "", { calls: 1, rewritten: 1 }],
  ["rtk-rewrite.2.1.283", ".active", { calls: 1, rewritten: 1 }],
  ["rewritten-then-denied", "", { calls: 1, rewritten: 1 }],
  ["mixed-commands", "", { calls: 5, rewritten: 3 }],
  ["no-hooks", "", { calls: 1, missed: 1, causes: { "no-rewrite-recorded": 1 } }],
  ["lagging-at-stop.2.1.283", "", { calls: 1, unknown: 1 }],
])("the recorded transcript %s", async (name, payload, counts) => {
  const input = JSON.stringify({
    ...recorded(payload),
    agent_transcript_path: shared(`claude-code/transcript.${name}.jsonl`),
  });
  expect((await stop(scratchUser(), input)).counts).toEqual({
    rewritten: 0,
    missed: 0,
    broken: 0,
    unknown: 0,
    causes: {},
    ...counts,
  });
});
