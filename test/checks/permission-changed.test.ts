import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { settings } from "../hosts/rules/support.js";
import { cli, folder } from "../support/index.js";

const GAP = { allow: ["Bash(rtk *)"], deny: ["Bash(git push *)"] };
const TWIN = "Bash(rtk git push *)";
const RULES = ["--permissions", "s.json"];

const project = (rules) => folder({ "s.json": settings(rules) });
async function json(cwd, ...args) {
  const { stdout, exitCode } = await cli([...args, "--json"], { cwd });
  return { exitCode, ...JSON.parse(stdout) };
}

test("with no files, test finds the gap in a rule, names its twin, and passes once that is added", async () => {
  const { exitCode, stdout } = await cli(["test", "--rtk", "0.50.0", ...RULES], { cwd: project(GAP) });
  expect(exitCode).toBe(1);
  expect(stdout).toContain("s.json:7: error: permission-changed [past-deny-git-push]");
  expect(stdout).toMatch(/Next: Add .*"Bash\(rtk git push \*\)".* to permissions.deny in s.json/);
  const { remedies } = await json(project(GAP), "test", "--rtk", "0.50.0", ...RULES);
  const twins = remedies.map(({ text }) => text);
  expect(twins).toContain(TWIN);

  const mended = await json(project({ ...GAP, deny: [...GAP.deny, ...twins] }), "test", "--rtk", "0.50.0", ...RULES);
  expect([mended.exitCode, mended.remedies]).toEqual([0, []]);
  const witnesses = mended.results.filter(({ source }) => source.file === "s.json").map(({ command }) => command);
  expect(witnesses).toEqual(expect.arrayContaining(["git push", "nohup git push", "A=1 git push", "yadm push"]));
});

test("gate shows a release that closes a gap, and fails on one that opens it", async () => {
  const cwd = project(GAP);
  const wrapped = ({ permissions }) => permissions.find(({ command }) => command === "timeout 5 git push");
  expect(wrapped(await json(cwd, "gate", "--from", "1.0.1", "--rtk", "1.1.0", ...RULES))).toMatchObject({
    change: "closed",
    before: { typed: "deny", rewritten: "allow" },
    after: { typed: "deny", rewritten: "deny" },
  });
  await cli(["gate", "--update", "--rtk", "1.1.0", ...RULES], { cwd });
  const back = await json(cwd, "gate", "--rtk", "1.0.1", ...RULES);
  expect([back.exitCode, wrapped(back).change, back.remedies[0].text]).toEqual([1, "opened", TWIN]);
});

test("editing the rules leaves the lock as good as it was", async () => {
  const cwd = project(GAP);
  await cli(["init", "--rtk", "1.1.0", ...RULES], { cwd });
  expect(readFileSync(join(cwd, "rtk-conform.toml"), "utf8")).toContain('permissions = [ "s.json" ]');
  writeFileSync(join(cwd, "s.json"), settings({ allow: ["Bash"], deny: ["Bash(ls *)"], ask: ["Bash(cargo test *)"] }));
  const { exitCode, changes, permissions } = await json(cwd, "gate");
  expect([exitCode, changes]).toEqual([0, []]);
  expect(permissions).toContainEqual(expect.objectContaining({ command: "cargo test", change: "open" }));
});

test.each([
  [{ allow: ["Bash"], ask: ["Bash(git push:*)"] }, "git push", "rule", "Bash(rtk git push:*)"],
  [{ allow: ["Bash"], ask: ["Bash(cat *)"] }, "cat a", "exclude", String.raw`^.*\bcat\b`],
  [{ allow: ["Bash"], ask: ["Bash(npm run lint)"] }, "npm run lint", "exclude", String.raw`^.*\bnpm\s+run\s+lint\b`],
  [{ allow: ["Bash(cat *)"], deny: ["Read(./id_rsa)"] }, "cat id_rsa", "exclude", String.raw`^(?i).*\bid_rsa\b`],
  [{ allow: ["Bash(git commit)"] }, "git commit -m a", "exclude", "git commit"],
])("under %j, %j is mended by the %s %j", async (rules, command, kind, text) => {
  const { exitCode, remedies } = await json(project(rules), "check", "--rtk", "0.50.0", ...RULES, command);
  const forRules = remedies.filter(({ causes }) => !causes.includes("package-script"));
  expect([exitCode, forRules]).toMatchObject([1, [{ kind, text }]]);
});

