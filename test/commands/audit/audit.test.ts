import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchUser } from "../../hosts/subagents/support.js";
import { folder, release } from "../../support/index.js";
import { codexCall, lines, transcriptUnder, use } from "../../support/records.js";
import { AUDIT, report } from "./audit.support.js";

const BROKEN = "ls SECRET; case x in x) :;; esac";
const COMMANDS = [
  "git status",
  "echo SECRET",
  "git diff | wc -l",
  "git diff | wc -l",
  "git log -- SECRET | sort",
  "git commit -F - <<E\nSECRET\nE",
  "git diff SECRET | head",
  BROKEN,
];

const history = async (version = "0.50.0") =>
  scratchUser({ "SECRET.jsonl": await transcriptUnder(await release(version), COMMANDS) });

test("counts calls, ranks the causes of misses, and fails on a broken rewrite", async () => {
  const found = await report(await history(), ["."]);
  expect(found).toMatchObject({
    exitCode: 1,
    calls: 8,
    rewritten: 3,
    missed: 4,
    broken: 1,
    recorded: { same: 3, neither: 5, differs: 0 },
    handbook: { right: 5, wrong: 1 },
  });
  expect(found.causes).toMatchObject([
    {
      cause: "unsafe-consumer",
      calls: 3,
      example: { command: "git diff | wc -l", source: { file: "SECRET.jsonl", line: 6 } },
    },
    { cause: "heredoc", calls: 1 },
  ]);
  expect(found.findings[0]).toMatchObject({ kind: "broken-rewrite", severity: "error", example: { command: BROKEN } });
});

test("a cause that the config file accepts is no failure", async () => {
  const user = await history();
  const [{ cause }] = (await report(user, ["."])).findings;
  writeFileSync(join(user.project, "rtk-conform.toml"), `[known]\n${cause} = "reported"\n`);
  expect(await report(user, ["."])).toMatchObject({ exitCode: 0, broken: 1 });
});

test("shows where an old record, or the handbook line, differs from this binary", async () => {
  const user = await history();
  const found = await report(user, [".", "--rtk", "0.45.0"]);
  expect(found.differences).toMatchObject([
    { command: "git diff SECRET | head", recorded: expect.stringMatching(/^rtk /), actual: null },
  ]);
  expect(found.findings).toContainEqual(
    expect.objectContaining({ kind: "handbook-wrong", severity: "error", calls: 1 }),
  );
  expect((await user.run([...AUDIT, ".", "--rtk", "0.45.0", "--verbose"])).stdout).toMatch(
    /SECRET\.jsonl:\d+: warning: the recorded rewrite differs, 1 call\n {2}command {3}git diff SECRET \| head/,
  );
});

test("a call that an older release left alone has no recorded rewrite", async () => {
  expect((await report(await history("0.45.0"), ["."])).recorded).toEqual({
    same: 2,
    neither: 5,
    ran: 0,
    differs: 0,
    absent: 1,
    unknown: 0,
  });
});

test.each([[[]], [["--json"]]])("--counts-only %j shows no command and no path", async (flags) => {
  const { stdout } = await (await history()).run([...AUDIT, ".", "--rtk", "0.45.0", "--counts-only", ...flags]);
  expect(stdout).toContain("a heredoc");
  expect(stdout).not.toMatch(/SECRET|git diff/);
});

test("a command cannot drive the terminal or a CI runner", async () => {
  const { stdout } = await scratchUser().run([...AUDIT, "-"], {
    input: lines([use("a", "git log '\x1b[2J\n::error::x' > f")]),
  });
  expect(stdout).toContain("\\x1b[2J⏎::error::x");
});

test("reads the user's own transcripts of both agents by default", async () => {
  const home = folder({
    "claude/projects/p/s.jsonl": lines([
      { type: "progress", sessionId: "s1", data: { message: use("a", "git status") } },
    ]),
    "claude/projects/p/s/subagents/deep/agent-1.jsonl": lines([use("a", "git status"), use("b", "ls")]),
    "claude/history.jsonl": lines([use("c", "ls")]),
    "codex/sessions/2026/01/01/rollout.jsonl": lines([codexCall("a", "exec_command", { cmd: "git log > f" })]),
  });
  const env = { CLAUDE_CONFIG_DIR: join(home, "claude"), CODEX_HOME: join(home, "codex") };
  expect(await report(scratchUser(), [], { env })).toMatchObject({
    exitCode: 0,
    files: 3,
    calls: 3,
    rewritten: 2,
    missed: 1,
    recorded: { unknown: 3, absent: 0 },
  });
});

test("skips and counts what it cannot read, in a file as Windows saves it", async () => {
  const text =
    `\ufeff${lines([use("a", "git status"), { type: "novel" }, use("b", `ls ${"x".repeat(2 << 20)}`)])}\n{"type":"assis`.replaceAll(
      "\n",
      "\r\n",
    );
  const user = scratchUser({ "t.jsonl": Buffer.from(text, "utf16le") });
  expect(await report(user, ["t.jsonl"])).toMatchObject({
    calls: 1,
    rewritten: 1,
    skipped: { unreadable: 1, unknown: 1, tooLong: 1 },
  });
});

test.each([
  [[], "no transcripts in "],
  [["gone.jsonl"], "gone.jsonl: no such file or folder"],
  [["empty.jsonl"], "empty.jsonl: no Bash calls found"],
  [["block.md"], "block.md: no Bash calls found; lines that are no record of Claude Code or Codex: 2"],
])("%j is exit 2", async (paths, message) => {
  expect(await scratchUser({ "empty.jsonl": "" }).run([...AUDIT, ...paths])).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
