import { join } from "node:path";
import { expect, test } from "vitest";
import { readTranscripts } from "../../src/subjects/commands/read-transcripts.js";
import { cli, folder } from "../support/index.js";
import { lines, result, use } from "../support/records.js";
import { program } from "./codex.support.js";

const typed = (input, id = "c1") => ({ type: "response_item", payload: program(input, id) });
const ran = (id, command, aggregated_output = "") => ({
  type: "event_msg",
  payload: {
    type: "item_completed",
    item: { type: "CommandExecution", id, command: ["/bin/bash", "-c", command], aggregated_output },
  },
});

async function callsIn(...files) {
  const path = folder(Object.fromEntries(files.map((records, index) => [`${index}.jsonl`, lines(records)])));
  const { calls } = await readTranscripts(files.map((_, index) => join(path, `${index}.jsonl`)));
  return calls.map(({ command, recorded, finished }) => [command, recorded, finished]);
}

const audit = (records, ...flags) =>
  cli(["audit", "--rtk", "0.50.0", ...flags, folder({ "t.jsonl": lines(records) })], { env: { HOME: folder() } });
const report = async (...args) => JSON.parse((await audit(...args, "--json")).stdout);

test("each command that ran is joined to the text that was typed for it, once", async () => {
  const records = [
    typed("// it's two\nawait Promise.all([run({cmd: 'cat \\'a b\\''}), run({\"cmd\": `git status`})]);"),
    ran("e1", "rtk git status"),
    ran("e2", "rtk read 'a b'"),
    typed('for (const cmd of ["ls src", "pwd"]) await run({cmd}); await run({cmd: `wc ${f}`});', "c2"),
    ran("e3", "rtk ls src"),
    ran("e4", "pwd"),
    ran("e5", "rtk wc x"),
    typed('run({cmd: "make"})', "c3"),
  ];
  expect(await callsIn(records, records)).toEqual([
    ["cat 'a b'", "rtk read 'a b'", true],
    ["git status", "rtk git status", true],
    ["ls src", "rtk ls src", true],
    ["pwd", null, true],
    ["rtk wc x", null, false],
    ["make", null, false],
  ]);
});

const answered = (id, command, output) => [use(id, command), result(id, {}, output)];
const MIXED = [
  ...answered("a", "git diff $(cat f)", "é".repeat(500)),
  ...answered("b", "ls > a", "x"),
  ...answered("c", "ls > b", [{ type: "text", text: "xy" }]),
  ...answered("d", "cd a && secret-tool x | tail", "x".repeat(70)),
  ...answered("e", "npm test", "x".repeat(50)),
  ...answered("f", "rtk git --bad", "error: unexpected argument\n\nUsage: rtk git"),
  ...answered("g", "rtk --help", "Usage: rtk [OPTIONS]"),
  use("h", "git log"),
  {
    type: "progress",
    sessionId: "s1",
    toolUseID: "h",
    data: { type: "hook_progress", hookName: "PreToolUse:Bash", command: "rtk-rewrite.sh" },
  },
  result("h"),
  typed('run({cmd: "git status"})'),
  ran("e1", "rtk git status", "ok"),
];

test("it splits by agent, weighs causes and programs by output, and ends with three changes", async () => {
  const found = await report(MIXED);
  expect(found).toMatchObject({
    agents: { claude: 8, codex: 1 },
    byAgent: { codex: { hook: "codex", recorded: { same: 1 } } },
    recorded: { same: 1, neither: 7, ran: 1, absent: 0 },
    refusals: [{ command: "rtk git --bad" }],
    causes: [
      { cause: "redirect-to-file", calls: 2, bytes: 3, program: "ls" },
      { cause: "command-substitution", calls: 1, bytes: 1000, program: "git" },
    ],
    programs: [
      { program: "secret-tool", bytes: 70 },
      { program: "npm test", bytes: 50 },
    ],
  });
  expect(found.next).toEqual([/refused/, /substitution.*1,000 B/, /filter/].map((text) => expect.stringMatching(text)));
});

test.each([[[]], [["--json"]]])("--counts-only %j names no program", async (flags) => {
  expect((await audit(MIXED, "--counts-only", ...flags)).stdout).not.toMatch(/secret|npm|git\b/);
});

test("a release with no hook for Codex says whose hook it asks", async () => {
  const { stderr, exitCode } = await audit(MIXED, "--rtk", "0.45.0");
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("checked with the hook for claude")]);
});
