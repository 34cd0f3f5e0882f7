import { expect, test } from "vitest";
import { isLooser } from "../../src/agents/rules/host.js";
import { examine } from "../../src/engine/examine.js";
import { textOf } from "../../src/rtk/reply.js";
import { sharedRows, slowestSharedTest, slowSharedTest } from "../support/index.js";
import { corpusCommands, listOf, seededSample } from "../support/inputs.js";
import { rulingOf, TEAM_RULES, under } from "./support.js";

slowSharedTest.each(["0.50.0", "1.1.0"])(
  "on %s every measured call of real Claude Code is reproduced",
  async (version) => {
    const rows = sharedRows("permissions/claude-code.jsonl");
    let unsure = 0;
    for (const { rules, command, typed, releases } of rows) {
      const { rewrite, decision, rewritten } = releases[version];
      const [{ actual, permission, findings }] = await examine(await under(version, rules), listOf([command]));
      const what = `${command} under ${JSON.stringify(rules)}`;
      expect.soft([textOf(actual), actual.decision], what).toEqual([rewrite, decision]);
      expect.soft([typed, "unsure"], what).toContain(permission.typed);
      expect.soft([rewritten, "unsure"], what).toContain(permission.rewritten);
      unsure += Number(Object.values(permission).includes("unsure"));
      const own = findings.filter(({ kind }) => kind === "permission-changed");
      if (isLooser(rewritten, typed)) expect.soft(own, what).toHaveLength(1);
      else
        expect
          .soft(
            own.filter(({ severity }) => severity === "error"),
            what,
          )
          .toEqual([]);
      expect
        .soft(
          findings.filter(({ kind }) => kind === "model-wrong"),
          what,
        )
        .toEqual([]);
    }
    expect(unsure).toBeLessThanOrEqual(1);
  },
);

const SAMPLE = Number(process.env.BULK_SAMPLE ?? 200);

slowestSharedTest.each(["0.50.0", "1.1.0"])("on %s bulk answers under rules equal the exact ones", async (version) => {
  const [rtk, inputs] = [await under(version, TEAM_RULES), listOf(seededSample(corpusCommands(), SAMPLE))];
  const bulk = await examine(rtk, inputs, { kinds: ["model-wrong"], shown: null });
  const exact = await examine(rtk, inputs, { kinds: [], exact: true });
  const answers = (results) => results.map(({ command, actual }) => [command, textOf(actual), actual.decision]);
  expect(answers(bulk)).toEqual(answers(exact));
  expect(bulk.filter(({ findings }) => findings.length > 0)).toEqual([]);
  expect(
    bulk.filter(({ actual }) => actual.evidence === "batch" && actual.decision === "allow").length,
  ).toBeGreaterThan(SAMPLE / 10);
  expect(bulk.filter(({ actual }) => actual.evidence === "alone").length).toBeLessThan(SAMPLE / 2);
});

test("a denied command silences no other in its batch, and each keeps its own decision", async () => {
  const rtk = await under("0.50.0", { allow: ["Bash(git *)"], ask: ["Bash(git log *)"], deny: ["Bash(git push *)"] });
  const kinds = ["git status", "ls && git push", "git log", "ls", "git diff && ls", "echo 'git push' && ls"];
  const commands = [1, 2, 3, 4, 5].flatMap((nth) => kinds.map((kind) => `${kind} a${nth}`));
  const results = await examine(rtk, listOf(commands));
  const round = ["rewritten allow", "unchanged null", ...Array(4).fill("rewritten null")];
  expect(results.map(({ actual }) => `${actual.kind} ${actual.decision}`)).toEqual(Array(5).fill(round).flat());
  expect(results.map(({ predicted }) => predicted.kind)).toEqual(results.map(({ actual }) => actual.kind));
  expect(results[0].actual.evidence).toBe("batch");
});

const PUSH = { allow: ["Bash"], deny: ["Bash(git push *)"] };
const SECRETS = { allow: ["Bash"], deny: ["Read(./.env)", "Read(secrets/**)", "Read(~/.ssh/**)"] };
const MAKE = { allow: ["Bash(make test *)", "Bash(npm * a *)", "Bash(cargo:*)", "Bash(go vet)"] };

test.each([
  [PUSH, "deny", ["sudo -E git push", "A=1 timeout 5 git 'push'", "/usr/bin/git push", 'echo "$(git push)"']],
  [PUSH, "allow", ["uv run git push", "sh -c 'git push'", "rtk git push", "git pushx", "echo git push"]],
  [PUSH, "unsure", ["strace git push", "git push 'open"]],
  [SECRETS, "deny", ["cat sub/.env", "cd a && cat ../.env", "ls secrets", "rtk read < .env", "cat ~/.ssh/id"]],
  [SECRETS, "allow", ["grep .env notes.txt", "rtk read .env", "find . -name .env", "cat .envrc", "cat /etc/hosts"]],
  [SECRETS, "unsure", ["cat /somewhere/.env", "bat .env"]],
  [MAKE, "allow", ["CI=1 nice -n 5 make test", "npm x a b", "cargo", "go vet 2>&1", "make test | wc -l"]],
  [MAKE, "ask", ["A=1 make test", "env make test", "npm x a", "cargox", "go vet a", "make test && git push"]],
  [MAKE, "unsure", ["make test > out", "GOOS=linux make test", "cat /etc/hosts", "(make test)", "docker ps"]],
])("under %j Claude Code says %s of %j", async (rules, permission, commands) => {
  for (const command of commands) expect(await rulingOf(rules, command), command).toBe(permission);
});

const CODEX = `
SYNC = ["fetch", 'pull']  # these reach the network
prefix_rule(pattern = ["git", "push"], decision = "forbidden", justification = """not, "ever", from here""")
prefix_rule(["git", SYNC], "prompt", match = [["git", "pull"]],)
prefix_rule(pattern = ["git"])
host_executable(name = "git", paths = ["/usr/bin/git"])`;

test.each([
  ["deny", ["git push a", "git 'push'", "git status && git push", "git pull | git push"]],
  ["ask", ["git fetch", "ls; git pull a"]],
  ["allow", ["git status", "git pushx || git log"]],
  ["unsure", ["rtk git push", "git status && ls", "git push > f", "A=1 git push", "/usr/bin/git push"]],
])("Codex says %s of %j", async (permission, commands) => {
  for (const command of commands) expect(await rulingOf(CODEX, command), command).toBe(permission);
});
