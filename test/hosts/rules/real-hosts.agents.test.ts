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
import { corpusCommands, listOf } from "../../support/inputs.js";
import { realOutcomes, scratchFolders } from "./real-claude.js";
import { judgeUnder, rulingOf, TEAM_RULES, under } from "./support.js";

const { TEST_CLAUDE_CODE: claude, TEST_CODEX: codex, TEST_SEED = 1, TEST_SANDBOX_TOOLS } = process.env;
const SEED = { seed: Number(TEST_SEED) };
const [OWN_SAMPLE, CORPUS_SAMPLE] = [Number(process.env.OWN_SAMPLE ?? 30), Number(process.env.CORPUS_SAMPLE ?? 0)];

const sampleOf = (items, size) => {
  const length = Math.min(size, items.length);
  return fc.sample(fc.shuffledSubarray(items, { minLength: length, maxLength: length }), { ...SEED, numRuns: 1 })[0];
};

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
const ownCommands = () => [...new Set(fc.sample(CALL, { ...SEED, numRuns: OWN_SAMPLE }))];

/** Compares real Claude Code with the model. `judged` holds what the model is to judge in place of each command. */
async function expectAgreement({ commands, judged = commands.map((one) => [one]), leastSure, ...options }) {
  const { permissions, mode = "default", sandbox, folders = scratchFolders() } = options;
  const real = await realOutcomes({ claude, commands, ...options, folders });
  const judge = await judgeUnder(permissions, {
    mode,
    ...folders,
    sandbox: sandbox && { ...sandbox, autoAllow: true },
  });
  const rows = commands.map((command, index) => ({ command, model: judge(...judged[index]), real: real[index] }));
  const sure = rows.filter(({ model }) => model.permission !== "unsure");
  // The model counts a call that goes to the classifier as allowed, since the user is not asked.
  const wrong = sure.filter(({ model, real }) => model.permission !== real.outcome.replace("classifier", "allow"));
  if (CORPUS_SAMPLE || process.env.OWN_SAMPLE)
    console.log(`${rows.length} calls, ${rows.length - sure.length} unsure, ${wrong.length} wrong`);
  expect.soft(wrong).toEqual([]);
  expect.soft(sure.length).toBeGreaterThanOrEqual(commands.length * leastSure);
}

const RULE_SETS = [
  { allow: ["Bash"], ask: ["Bash(git commit:*)"], deny: ["Bash(git push *)", "Read(./.env)", "Read(secrets/**)"] },
  { allow: ["Bash(git *)", "Bash(cat *)", "Bash(rtk *)"], ask: ["Bash(git push *)"], deny: ["Bash(git * --force)"] },
  {
    allow: ["Bash(make *)", "Bash(git commit)", "Bash(find *)", "Bash(head *)"],
    ask: ["Bash(git push *)"],
    deny: ["Read(.env)"],
  },
];

test.skipIf(!claude).each(RULE_SETS)("the model agrees with real Claude Code under %j", async (permissions) => {
  const commands = ownCommands();
  await expectAgreement({ commands, permissions, leastSure: 0.7 });
  const rtk = await under("0.50.0", permissions);
  const results = await examine(rtk, listOf(commands), { kinds: [], exact: true });
  const judged = results.map(({ command, actual }) => [textOf(actual) ?? command, actual.decision]);
  await expectAgreement({ commands, judged, permissions, hook: rtk.path, leastSure: 0.7 });
});

test.skipIf(!claude).each(["acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"])(
  "the model agrees with real Claude Code in %s mode",
  (mode) =>
    expectAgreement({
      commands: ownCommands(),
      permissions: RULE_SETS[2],
      mode,
      leastSure: mode === "plan" ? 0.1 : 0.7,
    }),
);

// TEST_SANDBOX_TOOLS is a folder that holds bwrap and socat, without which Claude Code has no sandbox.
test.skipIf(!claude || !TEST_SANDBOX_TOOLS)("the model agrees with real Claude Code in the sandbox", () => {
  const sandbox = { enabled: true, autoAllowBashIfSandboxed: true, excludedCommands: ["docker *"] };
  return expectAgreement({ commands: ownCommands(), permissions: RULE_SETS[2], sandbox, leastSure: 0.6 });
});

const WIDE_RULES = {
  allow: "cat cd echo find gh git go grep mkdir pytest python python3 rm sed"
    .split(" ")
    .map((name) => `Bash(${name}:*)`),
  ask: ["Bash(git reset *)"],
  deny: ["Bash(git push *)", "Read(**/*.json)"],
};
/** The folders in which the corpus's agents worked. */
const CORPUS_PROJECT =
  /\/(home\/ubuntu|root)\/OmniPerf-Bench\/\S*?worktrees\/[^/\s]+\/[\w-]+|\/testbed|\/Users\/dev\/Work\/entire\/devenv\/cli/g;

test.skipIf(!claude || !CORPUS_SAMPLE).each([
  ["the benchmark's rules", TEAM_RULES],
  ["no rules", {}],
  ["wide rules", WIDE_RULES],
])("the model agrees with real Claude Code on the corpus under %s", (_, permissions) => {
  const folders = scratchFolders();
  // Left as they are, a quarter of the commands would prompt at their first `cd`, and test nothing else.
  const commands = sampleOf(corpusCommands(), CORPUS_SAMPLE).map((one) => one.replace(CORPUS_PROJECT, folders.project));
  return expectAgreement({ commands, permissions, folders, leastSure: 0.9 });
});

test.skipIf(!claude)("a sample of reports/claude-code.json is what real Claude Code answers", async () => {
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
