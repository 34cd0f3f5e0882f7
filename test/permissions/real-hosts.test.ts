// Holds the models to the real programs. `.ci/real-agents` runs it, where nothing but loopback can be reached.

import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { examine } from "../../src/engine/examine.js";
import { folder } from "../support/index.js";
import { listOf } from "../support/inputs.js";
import { realOutcomes } from "./real-claude.js";
import { rulingOf, under } from "./support.js";

const { TEST_CLAUDE_CODE: claude, TEST_CODEX: codex, TEST_SEED = 1 } = process.env;
const SEED = { seed: Number(TEST_SEED) };

const pick = (...texts) => fc.constantFrom(...texts);
const SIMPLE = pick(
  ...["git push", "git push a --force", "git status", "git log -3", "git commit -m 'a b'", "git diff", "make test"],
  ...[
    "cat .env",
    "head -5 sub/.env",
    "grep a secrets/key",
    "cat notes.txt",
    "ls",
    "npm run lint",
    "docker ps",
    "echo a",
  ],
);
const WRAPPED = fc
  .tuple(pick("", "", "", "", "timeout 5 ", "nice ", "A=1 ", "CI=1 ", "env ", "time ", "command ", "uv run "), SIMPLE)
  .map((parts) => parts.join(""));
const CALL = fc.oneof(
  WRAPPED,
  fc.tuple(WRAPPED, pick(" && ", "; ", " | ", "\n", " || "), WRAPPED).map((parts) => parts.join("")),
  fc
    .tuple(pick("(%)", "% 2>&1", "echo $(%)", "cd sub && %", "% >/dev/null"), WRAPPED)
    .map(([form, one]) => form.replace("%", one)),
);

const RULE_SETS = [
  { allow: ["Bash"], ask: ["Bash(git commit:*)"], deny: ["Bash(git push *)", "Read(./.env)", "Read(secrets/**)"] },
  { allow: ["Bash(git *)", "Bash(cat *)", "Bash(rtk *)"], ask: ["Bash(git push *)"], deny: ["Bash(git * --force)"] },
  { allow: ["Bash(make *)", "Bash(git commit)", "Bash(npm run lint)", "Bash(head *)"], deny: ["Read(.env)"] },
];

test.skipIf(!claude).each(RULE_SETS)("the model agrees with real Claude Code under %j", async (permissions) => {
  const commands = [...new Set(fc.sample(CALL, { ...SEED, numRuns: 60 }))];
  const rtk = await under("0.50.0", permissions);
  const results = await examine(rtk, listOf(commands), { kinds: [], also: ["rulings"] });
  for (const [side, hook] of [["typed"], ["rewritten", rtk.path]]) {
    const real = await realOutcomes({ claude, home: folder(), permissions, commands, hook });
    const pairs = results.map(({ command, permission }, index) => [command, permission[side], real[index].outcome]);
    const sure = pairs.filter(([, model]) => model !== "unsure");
    expect
      .soft(
        sure.filter(([, model, outcome]) => model !== outcome),
        side,
      )
      .toEqual([]);
    expect.soft(sure.length, side).toBeGreaterThan(commands.length * 0.6);
  }
});

const CODEX_RULES = `
WRITES = ["push", "commit"]
prefix_rule(pattern = ["git", WRITES], decision = "prompt")
prefix_rule(pattern = ["git", "push", "--force"], decision = 'forbidden', justification = "it loses work")
prefix_rule(pattern = ["git"])
prefix_rule(["rtk", "git", "push"], "forbidden")`;

test.skipIf(!codex)("the model agrees with `codex execpolicy check`", async () => {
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
