import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/digest.js";
import { lines } from "../../support/records.js";
import { BLOCK, scratchUser } from "./support.js";

// What schema 1 stores, written out so that a change that could not read it fails here.
const hook = (name) => [
  {
    matcher: "",
    hooks: [
      {
        type: "command",
        command: `root=\${CLAUDE_PROJECT_DIR:-/p}; sh "$root"/.claude/rtk-conform/run.sh ${name} || true`,
        timeout: 5,
      },
    ],
  },
];
const INSTALLED = {
  ".claude/settings.json": JSON.stringify({
    hooks: { SubagentStart: hook("subagent-start"), SubagentStop: hook("subagent-stop") },
  }),
  ".claude/rtk-conform/install.json": JSON.stringify({
    schema: 1,
    block: { sha256: sha256(BLOCK), source: "../../block.md" },
    rtk: "0.50.0",
    created: [],
  }),
  ".claude/rtk-conform/block.md": BLOCK,
  ".claude/rtk-conform/run.sh": "",
  ".claude/rtk-conform/hook.mjs": "",
};

test.each([
  [{}, 0, /the hooks are not installed/i],
  [INSTALLED, 0, /hooks +SubagentStart, SubagentStop\n {2}block +intact/],
  [{ ...INSTALLED, ".claude/rtk-conform/block.md": "edited" }, 1, /not intact/],
  [{ ...INSTALLED, "block.md": "newer" }, 1, /source has changed/],
  [{ ...INSTALLED, ".claude/rtk-conform/install.json": "{" }, 1, /install\.json is missing or damaged/],
  [
    { ...INSTALLED, ".claude/settings.local.json": '{"disableAllHooks":true}' },
    1,
    /settings\.local\.json sets disableAllHooks/,
  ],
  [{ ...INSTALLED, ".claude/settings.local.json": INSTALLED[".claude/settings.json"] }, 1, /more than once/],
])("tells the state of install %#", async (files, exitCode, message) => {
  expect(await scratchUser(files).run(["hook", "status"])).toMatchObject({
    exitCode,
    stdout: expect.stringMatching(message),
  });
});

test("names a file that is gone", async () => {
  const user = scratchUser(INSTALLED);
  rmSync(join(user.project, ".claude/rtk-conform/run.sh"));
  expect(JSON.parse((await user.run(["hook", "status", "--json"])).stdout).installed[0].problems).toEqual([
    "run.sh is missing",
  ]);
});

test("totals the log by agent type, and by whether the block arrived", async () => {
  const entry = (event, agent_type, agent_id, outcome, rest) => ({
    schema: 1,
    time: "",
    event,
    agent_type,
    agent_id,
    outcome,
    ms: 1,
    ...rest,
  });
  const audit = (type, id, calls, missed) =>
    entry("SubagentStop", type, id, "audited", {
      counts: { calls, rewritten: calls - missed, missed, broken: 0, unknown: 0, causes: { heredoc: missed } },
    });
  const user = scratchUser();
  mkdirSync(dirname(user.logPath), { recursive: true });
  writeFileSync(
    user.logPath.replace(".jsonl", ".1.jsonl"),
    lines([entry("SubagentStart", "Explore", "a", "delivered"), audit("Explore", "a", 4, 1)]),
  );
  writeFileSync(
    user.logPath,
    lines([
      audit("Explore", "a", 10, 1),
      entry("SubagentStart", "blind-\x1b[2J", "b", "skipped", { reason: "blind" }),
      audit("blind-\x1b[2J", "b", 4, 2),
      entry("SubagentStop", "lead", "c", "skipped", { reason: "internal" }),
      entry("SubagentStop", "Explore", "d", "failed", { reason: "timeout" }),
    ]),
  );
  appendFileSync(user.logPath, '{"schema":1,"ti');
  expect(JSON.parse((await user.run(["hook", "status", "--json"])).stdout).log).toMatchObject({
    firings: 7,
    unreadable: 1,
    byAgentType: [
      { agentType: "Explore", started: 1, delivered: 1, audited: 1, calls: 10, missed: 1 },
      { delivered: 0, calls: 4 },
    ],
    causes: { heredoc: 3 },
    skipped: { blind: 1, internal: 1 },
    failed: { timeout: 1 },
  });
  const { stdout } = await user.run(["hook", "status"]);
  expect(stdout).toMatch(/^blind-\\x1b\[2J .*\nall with the block .* 10%\nall without it .* 50%$/m);
});

test("compares this project's blocks, and leaves out other projects and lines that name none", async () => {
  const user = scratchUser();
  const subagent = (agent_id, project, block, missed) => {
    const common = { schema: 1, time: "2026-01-02T00:00:00Z", agent_type: "Explore", agent_id, ms: 1, project };
    const counts = { calls: 10, rewritten: 0, unknown: 0, missed };
    return [
      { ...common, event: "SubagentStart", outcome: "delivered", block },
      { ...common, event: "SubagentStop", outcome: "audited", rtk: "1.1.0", counts },
    ];
  };
  mkdirSync(dirname(user.logPath), { recursive: true });
  const here = [...subagent("a", user.project, "old", 4), ...subagent("b", user.project, "new", 1)];
  writeFileSync(
    user.logPath,
    lines([...here, ...subagent("c", user.home, "new", 9), ...subagent("d", undefined, "new", 9)]),
  );
  expect((await user.run(["hook", "status"])).stdout).toMatch(
    /old +1\.1\.0 +2026-01-02 .* 40%\n *new +1\.1\.0 .* 10%$/m,
  );
});
