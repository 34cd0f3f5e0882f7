import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOME_CONFIG, HOOK, json, machine, rulesFile } from "../../support/machine.js";
import { outcomes } from "./remedy-rule.support.js";

const withRtk = async (user, commands) =>
  Object.fromEntries(
    (await outcomes(user, commands, { rtk: "0.50.0" })).map(({ command, rewritten }) => [command, rewritten]),
  );
const rulesOf = (user) => JSON.parse(user.read("app/.claude/settings.json")).permissions;
const errorsIn = ({ findings }) => findings.filter(({ severity }) => severity === "error").map(({ cause }) => cause);

test.each([
  [
    { allow: ["Bash(cat *)"], deny: ["Read(./.env)", "Bash(rtk read *id_rsa*)"] },
    { "cat keys/id_rsa": "deny", "cat .env": "deny", "cat notes.txt": "allow" },
  ],
  [
    { allow: ["Bash(rtk *)"], deny: ['Bash(cat "my secrets.txt")'] },
    { 'time cat "my secrets.txt"': "deny", "cat notes.txt": "allow", 'head -3 "my secrets.txt"': "allow" },
  ],
  [
    { allow: ["Bash"], deny: ["Read(./.env)", "Read(./secrets/**)", "Read(**/.kube/**)", "Read(**/*.log)"] },
    {
      ...{ "jq . .env": "deny", "diff .env x": "deny", "head -3 web/.env": "deny", "grep -r key secrets": "deny" },
      ...{ "grep -rn process.env src": "allow", "cat .env.example": "allow", "cat src/secrets.py": "allow" },
      ...{ "grep -rn app.kubernetes.io/name k8s/": "allow", "grep -rn console.log src": "allow", "cat a.LOG": "deny" },
      'git commit -m "ignore .env in git"': "allow",
    },
  ],
  [
    { allow: ["Bash"], deny: ["Read(cert[0-9].crt)", "Read(*.[pP][eE][mM])"] },
    { "cat cert7.crt": "deny", "cat a.PEM": "deny", "cat a.txt": "allow" },
  ],
  [
    { allow: ["Bash"], ask: ["Bash(pnpm dlx *)"] },
    { "pnpm dlx prisma migrate": "ask", "npx prisma migrate": "allow" },
  ],
  [
    { allow: ["Bash"], ask: ["Bash(pnpm *)"] },
    { "pnpm exec tsc": "ask", "pnpm install": "ask", tsc: "allow" },
  ],
  [
    { allow: ["Bash"], ask: ["Bash(pytest *)"] },
    { "pytest -q": "ask", "python -m pytest -q": "allow" },
  ],
])("--write under %j gives %j", async (rules, expected) => {
  const user = await machine(rulesFile(rules));
  expect((await user.run("doctor", "--write")).exitCode).toBe(0);
  expect(await withRtk(user, Object.keys(expected))).toEqual(expected);
});

test("rules on .env and .env.* share one exclusion", async () => {
  const user = await machine(rulesFile({ allow: ["Bash"], deny: ["Read(./.env.*)", "Read(./.env)"] }));
  const { remedies } = await user.report("doctor", "--write");
  expect(remedies.filter(({ kind }) => kind === "exclude")).toHaveLength(1);
  expect(Object.values(await withRtk(user, ["cat .env", "cat .env.local"]))).toEqual(["deny", "deny"]);
});

test("a rule that no made-up path matches is named, and one from the user's own folder is tried", async () => {
  const permissions = { deny: ["Read(a\\*b)", "Read(/keys/**)"], defaultMode: "default" };
  const report = await (await machine({ "home/.claude/settings.json": json({ ...HOOK, permissions }) })).report(
    "doctor",
  );
  expect(report.notChecked.map(({ what }) => what)).toEqual(["the rule Read(a\\*b)"]);
  expect(errorsIn(report)).toContain("past-deny-read-keys");
});

test.each([
  [{ deny: ["Read(./config/*)"] }, "cd config && cat db.yml", { text: "cat", optional: true }],
  [
    { allow: ["Bash(rtk *)"], deny: ["Bash(git push *)"] },
    "rtk -v run -c 'git push'",
    { text: "Bash(rtk -v run -c *)" },
  ],
])("under %j, even %j has a remedy", async (rules, command, remedy) => {
  expect((await (await machine(rulesFile(rules))).report("check", "--here", command)).remedies).toMatchObject([remedy]);
});

test("where the instructions order the prefix, a typed prefix gets past no rule after --write", async () => {
  const files = {
    ...rulesFile({ deny: ["Bash(terraform destroy *)"] }),
    "app/CLAUDE.md": "Run all as `rtk <command>`.\n",
  };
  const user = await machine(files, { rtk: "1.1.0" });
  const check = async () => (await user.report("check", "--here", "rtk terraform destroy -auto-approve")).results[0];
  expect(errorsIn(await check())).toEqual(["past-deny-terraform-destroy"]);
  await user.run("doctor", "--write");
  expect(await check()).toMatchObject({ permission: { rewritten: "deny" }, findings: [] });
});

