import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { AGENTS } from "../../../src/hosts/index.js";
import { registrationOf } from "../../../src/subjects/hooks/registrations.js";
import { whySwitchedOff } from "../../../src/subjects/hooks/switches.js";
import { enterMachine, hookOf } from "./machine.js";

const SETTINGS = "home/.claude/settings.json";
const HOOK = hookOf("rtk hook claude");
const SCRIPT = "home/.claude/hooks/rtk-rewrite.sh";
const BY_SCRIPT = hookOf("~/.claude/hooks/rtk-rewrite.sh");
const answer = (decision) => `jq -n '{hookSpecificOutput: {${decision} "updatedInput": {command: $new}}}'\n`;
const ALLOW = '"permissionDecision": "allow",';
const ON_FAILURE = '#!/bin/sh\nNEW=$(rtk rewrite "$CMD" 2>/dev/null) || exit 0\n';

test.each([
  HOOK,
  hookOf('"$HOME/.local/bin/rtk" hook claude'),
  hookOf("${RTK_BIN:-~/.local/bin/rtk} hook claude 2>/dev/null"),
  hookOf("command -v rtk >/dev/null && rtk hook claude || true"),
  hookOf("if [ -x /opt/rtk ]; then /opt/rtk hook claude; else exec env A=1 rtk hook claude; fi"),
  hookOf(`bash -lc 'export PATH="$HOME/bin:$PATH"; timeout 5 rtk hook claude'`),
  hookOf('"$CLAUDE_PROJECT_DIR"/.claude/wrap.sh'),
  hookOf("rtk", "Bash", { args: ["hook", "claude"] }),
  ...["", "*", "Bash|Read", "Read, Bash", "^Ba.*"].map((matcher) => hookOf("rtk hook claude", matcher)),
  { hooks: { PreToolUse: [...HOOK.hooks.PreToolUse, ...hookOf("rtk hook claude", "PowerShell").hooks.PreToolUse] } },
])("the hook %j is sound", async (settings) => {
  const wrapper = "#!/bin/sh\n# RTK is optional.\ncommand -v rtk >/dev/null || exit 0\nexec rtk hook claude\n";
  const files = { [SETTINGS]: settings, "app/.claude/wrap.sh": wrapper };
  const { examine } = await enterMachine(files, { links: ["bin/rtk", "home/.local/bin/rtk"] });
  const { causes, notChecked, lines } = await examine();
  expect([causes, notChecked]).toEqual([[], []]);
  expect(lines).toEqual([
    expect.stringMatching(/^claude: the hook at \S+settings.json:9 is registered, for \S+rtk, RTK 0.50.0\. --live/),
  ]);
});

test.each([
  [hookOf("/Users/ann/bin/rtk hook claude"), "/Users/ann/bin/rtk does not exist"],
  [hookOf("C:\\Users\\ann\\rtk.exe hook claude"), "does not exist"],
  [BY_SCRIPT, "rtk-rewrite.sh does not exist"],
  [hookOf("bash .claude/rtk-hook.sh"), "rtk-hook.sh does not exist"],
  [hookOf("rtk hook claude", "Read"), 'matcher "Read" misses'],
  [hookOf("rtk hook claude", "bash"), 'matcher "bash" misses'],
  [hookOf("rtk hook gemini"), "does not answer this agent"],
  [hookOf("rtk rewrite"), "does not answer this agent"],
  [hookOf("rtk hook claude >/dev/null"), "redirected"],
  [hookOf("sh -c 'rtk hook claude' >/dev/null"), "redirected"],
  [hookOf("rtk hook claude --loud"), "no option --loud"],
  [hookOf("rtk hook claude", "Bash", { async: true }), "background"],
  [{ hooks: { PreToolUse: [{ matcher: "Bash", command: "rtk hook claude" }] } }, 'outside a "hooks" list'],
  [{ ...HOOK, disableAllHooks: true }, "disables all hooks"],
])("the hook %j is dead, even with --rtk", async (settings, why) => {
  const { problems } = await (await enterMachine({ [SETTINGS]: settings })).examine({ rtk: "0.50.0" });
  const source = { file: expect.stringContaining(SETTINGS), line: expect.any(Number) };
  expect(problems).toMatchObject([
    { cause: "hook-dead", severity: "error", message: expect.stringContaining(why), source },
  ]);
});

test.each([
  [ON_FAILURE + answer(ALLOW), ["error hook-old-script"], 0],
  [ON_FAILURE + answer(""), ["error hook-dead"], 0],
  ["exec rtk hook claude\n", ["error hook-dead"], 0],
  [`#!/bin/sh\nNEW=$(rtk rewrite "$CMD")\ncase $? in\n0) ${answer(ALLOW)};;\n3) ${answer("")};;\nesac\n`, [], 1],
  ['#!/bin/sh\n: > "$0.ran"\nrtk hook claude | jq .\n', [], 1],
])("the script %j gives %j, and is not run", async (script, expected, unjudged) => {
  const { examine, root } = await enterMachine({ [SETTINGS]: BY_SCRIPT, [SCRIPT]: script });
  const { causes, notChecked } = await examine();
  expect([causes, notChecked.length, existsSync(`${root}/${SCRIPT}.ran`)]).toEqual([expected, unjudged, false]);
});