test("two rules with the same words have two causes, and the plain one keeps its name", async () => {
  const cwd = project({ allow: ["Bash"], ask: ["Bash(git branch -D *)", "Bash(git branch -d *)"] });
  writeFileSync(join(cwd, "rtk-conform.toml"), '[known]\npast-ask-git-branch-d = "it loses nothing"\n');
  const exitOf = async (command) => (await json(cwd, "check", "--rtk", "0.50.0", ...RULES, command)).exitCode;
  expect([await exitOf("git branch -d a"), await exitOf("git branch -D a")]).toEqual([0, 1]);
});

test("of a key that stands twice the last is read, as by the host", async () => {
  const cwd = folder({
    "s.json": '{"permissions": {"ask": []},\n"permissions": {"allow": ["Bash"], "ask": [],\n"ask": ["Bash(ls *)"]}}',
  });
  const { results } = await json(cwd, "check", "--rtk", "0.50.0", ...RULES, "ls");
  expect(results[0].permission).toEqual({
    typed: "ask",
    rewritten: "allow",
    why: { typed: expect.stringContaining("Bash(ls *)"), rewritten: expect.stringContaining("Bash") },
  });
});

test("an accepted cause is not called fixed by a run that did not look for it", async () => {
  const known = ["past-ask-git-push", "grep-not-called", "hook-missing", "false-pair", "yadm"].map(
    (cause) => `${cause} = "a"\n`,
  );
  const cwd = folder({
    "rtk-conform.toml": `[known]\n${known.join("")}`,
    "a.sh": "### a\ngit push\n#> known past-ask-git-push: a\n",
  });
  expect((await json(cwd, "test", "--rtk", "0.50.0", "a.sh")).fixed).toEqual([{ cause: "yadm", source: null }]);
});

test("the reason for a silent hook is the rule, with its file and line", async () => {
  const { exitCode, results, explanation } = await json(
    project(GAP),
    "check",
    "--rtk",
    "0.50.0",
    ...RULES,
    "ls && git push",
  );
  expect([exitCode, results[0].predicted]).toEqual([0, { kind: "unchanged" }]);
  expect(explanation.segments[0].reasons[0].message).toContain("Bash(git push *), at s.json:7");
});

test("Codex's rules choose its hook, and get their twin in its own syntax", async () => {
  const cwd = folder({ "a.rules": '\nprefix_rule(pattern = ["git", ["push", "pull"]], decision = "prompt")' });
  const { exitCode, rtk, remedies } = await json(cwd, "test", "--rtk", "0.50.0", "--permissions", "a.rules");
  expect([exitCode, rtk.agent]).toEqual([1, "codex"]);
  expect(remedies.map(({ text }) => text)).toEqual([
    'prefix_rule(pattern = ["rtk", "git", ["push", "pull"]], decision = "prompt")',
    'prefix_rule(pattern = ["rtk", ["err", "test", "summary", "lint", "run", "proxy"], "git", ["push", "pull"]], decision = "prompt")',
  ]);
});

test.each([
  ["s.json", '{"permissions": {\n"deny": ["Bash(ls)",]}}', "s.json:2: not valid JSON"],
  ["s.json", '{"permissions": {"deny": "Bash(ls)"}}', "permissions.deny"],
  ["s.json", "[]", "must be an object"],
  ["s.json", Buffer.from("\ufeff{}", "utf16le"), "not UTF-8"],
  ["a.rules", '\nprefix_rule(pattern = ["a"], decision = "no")', "a.rules:2"],
  ["a.rules", "\n\nfor a in b:\n  pass", 'a.rules:3: cannot read "for"'],
  ["a.rules", 'prefix_rule(pattern = ["a"', "the end of the file"],
])("%s that holds %j is refused", async (name, text, cause) => {
  const { exitCode, stderr } = await cli(["check", "--rtk", "0.50.0", "--permissions", name, "ls"], {
    cwd: folder({ [name]: text }),
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test("a misspelt rule is a warning", async () => {
  const cwd = project({ deny: ["bash(ls *)", "Bash(ls *", "BashOutput", "Bash(du *)"] });
  const { stderr } = await cli(["check", "--rtk", "0.50.0", ...RULES, "ls"], { cwd });
  expect(stderr.match(/warning: s.json:\d/g)).toEqual(["warning: s.json:4", "warning: s.json:5"]);
});

test("a wide rule that leaves RTK nothing to rewrite is named", async () => {
  const cwd = project({ deny: ["Bash(*)"] });
  const { exitCode, stderr } = await cli(["check", "--rtk", "0.50.0", ...RULES, "ls"], { cwd });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("s.json excludes them all")]);
});