test("no word of a private rule is written into the project's settings", async () => {
  const user = await machine({
    ...rulesFile({ deny: ["Read(./.env)"] }),
    "home/.claude/settings.json": json({ ...HOOK, permissions: { deny: ["Bash(mydiary *)"] } }),
  });
  expect((await user.run("doctor", "--write")).exitCode).toBe(0);
  expect(user.read("home/.claude/settings.json")).toContain("rtk lint mydiary");
  expect(user.read("app/.claude/settings.json")).not.toContain("mydiary");
});

test("the rules are tried on the installed release too, where the project pins another", async () => {
  const files = {
    ...rulesFile({ deny: ["Bash(git push *)"], defaultMode: "default" }),
    "app/rtk-conform.toml": 'rtk = "1.1.0"',
  };
  const commandsPast = async (rtk) =>
    (await (await machine(files, { rtk })).report("doctor")).results.flatMap((one) =>
      errorsIn(one).length > 0 ? one.command : [],
    );
  expect(await commandsPast("1.1.0")).not.toContain("timeout 5 git push");
  expect(await commandsPast("0.50.0")).toContain("timeout 5 git push");
});

test("the word rtk in a command or in a rule's path is no prefix", async () => {
  const user = await machine(rulesFile({ allow: ["Bash"], deny: ["Read(./rtk/**)"] }));
  const { remedies } = await user.report("check", "--here", "grep rtk rtk/key");
  expect(remedies).toMatchObject([{ kind: "exclude" }]);
  expect(errorsIn(await user.report("doctor"))).toContain("past-rules-by-runner");
});

test("no exclusion is offered that takes a file out from under a rule on the rewrite", async () => {
  const user = await machine(rulesFile({ allow: ["Bash"], ask: ["Bash(cat *)"], deny: ["Bash(rtk read *id_rsa*)"] }));
  expect((await user.run("doctor", "--write")).stdout).toContain("no harmless remedy was found for past-ask-cat");
  expect(await withRtk(user, ["cat keys/id_rsa", "head -3 a"])).toEqual({
    "cat keys/id_rsa": "deny",
    "head -3 a": "allow",
  });
});

test("each of 200 rules gets its twin, and each runner one rule", async () => {
  const ask = Array.from({ length: 200 }, (_, n) => `Bash(git push remote${n} *)`);
  const user = await machine(rulesFile({ allow: ["Bash(rtk *)"], ask }));
  expect((await user.run("doctor", "--write")).exitCode).toBe(0);
  const others = rulesOf(user).ask.filter((rule) => !rule.includes("git push"));
  expect(rulesOf(user).ask).toHaveLength(400 + others.length);
  expect(others.sort()).toEqual(
    ["err", "lint git", "proxy", "run", "summary", "test"].map((one) => `Bash(rtk ${one} *)`),
  );
  expect(existsSync(join(user.root, HOME_CONFIG))).toBe(false);
});

test("an exclusion is for the subcommand at fault, and not for an option ahead of it", async () => {
  const user = await machine({}, { rtk: "0.40.0" });
  const { remedies } = await user.report("check", "--run-probes", "git -C /srv/app status");
  const excluded = ["git -C /srv/app status", "git status", "git -C /srv/app log"].map((command) =>
    new RegExp(remedies[0].text).test(command),
  );
  expect(excluded).toEqual([true, true, false]);
});

test("each remedy has its id, scope and cost, and --only applies just that one", async () => {
  const user = await machine({
    ...rulesFile({ allow: ["Bash"], ask: ["Bash(git push *)"] }),
    "app/package.json": json({ scripts: { lint: "biome check" } }),
    "app/rtk-conform.toml": '[known]\npast-rules-by-runner = "tested below"\n',
  });
  const { remedies } = await user.report("doctor");
  const [twin, exclusion] = ["rule", "exclude"].map((kind) => remedies.find((one) => one.kind === kind));
  expect([twin.scope, twin.cost > 0, exclusion.scope, exclusion.cost]).toEqual(["project", true, "user", 0]);
  const { stdout, exitCode } = await user.run("doctor", "--write", "--only", exclusion.id);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("To undo the change outside this project, delete")]);
  expect((await user.report("doctor")).remedies.map(({ id }) => id)).toEqual([twin.id]);
  expect((await user.report("doctor", "--only", "past-ask-git-push")).remedies.map(({ id }) => id)).toEqual([twin.id]);
  expect((await user.run("doctor", "--only", "none")).stderr).toContain("no remedy has that id");
});

