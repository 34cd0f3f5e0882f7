import { expect, test } from "vitest";
import { readTranscripts } from "../../src/subjects/commands/read-transcripts.js";
import { shared } from "../support/index.js";

test("the reference rollout has one call, and no unknown record", async () => {
  const { calls, skipped } = await readTranscripts([shared("codex/rollout.code-mode.jsonl")]);
  expect([calls.map(({ command }) => command), skipped.unknown]).toEqual([["git diff | wc -l"], 0]);
});