test.each([
  [{ "app/.claude/settings.json": hookOf("python3 fix.py"), "app/fix.py": 'print({"updatedInput": 1})' }, "hook-rival"],
  [{ [SETTINGS]: { ...HOOK, env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" } } }, "hook-misses-tool"],
  [{ [SETTINGS]: hookOf("rtk hook claude --ultra-compact") }, "hook-option-ignored"],
  [{ [SETTINGS]: hookOf("RTK_DISABLED=1 rtk hook claude") }, "hook-option-ignored"],
  [{ [SETTINGS]: hookOf("bash -euo pipefail -c 'export RTK_DISABLED=1; rtk hook claude'") }, "hook-option-ignored"],
  [{ [SETTINGS]: hookOf("rtk hook codex") }, "hook-other-agent"],
  [{ [SETTINGS]: hookOf("/srv/rtk/lint.sh; rtk-conform hook subagent-stop") }, "hook-missing"],
  [{ [SETTINGS]: hookOf("./guard.sh"), "app/guard.sh": '#!/bin/sh\ngrep -q "rtk git push" && exit 2' }, "hook-missing"],
])("%j gets the warning %s", async (files, cause) => {
  const { causes } = await (await enterMachine({ [SETTINGS]: HOOK, ...files })).examine();
  expect(causes).toEqual([`warning ${cause}`]);
});

test.each([[["bin/rtk"]], [[]]])("a hook behind mise is not judged, with %j on PATH", async (links) => {
  const { examine } = await enterMachine({ [SETTINGS]: hookOf("mise exec -- rtk hook claude") }, { links });
  const { causes, notChecked } = await examine();
  expect([causes.includes("error hook-dead"), notChecked.length]).toEqual([false, 1]);
});

test("with no rtk on PATH, the hook is dead unless --rtk stands in for it", async () => {
  const { examine } = await enterMachine({ [SETTINGS]: HOOK }, { links: [] });
  expect([(await examine()).causes, (await examine({ rtk: "0.50.0" })).causes]).toEqual([["error hook-dead"], []]);
});

test("the binary that a hook names is examined, unless something else names one", async () => {
  const files = { [SETTINGS]: hookOf("~/opt/rtk hook claude") };
  const { examine } = await enterMachine(files, { rtk: "0.45.0", links: ["home/opt/rtk"] });
  const [own, named] = [await examine(), await examine({ rtk: "1.1.0" })];
  expect([own.rtks[0].version, own.causes]).toEqual(["0.45.0", ["warning rtk-not-on-path"]]);
  expect([named.rtks[0].version, named.causes]).toEqual(["1.1.0", []]);
});

test("a hook's binary that lies in the project is not run", async () => {
  const files = {
    "app/.claude/settings.json": hookOf("tools/rtk hook claude"),
    "app/tools/rtk": '#!/bin/sh\n: > "$0.ran"',
  };
  const { notChecked } = await (await enterMachine(files)).examine();
  expect([notChecked[0].why, existsSync("tools/rtk.ran")]).toEqual([expect.stringMatching(/not run/), false]);
});

test("a hook that its release lacks is dead, and the other agents are still examined", async () => {
  const files = { [SETTINGS]: HOOK, "home/.trae/hooks.json": hookOf("rtk hook trae", "RunCommand") };
  const { problems, rtks } = await (await enterMachine(files, { rtk: "0.45.0" })).examine();
  expect([problems.map(({ message }) => message), rtks.length]).toEqual([
    [expect.stringContaining("no hook for trae")],
    1,
  ]);
});

test.each([true, false])("a plugin's hook counts if the plugin is enabled: %s", async (isOn) => {
  const { examine } = await enterMachine({
    [SETTINGS]: { enabledPlugins: { "saver@team": isOn } },
    "home/.claude/plugins/installed_plugins.json": { plugins: { "saver@team": [{ installPath: "<root>/saver" }] } },
    "saver/hooks/hooks.json": hookOf("sh ${CLAUDE_PLUGIN_ROOT}/run.sh"),
    "saver/run.sh": "rtk hook claude",
  });
  const { causes, lines } = await examine();
  expect([causes, lines.length]).toEqual(isOn ? [[], 1] : [["warning hook-missing"], 0]);
});

test("managed settings can shut out other hooks, and only they can disable their own", () => {
  const managed = { path: "/etc/managed-settings.json", fields: { allowManagedHooksOnly: true } };
  const users = { path: "settings.json", fields: { disableAllHooks: true } };
  const why = (file, files) => whySwitchedOff("claude", { file, fields: { type: "command" }, position: [0, 0] }, files);
  expect([why(managed, [users, managed]), why(users, [managed])]).toEqual([
    undefined,
    expect.stringContaining("only managed"),
  ]);
});

/** As Codex 0.177.3 records it for the hook that `rtk init` writes. */
const TRUSTED = `[hooks.state."<root>/home/.codex/hooks.json:pre_tool_use:0:0"]
trusted_hash = "sha256:be6c6fcb2978ea348dd05101efed0afcf00efcbfb5d7e78949108142c875a77d"
`;

test("a hook that has changed since Codex trusted it is not vouched for", async () => {
  const files = { "home/.codex/hooks.json": hookOf("rtk hook codex", "*"), "home/.codex/config.toml": TRUSTED };
  const { causes, notChecked } = await (await enterMachine(files)).examine();
  expect([causes, notChecked[0].why]).toEqual([[], expect.stringContaining("changed since you trusted it")]);
});

test.each([
  ["home", TRUSTED, undefined],
  ["home", "", "once you trust it"],
  ["home", `${TRUSTED}enabled = false`, "disabled in Codex"],
  ["home", `${TRUSTED}[features]\nhooks = false`, "turns all hooks off"],
  ["app", TRUSTED.replace("home", "app"), "untrusted project"],
  ["app", `${TRUSTED.replace("home", "app")}[projects."<root>/app"]\ntrust_level = "trusted"`, undefined],
])("Codex's hook in %s, under the config %j: %s", async (folder, config, why) => {
  const files = { [`${folder}/.codex/hooks.json`]: hookOf("rtk hook codex"), "home/.codex/config.toml": config };
  const { problems } = await (await enterMachine(files)).examine();
  expect(problems).toMatchObject(why ? [{ cause: "hook-dead", message: expect.stringContaining(why) }] : []);
});

test("every hook that `rtk init` writes is found and examined, and rules that are not modelled are named", async () => {
  const nested = (agent) => hookOf(`rtk hook ${agent}`, registrationOf({ name: agent }).tool);
  const gemini = hookOf("~/.gemini/hooks/rtk-hook-gemini.sh", "run_shell_command").hooks.PreToolUse;
  const files = {
    [SETTINGS]: HOOK,
    "home/.codex/hooks.json": nested("codex"),
    "home/.codex/config.toml": TRUSTED,
    "home/.cursor/hooks.json": { hooks: { preToolUse: [{ command: "rtk hook cursor", matcher: "Shell" }] } },
    "home/.cursor/cli-config.json": { permissions: { deny: ["Shell(git)"] } },
    "home/.gemini/settings.json": `// mine\n${JSON.stringify({ hooks: { BeforeTool: gemini } })}`,
    "home/.gemini/hooks/rtk-hook-gemini.sh": "#!/bin/bash\nexec rtk hook gemini\n",
    "app/.github/hooks/rtk-rewrite.json": {
      hooks: { PreToolUse: [{ type: "command", command: "rtk hook copilot" }] },
    },
    "home/.factory/hooks.json": nested("droid").hooks,
    "home/.vibe/hooks.toml": '[[hooks]]\ntype = "pre_tool"\nmatch = "bash"\ncommand = "rtk hook vibe"\n',
    "home/.trae/hooks.json": nested("trae"),
    "app/.agents/plugins/rtk/hooks.json": { "rtk-rewrite": nested("antigravity").hooks },
    "home/.config/opencode/plugins/rtk.ts": 'execFile(rtk, ["hook", "opencode", command])',
  };
  const { rtks, lines, causes, notChecked } = await (await enterMachine(files, { rtk: "1.1.0" })).examine();
  expect(rtks.map(({ environment }) => environment.agent)).toEqual(AGENTS);
  expect(lines.filter((line) => line.includes("RTK 1.1.0"))).toHaveLength(AGENTS.length);
  expect([causes, notChecked.map(({ what }) => what)]).toEqual([[], [expect.stringContaining("cli-config.json")]]);
});

test("a file of hooks that does not parse is an error", async () => {
  const { problems } = await (
    await enterMachine({ "home/.trae/hooks.json": '{\n"command": "rtk hook trae",}' })
  ).examine();
  expect(problems).toMatchObject([
    { severity: "error", message: expect.stringContaining("hooks.json:2: not valid JSON") },
  ]);
});

test("the line tells when the hook last rewrote a call", async () => {
  const stdout = JSON.stringify({ hookSpecificOutput: { updatedInput: { command: "rtk ls" } } });
  const call = { type: "tool_use", id: "a", name: "Bash", input: { command: "ls" } };
  const transcript = [
    { type: "assistant", timestamp: new Date(2026, 2, 31, 14, 5).toISOString(), message: { content: [call] } },
    { type: "attachment", attachment: { type: "hook_success", toolUseID: "a", stdout } },
  ].map((record) => JSON.stringify(record));
  const { examine } = await enterMachine({
    [SETTINGS]: HOOK,
    "home/.claude/projects/p/s.jsonl": transcript.join("\n"),
  });
  expect((await examine()).lines[0]).toMatch(/; last rewrote a call on 2026-03-31 14:05\./);
});