test("a lost allow and a lifted guard are warnings, whose remedies wait for --only and allow nothing new", async () => {
  const user = await machine(rulesFile({ allow: ["Bash(cat *)", "Bash(find *)"] }));
  const { findings, remedies } = await user.report("doctor");
  expect(findings.map(({ severity, cause }) => `${severity} ${cause}`)).toEqual(
    expect.arrayContaining(["warning allow-becomes-ask", "warning allowed-by-rtk"]),
  );
  expect((await user.run("doctor", "--verbose")).stdout).toMatch(/0 of these \d+ would still prompt/);
  expect((await user.report("doctor", "--write")).written).toEqual([]);
  const after = await user.report("doctor", "--write", ...remedies.flatMap(({ id }) => ["--only", id]));
  expect(after.findings.filter(({ kind }) => kind === "permission-changed")).toEqual([]);
  const guarded = [
    "cat /etc/hostname",
    "find . -delete",
    "git branch -D a",
    "git log -1 --output=.bashrc",
    "tree -o a",
  ];
  const { "git status -s": free, ...rest } = await withRtk(user, ["git status -s", ...guarded]);
  expect([free, Object.values(rest).includes("allow")]).toEqual(["allow", false]);
});

test("an allow rule on rtk is named, and neither a typed prefix nor a runner gets past a deny rule", async () => {
  const user = await machine(rulesFile({ allow: ["Bash(rtk *)"], deny: ["Bash(git push *)", "Bash(rm -rf *)"] }));
  const { findings } = await user.report("doctor", "--write");
  expect(findings).toContainEqual(
    expect.objectContaining({
      kind: "set-up",
      cause: "rtk-allowed",
      source: { file: ".claude/settings.json", line: 4 },
    }),
  );
  const denied = ["rtk git push a", "rtk rm -rf a", "rtk proxy git push a", "rtk err rm -rf a", "rtk lint git push"];
  expect(Object.values(await withRtk(user, [...denied, "rtk proxy git log"]))).toEqual([
    ...denied.map(() => "deny"),
    "allow",
  ]);
});

test("a project with 20 Read rules gets a report of at most 60 lines", async () => {
  const paths = [
    ".env",
    ".env.*",
    "secrets/**",
    "*.pem",
    "id_rsa",
    ...Array.from({ length: 15 }, (_, n) => `k${n}.json`),
  ];
  const user = await machine(rulesFile({ allow: ["Bash(rtk *)"], deny: paths.map((path) => `Read(./${path})`) }));
  const { stdout, exitCode } = await user.run("doctor");
  expect([exitCode, stdout.split("\n").length <= 60]).toEqual([1, true]);
});

const TWINNED = { deny: ["Bash(git push *)", "Bash(rtk git push *)"] };

test.each([
  [{ ...TWINNED, allow: ["Bash(rtk *)"] }, "rtk bypass git push origin main", true],
  [{ ...TWINNED, allow: ["Bash(rtk *)"] }, "cd a && rtk -v run -c 'git push'", true],
  [{ ...TWINNED, defaultMode: "bypassPermissions" }, "rtk err git push", true],
  [{ allow: ["Bash(rtk *)"], deny: ["Read(./.env)"] }, "rtk proxy cat .env", true],
  [{ allow: ["Bash(rtk *)"], deny: ["Bash(rtk proxy *)"] }, "rtk bypass ls", true],
  [{ ...TWINNED, defaultMode: "default" }, "rtk bypass git push", false],
  [{ ...TWINNED, allow: ["Bash(rtk *)"] }, "rtk grep git push", false],
])("under %j, whether %j is past a rule by a runner is %s", async (rules, command, isPast) => {
  const user = await machine(rulesFile(rules), { rtk: "1.1.0" });
  const { results } = await user.report("check", "--permissions", ".claude/settings.json", command);
  expect(errorsIn(results[0])).toEqual(isPast ? ["past-rules-by-runner"] : []);
});

test("a rule on rtk proxy gets rtk bypass beside it, and the gate calls the upgrade worse until then", async () => {
  const user = await machine(rulesFile({ allow: ["Bash(rtk *)"], deny: ["Bash(rtk proxy *)"] }), { rtk: "1.1.0" });
  const gate = () => user.run("gate", "--from", "0.51.0", "--permissions", ".claude/settings.json");
  expect((await gate()).stdout).toMatch(/worse +calls now get past Bash\(rtk proxy \*\)/);
  await user.run("doctor", "--write");
  expect(rulesOf(user).deny).toEqual(["Bash(rtk proxy *)", "Bash(rtk bypass *)"]);
  expect((await gate()).stdout).not.toMatch(/get past|Edit \.claude/);
});

