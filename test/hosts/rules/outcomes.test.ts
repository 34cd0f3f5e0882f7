import fc from "fast-check";
import { expect, test } from "vitest";
import { claudeCode } from "../../../src/hosts/rules/claude.js";
import { PERMISSION_MODES } from "../../../src/hosts/rules/host.js";
import { examine } from "../../../src/observe/examine.js";
import { loadClassifier } from "../../../src/shell/classify.js";
import { listOf, textOfPieces } from "../../support/inputs.js";
import { FOLDERS } from "./outcomes.support.js";
import { judgeUnder, rulingOf, settings, under } from "./support.js";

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
const FILES = { allow: ["Bash(make *)", "Read(//etc/**)", "Edit(out/**)"], deny: ["Edit(locked)"] };

test.each([
  [PUSH, "deny", ["sudo -E git push", "A=1 timeout 5 git 'push'", "/usr/bin/git push", 'echo "$(git push)"']],
  [PUSH, "allow", ["uv run git push", "sh -c 'git push'", "rtk git push", "git pushx", "echo git push"]],
  [PUSH, "ask", ["rm -rf ~", "touch .git/a"]],
  [PUSH, "unsure", ["flock f git push", "git push 'open"]],
  [SECRETS, "deny", ["cat sub/.env", "cd a && cat ../.env", "ls secrets", "rtk read < .env", "cat ~/.ssh/id"]],
  [SECRETS, "allow", ["grep .env notes.txt", "rtk read .env", "find . -name .env", "cat .envrc", "cat /etc/hosts"]],
  [SECRETS, "unsure", ["cat /somewhere/.env", "cat .env $A"]],
  [MAKE, "allow", ["CI=1 nice -n 5 make test", "npm x a b", "cargo", "go vet 2>&1", "make test | wc -l", "docker ps"]],
  [MAKE, "ask", ["A=1 make test", "env make test", "npm x a", "cargox", "go vet a", "make test && git push"]],
  [MAKE, "unsure", ["SHOP=1 make test", "cat /srv/shop/a", "grep --made-up a", 'make test "$HOME"']],
  [FILES, "allow", ["cat /etc/hosts", "make > out/a"]],
  [FILES, "deny", ["make > locked", "touch locked"]],
  [{}, "allow", ["git log -n 3 --oneline", "grep -rn -A5 a src", "sed -n 1,5p a", "ls *.ts\npwd", "node --version"]],
  [{}, "ask", ["git log -n3", "git branch a", "sed s/a/b/ a", "rg a *.ts", "grep 'a$' b", "time ls", "constructor"]],
])("under %j the model says %s of %j", async (rules, permission, commands) => {
  for (const command of commands) expect(await rulingOf(rules, command), command).toBe(permission);
});

const TOOLS = { allow: ["cat", "find", "git", "make", "rm", "source"].map((name) => `Bash(${name} *)`) };

test.each([
  ["cat /etc/hostname", "outside-project", "the path /etc/hostname is outside the project"],
  ["cat ~/notes", "outside-project", "the path ~/notes is outside the project"],
  ["git -C /srv diff a", "outside-project", "the path /srv/a is outside the project"],
  ["rm *.log", "unclear-path", "which files *.log names"],
  ["rm .git/config", "protected-path", "protects .git/config"],
  ["rm -rf /home", "critical-removal", "removing /home"],
  ["make > log", "redirect", "writes to log"],
  ["find . -delete", "risky-option", "find -delete"],
  ["source a", "runs-code", "what source runs"],
  ["cd sub && git status", "changed-folder", "git runs after a change of folder"],
  ["make &", "background", "background"],
  ["(make)", "shell-syntax", "subshell"],
  ["npm test", undefined, "no allow rule matches this npm command"],
])("%s prompts by the guard %s, unless a hook allows it", async (command, guard, why) => {
  const judge = await judgeUnder(TOOLS, { mode: "default", ...FOLDERS });
  expect(judge(command)).toEqual({ permission: "ask", guard, why: expect.stringContaining(why) });
  expect(judge(command, "allow").permission).toBe(guard === "background" ? "unsure" : "allow");
});

test("an allowed call names its allow rules, or says that it needs none", async () => {
  const judge = await judgeUnder(TOOLS, { mode: "default", ...FOLDERS, additionalDirectories: ["/srv"] });
  const rulesFor = (command) => judge(command).allowedBy.map(({ text }) => text);
  expect(rulesFor("make a && make b | cat /home/a/shop/c /srv/d | wc")).toEqual(["Bash(make *)", "Bash(cat *)"]);
  expect(judge("ls")).toEqual({ permission: "allow", allowedBy: [], why: "ls only reads, so it needs no rule" });
});

const SANDBOX = { autoAllow: true, excludedCommands: ["docker *"] };

test.each([
  [{ mode: "default" }, ["ask", "ask", "ask", "ask"]],
  [{ mode: "acceptEdits" }, ["ask", "ask", "allow", "ask"]],
  [{ mode: "plan" }, ["ask", "unsure", "unsure", "unsure"]],
  [{ mode: "auto" }, ["ask", "allow", "allow", "allow"]],
  [{ mode: "dontAsk" }, ["deny", "deny", "deny", "deny"]],
  [{ mode: "bypassPermissions" }, ["ask", "allow", "allow", "allow"]],
  [{ mode: "default", sandbox: SANDBOX }, ["ask", "allow", "allow", "ask"]],
  [{ mode: "default", sandbox: { ...SANDBOX, autoAllow: false } }, ["ask", "ask", "ask", "ask"]],
])("with %j, a push under an ask rule, its rewrite, a mkdir and a build are %j", async (setting, expected) => {
  const judge = await judgeUnder({ ask: ["Bash(git push *)"] }, setting);
  const commands = ["git push", "rtk git push", "mkdir a", "docker build ."];
  expect(commands.map((command) => judge(command).permission)).toEqual(expected);
});

test("a carve-out reaches only earlier rules of its file, and `/` starts at the rule's anchor", async () => {
  const classify = await loadClassifier();
  const read = (file, deny) => claudeCode.read(settings({ deny }), file);
  const rules = [
    ...read("project", ["Read(*.pem)", "Read(!ok.pem)", "Read(!a.key)", "Read(!late)", "Read(late)", "Read(/p)"]),
    ...read("user", ["Read(*.key)", "Read(/u)"]).map((rule) => ({ ...rule, anchor: "/home/a/.claude" })),
  ];
  const judge = claudeCode.judge(rules, classify, { mode: "bypassPermissions", ...FOLDERS });
  const paths = ["a.pem", "sub/ok.pem", "a.key", "late", "p", "sub/p", "u", "~/.claude/u"];
  const denied = paths.filter((path) => judge(classify(`cat ${path}`), null).permission === "deny");
  expect(denied).toEqual(["a.pem", "a.key", "late", "p", "~/.claude/u"]);
});

test("any text gets a ruling with a reason, under any rule on a file", async () => {
  const classify = await loadClassifier();
  const text = textOfPieces([
    "cat ",
    "cd ",
    "grep ",
    "-",
    "--",
    "constructor",
    "/",
    "..",
    "*",
    "[",
    "!",
    "~",
    "'",
    "$(",
    ")",
    ";",
  ]);
  fc.assert(
    fc.property(text, text, fc.constantFrom(...PERMISSION_MODES), (command, pattern, mode) => {
      const rules = claudeCode.read(settings({ deny: [`Read(${pattern})`] }), "rules");
      expect(claudeCode.judge(rules, classify, { mode })(classify(command), null).why).toMatch(/\w/);
    }),
    { numRuns: 1000, seed: 1 },
  );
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
