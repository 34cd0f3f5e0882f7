import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchUser } from "../../hosts/subagents/support.js";
import { release, shared, sharedRows } from "../../support/index.js";
import { transcriptUnder } from "../../support/records.js";
import { report } from "./audit.support.js";

test("the recorded transcripts, whose ids repeat from session to session", async () => {
  const recorded = { same: 6, neither: 2, differs: 0, absent: 1, unknown: 1 };
  expect(await report(scratchUser(), [shared("claude-code")])).toMatchObject({
    exitCode: 0,
    files: 6,
    calls: 10,
    rewritten: 8,
    missed: 0,
    recorded,
  });
  const input = readFileSync(shared("claude-code/transcript.lagging-at-stop.2.1.283.jsonl"));
  expect(await report(scratchUser(), ["-"], { input })).toMatchObject({
    missed: 0,
    recorded: { absent: 0, unknown: 1 },
  });
});

test("on real commands, each answer equals the one recorded from the same release", async () => {
  const commands = sharedRows("corpora/claude-code.jsonl")
    .slice(1000, 1060)
    .map(({ command }) => command);
  const user = scratchUser({ "t.jsonl": await transcriptUnder(await release("0.50.0"), commands) });
  const { calls, rewritten, recorded } = await report(user, ["t.jsonl"]);
  expect([calls, recorded.same, recorded.neither]).toEqual([60, rewritten, 60 - rewritten]);
});