test("the gate names each rule that a new runner gets past", async () => {
  const user = await machine(rulesFile({ allow: ["Bash(rtk *)"], deny: ["Bash(shred *)", "Bash(mkfs *)"] }));
  const { stdout } = await user.run(
    "gate",
    "--from",
    "0.51.0",
    "--rtk",
    "1.1.0",
    "--permissions",
    ".claude/settings.json",
  );
  expect(stdout.match(/worse +calls now get past.*/)[0].match(/shred|mkfs/g)).toHaveLength(2);
});

test.each([
  ["cd src && git log | head -3; ls", "cd src && RTK_DISABLED=1 git log | head -3; RTK_DISABLED=1 ls"],
  ["A=1 timeout 5 git diff\nbash -c 'ls'", "RTK_DISABLED=1 A=1 timeout 5 git diff\nRTK_DISABLED=1 bash -c 'ls'"],
  ["echo a", null],
])("the exact spelling of %j is %j", async (command, exact) => {
  const { results } = await (await machine({}, { rtk: "1.1.0" })).report("check", command);
  expect(results[0].output.exact).toBe(exact);
});

test("no exact spelling is offered that Codex would let past a rule", async () => {
  const user = await machine({ "app/a.rules": 'prefix_rule(pattern = ["git", "log"], decision = "forbidden")' });
  const exact = async (command) =>
    (await user.report("check", "--permissions", "a.rules", command)).results[0].output.exact;
  expect([await exact("git log"), await exact("git diff")]).toEqual([null, "RTK_DISABLED=1 git diff"]);
});

test("with no mode set, a gap in auto mode is an error that names the mode", async () => {
  const user = await machine(rulesFile({ ask: ["Bash(git push *)"] }));
  const [unset] = (await user.report("check", "--here", "git push")).results;
  expect(unset).toMatchObject({
    permission: { typed: "ask", rewritten: "ask" },
    findings: [{ cause: "past-ask-git-push", severity: "error", message: expect.stringContaining("auto mode") }],
  });
  expect(errorsIn(await user.report("doctor"))).toContain("past-ask-git-push");
  expect(errorsIn(await user.report("doctor", "--permission-mode", "default"))).toEqual([]);
});

test("doctor and --here judge the rules in force, whatever the config lists, and name those that they did not", async () => {
  const user = await machine({
    "home/.claude/settings.json": json({ ...HOOK, permissions: { deny: ["Read(./.env)"], defaultMode: "default" } }),
    ...rulesFile({ allow: ["Bash(make *)"] }),
    "app/rtk-conform.toml": 'permissions = [".claude/settings.json"]\n',
    "app/.codex/rules/a.rules": 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")',
  });
  const report = await user.report("doctor");
  expect(errorsIn(report)).toEqual(["past-deny-read-env"]);
  expect(report.notChecked.map(({ what }) => what)).toContain("the permission rules in .codex/rules/a.rules");
  expect(errorsIn((await user.report("check", "--here", "cat .env")).results[0])).toEqual(["past-deny-read-env"]);
  expect(errorsIn(await user.report("doctor", "--permissions", ".claude/settings.json"))).toEqual([]);
});

const LINT = { "app/package.json": json({ scripts: { lint: "biome check" } }) };

test("the team's exclusions, and no other key, are copied into the installed config, and a new one goes into both", async () => {
  const user = await machine({
    ...LINT,
    "app/rtk-conform.toml": 'rtk-config = "team.toml"\n',
    "app/team.toml": '[hooks]\nexclude_commands = ["curl"]\ntransparent_prefixes = ["ours"]\n',
    [HOME_CONFIG]: '[hooks]\nexclude_commands = ["wget"]\n',
  });
  expect(errorsIn(await user.report("doctor"))).toContain("exclusion-not-installed");
  expect((await user.run("doctor", "--write")).exitCode).toBe(0);
  expect(user.read(HOME_CONFIG)).toMatch(/^\[hooks\]\nexclude_commands = \["wget", (?=.*"curl")(?=.*lint).*\]\n$/);
  expect(user.read("app/team.toml")).toMatch(/= \["curl", "[^"]*lint[^"]*"\]\ntransparent/);
});

test("--share starts the team's list, with what the project needs and nothing of one person's", async () => {
  const user = await machine({
    ...LINT,
    "home/.claude/settings.json": json({ ...HOOK, permissions: { deny: ["Read(diary)"], defaultMode: "default" } }),
  });
  expect((await user.run("doctor", "--write")).stdout).toContain("doctor --write --share");
  await user.run("doctor", "--write", "--share");
  expect(user.read("app/rtk-conform.toml")).toBe('rtk-config = "rtk-exclusions.toml"\n');
  expect(user.read("app/rtk-exclusions.toml")).toMatch(/^\[hooks\]\nexclude_commands = \["[^"]*lint[^"]*"\]\n$/);
  rmSync(join(user.root, HOME_CONFIG));
  expect(errorsIn(await user.report("doctor"))).toContain("exclusion-not-installed");
});
