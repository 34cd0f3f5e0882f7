// Holds the models to the real programs. `.ci/real-agents` runs it, where nothing but loopback can be reached.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { measure } from "../../../scripts/claude-code/measure.js";
import { examine } from "../../../src/observe/examine.js";
import { textOf } from "../../../src/rtk/reply.js";
import { folder, ROOT } from "../../support/index.js";
import { listOf } from "../../support/inputs.js";
import { expectAgreement, SEED, sampleOf } from "./real-hosts.support.js";
import { rulingOf, under } from "./support.js";

const { TEST_CLAUDE_CODE: claude, TEST_CODEX: codex } = process.env;
const pick = (...texts) => fc.constantFrom(...texts);
const SIMPLE = pick(
  ...["git push", "git push a --force", "git status", "git log -3", "git commit -m 'a b'", "git diff", "make test"],
  ...["cat .env", "head -5 sub/.env", "grep a secrets/key", "cat notes.txt", "ls", "npm run lint", "docker ps"],
  ...["echo a", "cat /etc/hostname", "find . -delete", "mkdir a", "rm notes.txt", "sed -n 1p notes.txt", "ls .."],
  ...["docker build .", "rtk git push"],
);
const WRAPPED = fc
  .tuple(
    pick(...Array(10).fill(""), "timeout 5 ", "nice ", "A=1 ", "CI=1 ", "env ", "time ", "command ", "uv run "),
    SIMPLE,
  )
  .map((parts) => parts.join(""));
const CALL = fc.oneof(
  WRAPPED,
  fc.tuple(WRAPPED, pick(" && ", "; ", " | ", "\n", " || "), WRAPPED).map((parts) => parts.join("")),
  fc
    .tuple(pick("(%)", "% 2>&1", "echo $(%)", "cd sub && %", "% >/dev/null", "% > out", "% &", "% # a"), WRAPPED)
    .map(([form, one]) => form.replace("%", one)),
);
const ownCommands = () => [...new Set(fc.sample(CALL, { ...SEED, numRuns: Number(process.env.OWN_SAMPLE ?? 30) }))];

const RULE_SETS = [
  { allow: ["Bash"], ask: ["Bash(git commit:*)"], deny: ["Bash(git push *)", "Read(./.env)", "Read(secrets/**)"] },
  { allow: ["Bash(git *)", "Bash(cat *)", "Bash(rtk *)"], ask: ["Bash(git push *)"], deny: ["Bash(git * --force)"] },
  {
    allow: ["Bash(make *)", "Bash(git commit)", "Bash(find *)", "Bash(head *)"],
    ask: ["Bash(git push *)"],
    deny: ["Read(.env)"],
  },
];

test.each(RULE_SETS)("the model agrees with real Claude Code under %j", async (permissions) => {
  const commands = ownCommands();
  await expectAgreement({ commands, permissions, leastSure: 0.7 });
  const rtk = await under("0.50.0", permissions);
  const results = await examine(rtk, listOf(commands), { kinds: [], exact: true });
  const judged = results.map(({ command, actual }) => [textOf(actual) ?? command, actual.decision]);
  await expectAgreement({ commands, judged, permissions, hook: rtk.path, leastSure: 0.7 });
});

test.each(["acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"])(
  "the model agrees with real Claude Code in %s mode",
  (mode) =>
    expectAgreement({
      commands: ownCommands(),
      permissions: RULE_SETS[2],
      mode,
      leastSure: mode === "plan" ? 0.1 : 0.7,
    }),
);

test("the model agrees with real Claude Code in the sandbox", () => {
  const sandbox = { enabled: true, autoAllowBashIfSandboxed: true, excludedCommands: ["docker *"] };
  return expectAgreement({ commands: ownCommands(), permissions: RULE_SETS[2], sandbox, leastSure: 0.6 });
});

test("a sample of reports/claude-code.json is what real Claude Code answers", async () => {
  const shipped = JSON.parse(readFileSync(join(ROOT, "reports/claude-code.json"), "utf8"));
  expect(execFileSync(claude, ["--version"], { encoding: "utf8" })).toContain(`${shipped.version} `);
  const fresh = await measure(claude, (questions) => sampleOf(questions, 3));
  expect(Object.keys(fresh.readOnly)).toHaveLength(3);
  expect(shipped).toMatchObject(fresh);
  for (const program of Object.keys(fresh.readOnly)) expect(fresh.guards[program]).toEqual(shipped.guards[program]);
});

const CODEX_RULES = `
WRITES = ["push", "commit"]
prefix_rule(pattern = ["git", WRITES], decision = "prompt")
prefix_rule(pattern = ["git", "push", "--force"], decision = 'forbidden', justification = "it loses work")
prefix_rule(pattern = ["git"])
prefix_rule(["rtk", "git", "push"], "forbidden")`;

test("the model agrees with `codex execpolicy check`", async () => {
  const home = folder({ "a.rules": CODEX_RULES });
  const words = fc.tuple(
    pick("git", "rtk git", "ls"),
    pick("push", "commit", "log", "pushx"),
    pick("", "--force", "a --force"),
  );
  for (const command of new Set(fc.sample(words, { ...SEED, numRuns: 60 }).map((some) => some.join(" ").trim()))) {
    const args = ["execpolicy", "check", "--rules", join(home, "a.rules"), "--", ...command.split(" ")];
    const { stdout } = await execa(codex, args, { env: { HOME: home, CODEX_HOME: home }, extendEnv: false });
    const real = { allow: "allow", prompt: "ask", forbidden: "deny" }[JSON.parse(stdout).decision] ?? "unsure";
    expect(await rulingOf(CODEX_RULES, command), command).toBe(real);
  }
});
