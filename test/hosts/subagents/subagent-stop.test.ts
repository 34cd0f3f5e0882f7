import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, release } from "../../support/index.js";
import { lines, result, transcriptUnder, use } from "../../support/records.js";
import { COMMANDS, stop } from "./subagent-stop.support.js";
import { scratchUser, stopPayload } from "./support.js";

test("logs what the subagent's calls missed and why, and no command", async () => {
  const user = scratchUser({
    "agent.jsonl": `${await transcriptUnder(await release("0.50.0"), COMMANDS)}{"torn`,
    "parent.jsonl": lines([use("p", "ls")]),
  });
  const entry = await stop(
    user,
    stopPayload("agent.jsonl", { transcript_path: "parent.jsonl", last_assistant_message: "SECRET" }),
  );
  expect(entry).toMatchObject({ event: "SubagentStop", agent_type: "Explore", agent_id: "a1", outcome: "audited" });
  expect(entry.rtk).toBe("0.50.0");
  // Output that goes to a file or to `wc` must not be rewritten. Only the `git status` beside a redirect is a miss.
  expect(entry.counts).toEqual({
    calls: 7,
    rewritten: 2,
    missed: 1,
    broken: 1,
    unknown: 0,
    causes: { "redirect-to-file": 1 },
  });
  expect(readFileSync(user.logPath, "utf8")).not.toContain("SECRET");
});

test("a call with no result yet is unknown, even one that RTK would leave alone", async () => {
  const user = scratchUser({
    "agent.jsonl": lines([use("a", "git status"), use("b", "git diff | wc -l"), use("c", "echo SECRET"), result("c")]),
  });
  expect((await stop(user, stopPayload("agent.jsonl"))).counts).toMatchObject({ calls: 3, unknown: 2, missed: 0 });
});

const oneCall = { "agent.jsonl": lines([use("a", "git status"), result("a")]) };

test("with no RTK in the cache it downloads none, and logs what the transcript tells", async () => {
  const cache = folder();
  const entry = await stop(scratchUser(oneCall), stopPayload("agent.jsonl"), [], { XDG_CACHE_HOME: cache });
  expect([entry.reason, entry.counts]).toEqual(["bad-setup", { calls: 1, rewritten: 0, unknown: 0 }]);
  expect(existsSync(join(cache, "rtk-conform/releases"))).toBe(false);
});

test("a faulty config file is logged, and is no failure of the hook", async () => {
  expect(
    await stop(scratchUser({ ...oneCall, "rtk-conform.toml": "rtk = [" }), stopPayload("agent.jsonl")),
  ).toMatchObject({ reason: "bad-setup" });
});

test("finds the project's config file from outside the project", async () => {
  const user = scratchUser({ ...oneCall, "rtk-conform.toml": "rtk = [" });
  const options = { input: stopPayload(join(user.project, "agent.jsonl")), cwd: user.home };
  for (const project of [user.home, user.project])
    await user.run(["hook", "subagent-stop"], { ...options, env: { CLAUDE_PROJECT_DIR: project, PATH: user.bin } });
  expect(user.log()).toMatchObject([{ outcome: "audited" }, { reason: "bad-setup" }]);
});

test("gives up on an RTK that hangs, and leaves no scratch folder", async () => {
  const [user, scratch] = [scratchUser({ ...oneCall, rtk: "#!/bin/sh\nsleep 600\n" }), folder()];
  chmodSync(join(user.project, "rtk"), 0o755);
  const entry = await stop(user, stopPayload("agent.jsonl"), ["--rtk", "./rtk"], {
    TMPDIR: scratch,
    RTK_CONFORM_TIMEOUT: "600",
  });
  expect(entry).toMatchObject({ outcome: "failed", reason: "timeout", counts: { calls: 1 } });
  expect(readdirSync(scratch)).toEqual([]);
});
