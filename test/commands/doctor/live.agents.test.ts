// Holds `doctor`, with and without --live, to what real Claude Code and Codex do in the same set-up.

import { chmodSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/digest.js";
import { scriptedClaudeEnv, serveScript } from "../../../src/hosts/scripted-server.js";
import { findBinary } from "../../../src/rtk/binary.js";
import { hookOf } from "../../subjects/project/machine.js";
import { BIN, folder, ROOT } from "../../support/index.js";

const AGENTS = { claude: process.env.TEST_CLAUDE_CODE, codex: process.env.TEST_CODEX };
const [USER, SHARED, LOCAL] = [
  "home/.claude/settings.json",
  "app/.claude/settings.json",
  "app/.claude/settings.local.json",
];
const [MANAGED, REQUIREMENTS] = ["etc/claude-code/managed-settings.json", "etc/codex/requirements.toml"];
const HOOK = hookOf("rtk hook claude");
const PLUGIN = {
  "home/.claude/skills/rtk/.claude-plugin/plugin.json": { name: "rtk" },
  "home/.claude/skills/rtk/hooks/hooks.json": HOOK,
};
const TRUSTED = { "home/.claude.json": { projects: { "<root>/app": { hasTrustDialogAccepted: true } } } };

const CODEX_HOOK = { async: false, command: "rtk hook codex", timeout: 600, type: "command" };
const digest = sha256(JSON.stringify({ event_name: "pre_tool_use", hooks: [CODEX_HOOK], matcher: "Bash" }));
const codexWith = (config = "", more = {}) => ({
  "home/.codex/hooks.json": { ...hookOf("rtk hook codex"), ...more },
  "home/.codex/config.toml": `allow_login_shell = false\n${config}\n[hooks.state."<root>/home/.codex/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:${digest}"\n`,
});

/** A machine of its own: a home, a project, and an /etc. `start` runs a program in it. */
async function machineWith(files, agents = AGENTS) {
  const root = realpathSync(
    folder({ "app/.git/HEAD": "", "app/pear.txt": "", "etc/passwd": readFileSync("/etc/passwd") }),
  );
  for (const [name, content] of Object.entries({ "bin/.keep": "", "home/.keep": "", ...files })) {
    const text = (typeof content === "string" ? content : JSON.stringify(content, null, 2)).replaceAll("<root>", root);
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
    if (text.startsWith("#!")) chmodSync(join(root, name), 0o755);
  }
  for (const [name, path] of Object.entries({ ...agents, rtk: (await findBinary("0.50.0")).path }))
    symlinkSync(path, join(root, "bin", name));
  const start = (args, env) =>
    execa("unshare", ["--mount", "sh", "-c", `mount --bind ${root}/etc /etc && exec "$@"`, "sh", ...args], {
      cwd: join(root, "app"),
      env: {
        HOME: join(root, "home"),
        PATH: `${root}/bin:/usr/bin:/bin`,
        XDG_CACHE_HOME: join(ROOT, ".cache"),
        ...env,
      },
      extendEnv: false,
      reject: false,
      input: "",
    });
  const doctor = async (...flags) =>
    JSON.parse((await start([process.execPath, BIN, "doctor", "--json", ...flags])).stdout);
  const contents = () =>
    globSync(["home/**/*.{json,jsonl,toml}", "app/**"], { cwd: root, dot: true })
      .sort()
      .map((name) => [name, readFileSync(join(root, name), "utf8")]);
  return { root, start, doctor, contents };
}

/** Starts the agent as its user would, with nothing of ours but the model, and gives what `ls -l` printed. */
async function printedBy(agent, { start }) {
  const call =
    agent === "claude"
      ? { tool: "Bash", input: { command: "ls -l" } }
      : { tool: "exec_command", input: { cmd: "ls -l" } };
  const server = await serveScript(({ turn, tools }) => (turn === 0 && tools.length > 0 ? call : "Done."));
  const provider = `model_providers.a={name="a",base_url="${server.url}/v1"}`;
  const args = {
    claude: ["-p", "Go.", "--permission-mode", "default", "--allowedTools", "Bash"],
    codex: ["exec", "--skip-git-repo-check", "-m", "a", "-c", "model_provider=a", "-c", provider, "Go."],
  };
  await start([agent, ...args[agent]], scriptedClaudeEnv(server.url)).finally(server.close);
  return server.requests.at(-1)?.result;
}

const isDead = ({ findings }) => findings.some(({ cause }) => cause === "hook-dead");

const DEAD = [
  ["claude", "a wrong value of a known key", { [USER]: { ...HOOK, cleanupPeriodDays: "30" } }],
  ["claude", "a hook's timeout in quotes", { [USER]: hookOf("rtk hook claude", "Bash", { timeout: "5" }) }],
  ["claude", "PowerShell as the hook's shell", { [USER]: hookOf("rtk hook claude", "Bash", { shell: "powershell" }) }],
  ["claude", "a PATH without rtk", { [USER]: { ...HOOK, env: { PATH: "/usr/bin:/bin" } } }],
  ["claude", "CLAUDE_CODE_SIMPLE", { [USER]: { ...HOOK, env: { CLAUDE_CODE_SIMPLE: "1" } } }],
  ["claude", "hooks only from plugins", { [USER]: HOOK, [MANAGED]: { strictPluginOnlyCustomization: ["hooks"] } }],
  ["claude", "a plugin under managed hooks only", { ...PLUGIN, [MANAGED]: { allowManagedHooksOnly: true } }],
  [
    "claude",
    "hooks that only the shared file switches on",
    { ...TRUSTED, [USER]: { ...HOOK, disableAllHooks: true }, [SHARED]: { disableAllHooks: false } },
  ],
  ["codex", "managed hooks only", { ...codexWith(), [REQUIREMENTS]: "allow_managed_hooks_only = true\n" }],
  ["codex", "hooks off by requirement", { ...codexWith(), [REQUIREMENTS]: "[features]\nhooks = false\n" }],
  ["codex", "the older switch", codexWith("[features]\ncodex_hooks = false")],
  ["codex", "an unknown key in hooks.json", codexWith("", { version: 1 })],
].map((row) => [...row, false]);

const SOUND = [
  ["claude", "RTK's own hook", { [USER]: HOOK }],
  ["claude", "a plugin's hook", PLUGIN],
  ["claude", "a trusted project's hook", { ...TRUSTED, [SHARED]: HOOK }],
  [
    "claude",
    "hooks that the local file switches on",
    { ...TRUSTED, [USER]: { ...HOOK, disableAllHooks: true }, [LOCAL]: { disableAllHooks: false } },
  ],
  [
    "claude",
    "a script around RTK",
    { [USER]: hookOf("~/rtk.sh"), "home/rtk.sh": "#!/bin/sh\ncat | rtk hook claude\n" },
  ],
  ["codex", "a trusted hook", codexWith()],
].map((row) => [...row, true]);

test.each([...DEAD, ...SOUND])("with %s and %s, doctor agrees with the real agent", async (agent, _, files, works) => {
  const machine = await machineWith(files);
  const before = machine.contents();
  const [plain, live] = await Promise.all([machine.doctor(), machine.doctor("--live")]);
  expect(machine.contents(), "nothing is left behind").toEqual(before);
  const printed = await printedBy(agent, machine);
  expect([printed, printed?.includes("-rw")]).toEqual([expect.stringContaining("pear.txt"), !works]);
  expect(live.live).toMatchObject([{ agent, state: works ? "rewritten" : "dead" }]);
  expect([isDead(plain), isDead(live)]).toEqual([!works, !works]);
});

test("a script that only seems to call RTK is found dead by --live alone", async () => {
  const script = "#!/bin/sh\ncat | rtk hook claude | head -c 5\n";
  const { doctor } = await machineWith({ [USER]: hookOf("~/rtk.sh"), "home/rtk.sh": script });
  expect([isDead(await doctor()), isDead(await doctor("--live"))]).toEqual([false, true]);
});

test("an untrusted project's hooks do not run", async () => {
  const starting = { hooks: { SessionStart: [{ hooks: [{ type: "command", command: ": > ran" }] }] } };
  const { doctor, contents } = await machineWith({ [USER]: HOOK, [SHARED]: starting });
  expect((await doctor("--live")).live).toEqual([{ agent: "claude", state: "rewritten", isUntrusted: true }]);
  expect(contents().map(([name]) => name)).not.toContain("app/ran");
});

test.each([
  [{ ...HOOK, env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:9" } }, AGENTS, "sets ANTHROPIC_BASE_URL"],
  [{ ...HOOK, permissions: { deny: ["Bash(wc *)", "Bash(ls *)"] } }, AGENTS, "keeps RTK from both"],
  [{ ...HOOK, permissions: { ask: ["Bash"] } }, AGENTS, "did not run our command"],
  [HOOK, {}, "no claude is on PATH"],
])("under %j, the hook is not checked, and the reason is given", async (settings, agents, why) => {
  const report = await (await machineWith({ [USER]: settings }, agents)).doctor("--live");
  expect([isDead(report), report.notChecked.map((one) => one.why)]).toEqual([
    false,
    expect.arrayContaining([expect.stringContaining(why)]),
  ]);
});

test("a rule of Codex's administrator is judged, and gets its twin in the project", async () => {
  const rules =
    '[rules]\nprefix_rules = [{ pattern = [{ token = "ls" }], decision = "forbidden", justification = "no" }]\n';
  const machine = await machineWith({ ...codexWith(), [REQUIREMENTS]: rules });
  expect(await printedBy("codex", machine)).toContain("pear.txt");
  const { findings, remedies } = await machine.doctor();
  expect(findings).toContainEqual(expect.objectContaining({ cause: "past-deny-ls", severity: "error" }));
  expect(remedies).toContainEqual(expect.objectContaining({ kind: "rule", file: ".codex/rules/rtk.rules" }));
});

const { top } = JSON.parse(readFileSync(join(ROOT, "reports/claude-settings.json"), "utf8"));

test.each(Object.keys(top).filter((_, at) => at % 30 === 7))(
  "a wrong %s makes real Claude Code skip the file",
  async (key) => {
    const value = top[key].refused.includes("number") ? 1000 : "no such value";
    const machine = await machineWith({ [USER]: { ...HOOK, [key]: value } });
    expect(await printedBy("claude", machine)).toContain("-rw");
    expect((await machine.doctor()).findings[0]).toMatchObject({
      cause: "dropped-file",
      message: expect.stringContaining(key),
    });
  },
);
